"""Assignment targets: names, attributes, items and patterns to unpack."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime.operators import BINARY, binary
from flinklint.interpreter.runtime.setting import set_attribute
from flinklint.interpreter.runtime.subscripts import delete_item, get_item, set_item
from flinklint.interpreter.syntax.scopes import mangled, store
from flinklint.interpreter.values.marks import Marks, mark
from flinklint.interpreter.values.objects import Instance
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_IN_PLACE: dict[tuple[type, type], str] = {
    (list, ast.Add): "extend",
    (dict, ast.BitOr): "update",
    (set, ast.BitOr): "update",
}


def assign(m: Machine, target: ast.expr, value: object) -> None:
    if m.scope.premises:
        value = mark(value, Marks(m.scope.premises))
    if isinstance(target, ast.Name):
        store(m, target.id, value)
    elif isinstance(target, ast.Attribute):
        owner, m.node = m.evaluate(target.value), target
        set_attribute(m, owner, mangled(m.scope, target.attr), value)
    elif isinstance(target, ast.Subscript):
        container, key, m.node = m.evaluate(target.value), m.evaluate(target.slice), target
        set_item(m, container, key, value)
    elif isinstance(target, ast.Starred):
        assign(m, target.value, value)
    elif isinstance(target, ast.Tuple | ast.List):
        m.node = target
        _unpack(m, target.elts, m.resolve(value))


def _unpack(m: Machine, targets: list[ast.expr], value: object) -> None:
    if spread(m, [value], lambda: _unpack(m, targets, m.resolve(value))) is not WHOLE:
        return
    values = m.items(value)
    if isinstance(values, Unknown):
        source = value if isinstance(value, Model) else values  # it may know its items by index
        values = [get_item(m, source, index) for index in range(len(targets))]
    else:
        star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if star is not None and len(values) >= len(targets) - 1:
            end = len(values) - (len(targets) - star - 1)
            values[star:end] = [values[star:end]]
        if len(values) != len(targets):
            raise m.error("ValueError", f"{len(values)} values are unpacked into {len(targets)}")
    for target, item in zip(targets, values, strict=True):
        assign(m, target, item)


def augment(m: Machine, node: ast.AugAssign) -> None:
    target = node.target
    if isinstance(target, ast.Name):
        store(m, target.id, _updated(m, node, m.evaluate(target)))
        return
    owner, m.node = m.evaluate(target.value), target
    if isinstance(target, ast.Attribute):
        name = mangled(m.scope, target.attr)
        set_attribute(m, owner, name, _updated(m, node, m.attribute(owner, name)))
    else:
        key = m.evaluate(target.slice)
        set_item(m, owner, key, _updated(m, node, get_item(m, owner, key)))


def _updated(m: Machine, node: ast.AugAssign, current: object) -> object:
    operand, m.node = m.evaluate(node.value), node
    return _in_place(m, type(node.op), current, operand)


def _in_place(m: Machine, kind: type, current: object, operand: object) -> object:
    current = m.resolve(current)
    result = spread(m, [current], lambda: _in_place(m, kind, current, operand))
    if result is not WHOLE:
        return result
    if method := _IN_PLACE.get((type(current), kind)):
        m.call(m.attribute(current, method), [operand], {})
        return current
    if (result := m.special(current, f"__i{BINARY[kind].name}__", operand)) is not ABSENT:
        return result
    return binary(m, kind, current, operand)


def delete(m: Machine, target: ast.expr) -> None:
    if isinstance(target, ast.Name):
        m.journal.note(m.scope.names)
        m.scope.names.pop(target.id, None)
    elif isinstance(target, ast.Subscript):
        delete_item(m, m.evaluate(target.value), m.evaluate(target.slice))
    elif isinstance(target, ast.Attribute):
        if isinstance(owner := m.evaluate(target.value), Instance):
            m.journal.note(owner.names)
            owner.names.pop(mangled(m.scope, target.attr), None)
    elif isinstance(target, ast.Tuple | ast.List):
        for each in target.elts:
            delete(m, each)
