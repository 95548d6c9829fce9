"""Lists, tuples, sets and dicts as they are written, comprehensions included."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime.containers import as_dict, as_set
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.subscripts import as_key, native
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


def unpacked(m: Machine, nodes: list[ast.expr]) -> Args:
    """The values of items or arguments. `*unknown` becomes one Splat."""
    values: Args = []
    for node in nodes:
        if type(node) is not ast.Starred:
            values.append(m.evaluate(node))
            continue
        value = m.evaluate(node.value)
        m.node = node.value
        found = m.items(m.decided(value))
        values += [Splat("*", (found,))] if isinstance(found, Unknown) else found
    return values


def sequence(m: Machine, node: ast.List | ast.Tuple | ast.Set) -> object:
    values = unpacked(m, node.elts)
    if any(type(value) is Splat for value in values):
        return Derived("items", tuple(values))
    if isinstance(node, ast.Set):
        return as_set(m, values)
    return values if isinstance(node, ast.List) else tuple(values)


def dictionary(m: Machine, node: ast.Dict) -> object:
    pairs = [
        (m.evaluate(key) if key else _RESULT, m.evaluate(value), key is None)
        for key, value in zip(node.keys, node.values, strict=True)
    ]
    m.node = node
    return _merged(m, pairs)


def _merged(m: Machine, pairs: list[tuple[object, object, bool]]) -> object:
    mappings = [m.resolve(value) for _, value, is_mapping in pairs if is_mapping]
    if (each := spread(m, mappings, lambda: _merged(m, pairs))) is not WHOLE:
        return each
    result: dict[object, object] = {}
    for key, value, is_mapping in pairs:
        if not is_mapping:
            native(m, result.__setitem__, as_key(m, key), value)
        elif isinstance(mapping := as_dict(m, value), Unknown):
            return Derived("items", (mapping, [value for _, value, _ in pairs]))
        else:
            result.update(mapping)
    return result


def comprehension(m: Machine, node: Comprehension) -> object:
    """Evaluated as the loops that it stands for: at once, unless its source may be endless."""
    scope, first = m.scope.child(), m.evaluate(node.generators[0].iter)
    scope.is_comprehension = True
    scope.names.update({_FIRST: first, _RESULT: []})
    if isinstance(node, ast.GeneratorExp) and isinstance(first, Cursor):
        scope.caller = m.scope
        return Coroutine(m, scope, m.block(_as_loops(node, ast.Yield(node.elt))))
    rewritten = m.source.rewritten
    if node not in rewritten:
        rewritten[node] = _as_loops(node, _appending(node))
    with entered(m, scope):
        finish(m.block(rewritten[node]))
    m.node = node
    return _collected(m, node, scope.names[_RESULT])


def _collected(m: Machine, node: Comprehension, found: object) -> object:
    found = m.resolve(found)
    if isinstance(node, ast.ListComp):
        return found
    if (each := spread(m, [found], lambda: _collected(m, node, found))) is not WHOLE:
        return each
    if not isinstance(found, list):
        return found
    if isinstance(node, ast.GeneratorExp):
        return Cursor(m, iter(found))
    return as_set(m, found) if isinstance(node, ast.SetComp) else as_dict(m, found)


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
