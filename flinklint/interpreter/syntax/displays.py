"""Lists, tuples, sets and dicts as they are written, comprehensions included."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.containers import as_dict, as_set
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.lowering import run_native
from flinklint.interpreter.runtime.subscripts import as_key
from flinklint.interpreter.syntax.generators import Coroutine
from flinklint.interpreter.syntax.scopes import entered
from flinklint.interpreter.values.objects import Args
from flinklint.interpreter.values.signals import finish
from flinklint.interpreter.values.unknowns import Derived, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_RESULT, _FIRST = ".result", ".first"  # no script can name these


def unpacked(machine: Machine, nodes: list[ast.expr]) -> Args:
    """The values of items or arguments. `*unknown` becomes one Splat."""
    values: Args = []
    for node in nodes:
        if type(node) is not ast.Starred:
            values.append(_argument(machine, node))
            continue
        value = _argument(machine, node.value)
        machine.node = node.value
        found = machine.items(machine.decided(value))
        values += [Splat("*", (found,))] if isinstance(found, Unknown) else found
    return values


def _argument(machine: Machine, node: ast.expr) -> object:
    """A generator that is passed on is evaluated at once, so that unknown filters give variants."""
    if type(node) is ast.GeneratorExp:
        return comprehension(machine, node, at_once=True)
    return machine.evaluate(node)


def sequence(machine: Machine, node: ast.List | ast.Tuple | ast.Set) -> object:
    values = unpacked(machine, node.elts)
    if any(type(value) is Splat for value in values):
        return Derived("items", tuple(values))
    if isinstance(node, ast.Set):
        return as_set(machine, values)
    return values if isinstance(node, ast.List) else tuple(values)


def dictionary(machine: Machine, node: ast.Dict) -> object:
    pairs = [
        (machine.evaluate(key) if key else _RESULT, machine.evaluate(value), key is None)
        for key, value in zip(node.keys, node.values, strict=True)
    ]
    machine.node = node
    return _merged(machine, pairs)


def _merged(machine: Machine, pairs: list[tuple[object, object, bool]]) -> object:
    mappings = [machine.resolve(value) for _, value, is_mapping in pairs if is_mapping]
    if (each := spread(machine, mappings, lambda: _merged(machine, pairs))) is not NOT_SPREAD:
        return each
    result: dict[object, object] = {}
    for key, value, is_mapping in pairs:
        if not is_mapping:
            run_native(machine, result.__setitem__, as_key(machine, key), value)
        elif isinstance(mapping := as_dict(machine, value), Unknown):
            return Derived("items", (mapping, [value for _, value, _ in pairs]))
        else:
            result.update(mapping)
    return result


def comprehension(machine: Machine, node: Comprehension, at_once: bool = False) -> object:
    """Evaluated as the loops that it stands for. A generator over an iterator may be endless."""
    scope, first = machine.scope.child(), machine.evaluate(node.generators[0].iter)
    scope.is_comprehension = True
    scope.names.update({_FIRST: first, _RESULT: []})
    if isinstance(node, ast.GeneratorExp) and (isinstance(first, Cursor) or not at_once):
        scope.caller = machine.scope
        return Coroutine(machine, scope, machine.block(_as_loops(node, ast.Yield(node.elt))))
    rewritten = machine.source.rewritten
    if node not in rewritten:
        rewritten[node] = _as_loops(node, _appending(node))
    with entered(machine, scope):
        finish(machine.block(rewritten[node]))
    machine.node = node
    return _collected(machine, node, scope.names[_RESULT])


def _collected(machine: Machine, node: Comprehension, found: object) -> object:
    found = machine.resolve(found)
    if isinstance(node, ast.ListComp):
        return found
    each = spread(machine, [found], lambda: _collected(machine, node, found))
    if each is not NOT_SPREAD:
        return each
    if not isinstance(found, list):
        return found
    if isinstance(node, ast.GeneratorExp):
        return Cursor(machine, iter(found))
    return as_set(machine, found) if isinstance(node, ast.SetComp) else as_dict(machine, found)


def _appending(node: Comprehension) -> ast.expr:
    if isinstance(node, ast.DictComp):
        item: ast.expr = ast.copy_location(ast.Tuple([node.key, node.value]), node)
    else:
        item = node.elt
    result = ast.copy_location(ast.Name(_RESULT), item)
    return ast.Call(ast.copy_location(ast.Attribute(result, "append"), item), [item], [])


def _as_loops(node: Comprehension, innermost: ast.expr) -> list[ast.stmt]:
    body: ast.stmt = ast.copy_location(ast.Expr(ast.copy_location(innermost, node)), node)
    for clause in reversed(node.generators):
        for condition in reversed(clause.ifs):
            body = ast.copy_location(ast.If(condition, [body], []), condition)
        first = ast.copy_location(ast.Name(_FIRST), clause.iter)
        source = first if clause is node.generators[0] else clause.iter
        body = ast.copy_location(ast.For(clause.target, source, [body], []), clause.iter)
    return [body]
