"""Lists, tuples, sets and dicts as they are written, comprehensions included."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.branching import WHOLE, spread
from flinklint.interpreter.containers import as_dict, as_set
from flinklint.interpreter.iteration import Cursor
from flinklint.interpreter.scopes import entered
from flinklint.interpreter.signals import finish
from flinklint.interpreter.subscripts import as_key, native
from flinklint.interpreter.unknowns import Derived, Splat
from flinklint.interpreter.values import Args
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
    """Evaluated at once, also a generator expression, as the loops that it stands for."""
    rewritten = m.source.rewritten
    if node not in rewritten:
        rewritten[node] = _as_loops(node)
    scope = m.scope.child()
    scope.is_comprehension = True
    scope.names.update({_FIRST: m.evaluate(node.generators[0].iter), _RESULT: []})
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


def _as_loops(node: Comprehension) -> list[ast.stmt]:
    def at(place: ast.expr, made: ast.expr) -> ast.expr:
        return ast.copy_location(made, place)

    if isinstance(node, ast.DictComp):
        item = at(node, ast.Tuple([node.key, node.value]))
    else:
        item = node.elt
    append = at(item, ast.Attribute(at(item, ast.Name(_RESULT)), "append"))
    body: ast.stmt = ast.copy_location(ast.Expr(at(item, ast.Call(append, [item], []))), item)
    for clause in reversed(node.generators):
        for condition in reversed(clause.ifs):
            body = ast.copy_location(ast.If(condition, [body], []), condition)
        source = at(clause.iter, ast.Name(_FIRST)) if clause is node.generators[0] else clause.iter
        body = ast.copy_location(ast.For(clause.target, source, [body], []), clause.iter)
    return [body]
