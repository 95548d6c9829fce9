"""Assignment targets: names, attributes, items and patterns to unpack."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.attribute_assignment import set_attribute
from flinklint.interpreter.runtime.operators import BINARY, binary
from flinklint.interpreter.runtime.subscripts import delete_item, get_item, set_item
from flinklint.interpreter.syntax.scopes import mangled, store
from flinklint.interpreter.values.objects import Instance
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_IN_PLACE: dict[tuple[type, type], str] = {
    (list, ast.Add): "extend",
    (dict, ast.BitOr): "update",
    (set, ast.BitOr): "update",
    (set, ast.Sub): "difference_update",
}


def assign(machine: Machine, target: ast.expr, value: object) -> None:
    if machine.scope.premises:
        value = machine.assuming(value, machine.scope.premises)
    if isinstance(target, ast.Name):
        store(machine, target.id, value)
    elif isinstance(target, ast.Attribute):
        owner, machine.node = machine.evaluate(target.value), target
        set_attribute(machine, owner, mangled(machine.scope, target.attr), value)
    elif isinstance(target, ast.Subscript):
        container, key = machine.evaluate(target.value), machine.evaluate(target.slice)
        machine.node = target
        set_item(machine, container, key, value)
    elif isinstance(target, ast.Starred):
        assign(machine, target.value, value)
    elif isinstance(target, ast.Tuple | ast.List):
        machine.node = target
        _unpack(machine, target.elts, value)


def _unpack(machine: Machine, targets: list[ast.expr], value: object) -> None:
    value = machine.resolve(value)
    if spread(machine, [value], lambda: _unpack(machine, targets, value)) is not NOT_SPREAD:
        return
    values = machine.items(value)
    if isinstance(values, Unknown):
        source = value if isinstance(value, Model) else values  # it may know its items by index
        values = [get_item(machine, source, index) for index in range(len(targets))]
    else:
        values = grouped_for(targets, values)
        if len(values) != len(targets):
            raise machine.error(
                "ValueError", f"{len(values)} values are unpacked into {len(targets)}"
            )
    for target, item in zip(targets, values, strict=True):
        assign(machine, target, item)


def grouped_for(targets: Sequence[ast.AST], values: list[object]) -> list[object]:
    """The values, with those that a starred target or pattern takes in one list."""
    stars = [at for at, each in enumerate(targets) if isinstance(each, ast.Starred | ast.MatchStar)]
    if not stars or len(values) < len(targets) - 1:
        return values
    start = stars[0]
    end = start + len(values) - len(targets) + 1
    return [*values[:start], values[start:end], *values[end:]]


def augment(machine: Machine, node: ast.AugAssign) -> None:
    target = node.target
    if isinstance(target, ast.Name):
        store(machine, target.id, _updated(machine, node, machine.evaluate(target)))
        return
    owner, machine.node = machine.evaluate(target.value), target
    if isinstance(target, ast.Attribute):
        name = mangled(machine.scope, target.attr)
        set_attribute(machine, owner, name, _updated(machine, node, machine.attribute(owner, name)))
    else:
        key = machine.evaluate(target.slice)
        set_item(machine, owner, key, _updated(machine, node, get_item(machine, owner, key)))


def _updated(machine: Machine, node: ast.AugAssign, current: object) -> object:
    operand, machine.node = machine.evaluate(node.value), node
    return _in_place(machine, type(node.op), current, operand)


def _in_place(machine: Machine, kind: type, current: object, operand: object) -> object:
    current = machine.resolve(current)
    result = spread(machine, [current], lambda: _in_place(machine, kind, current, operand))
    if result is not NOT_SPREAD:
        return result
    if method := _IN_PLACE.get((type(current), kind)):
        machine.call(machine.attribute(current, method), [operand], {})
        return current
    result = machine.call_special(current, f"__i{BINARY[kind].name}__", operand)
    if result is not ABSENT:
        return result
    return binary(machine, kind, current, operand)


def delete(machine: Machine, target: ast.expr) -> None:
    if isinstance(target, ast.Name):
        machine.journal.note(machine.scope.names)
        machine.scope.names.pop(target.id, None)
    elif isinstance(target, ast.Subscript):
        delete_item(machine, machine.evaluate(target.value), machine.evaluate(target.slice))
    elif isinstance(target, ast.Attribute):
        if isinstance(owner := machine.evaluate(target.value), Instance):
            machine.journal.note(owner.names)
            owner.names.pop(mangled(machine.scope, target.attr), None)
    elif isinstance(target, ast.Tuple | ast.List):
        for each in target.elts:
            delete(machine, each)
