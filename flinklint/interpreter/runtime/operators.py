"""Arithmetic and comparison."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from flinklint import limits
from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.containers import as_set
from flinklint.interpreter.runtime.formatting import Piece, concatenate, format_percent
from flinklint.interpreter.runtime.lowering import (
    affordable,
    apply_pure,
    run_native,
    size_of,
    too_large,
)
from flinklint.interpreter.runtime.truth import OVERLOADING, contains, equal, negated, same_object
from flinklint.interpreter.values.marks import mark, marks_of, resting_on, unmarked
from flinklint.interpreter.values.objects import Class, KeysView, NativeType, unwrapped
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LARGEST_FACTOR_BITS = 2**14  # multiplication and division are not linear in the size


class Operator(NamedTuple):
    symbol: str
    name: str
    function: Callable[..., object]


BINARY: dict[type, Operator] = {
    ast.Add: Operator("+", "add", operator.add),
    ast.Sub: Operator("-", "sub", operator.sub),
    ast.Mult: Operator("*", "mul", operator.mul),
    ast.Div: Operator("/", "truediv", operator.truediv),
    ast.FloorDiv: Operator("//", "floordiv", operator.floordiv),
    ast.Mod: Operator("%", "mod", operator.mod),
    ast.Pow: Operator("**", "pow", operator.pow),
    ast.LShift: Operator("<<", "lshift", operator.lshift),
    ast.RShift: Operator(">>", "rshift", operator.rshift),
    ast.BitOr: Operator("|", "or", operator.or_),
    ast.BitAnd: Operator("&", "and", operator.and_),
    ast.BitXor: Operator("^", "xor", operator.xor),
    ast.MatMult: Operator("@", "matmul", operator.matmul),
}
_UNARY: dict[type, Operator] = {
    ast.USub: Operator("-", "neg", operator.neg),
    ast.UAdd: Operator("+", "pos", operator.pos),
    ast.Invert: Operator("~", "invert", operator.invert),
}
# A comparison's method, and the one that is tried on the right operand.
_COMPARISONS: dict[type, tuple[str, str]] = {
    ast.Eq: ("eq", "eq"),
    ast.NotEq: ("ne", "ne"),
    ast.Lt: ("lt", "gt"),
    ast.LtE: ("le", "ge"),
    ast.Gt: ("gt", "lt"),
    ast.GtE: ("ge", "le"),
}


def unary(machine: Machine, kind: type, value: object) -> object:
    if kind is ast.Not:
        return resting_on(negated(machine, machine.truth(value)), value)
    operation = _UNARY[kind]
    if (result := machine.call_special(value, f"__{operation.name}__")) is not ABSENT:
        return result
    return apply_pure(machine, operation.function, [value])


def binary(machine: Machine, kind: type, left: object, right: object) -> object:
    if machine.uncertain:
        left, right = machine.resolve(left), machine.resolve(right)
        result = spread(machine, [left, right], lambda: binary(machine, kind, left, right))
        if result is not NOT_SPREAD:
            return result
    name = BINARY[kind].name
    if (result := _overloaded(machine, left, name, right, f"r{name}")) is not ABSENT:
        return result
    if kind is ast.Mod and isinstance(template := unwrapped(left), str | UnknownText):
        return format_percent(machine, template, right)
    left, right = unwrapped(left), unwrapped(right)
    if kind is not ast.Add and KeysView in (type(left), type(right)):
        left, right = as_set(machine, left), as_set(machine, right)
    is_text = isinstance(left, str | UnknownText) or isinstance(right, str | UnknownText)
    if kind is ast.Add and is_text and isinstance(left, Piece) and isinstance(right, Piece):
        return concatenate(machine, [left, right])
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return machine.derive(BINARY[kind].symbol, left, right)
    return _on_known(machine, kind, left, right)


def _on_known(machine: Machine, kind: type, left: object, right: object) -> object:
    operation, operands = BINARY[kind], (left, right)
    if kind is ast.BitOr and any(isinstance(each, Class | NativeType | type) for each in operands):
        return operands  # a union of classes, as `isinstance` takes it
    if any(isinstance(each, OVERLOADING) for each in operands):
        return machine.derive(operation.symbol, machine.unknown(), left, right)
    if isinstance(left, set | frozenset) and kind is not ast.BitOr:
        return apply_pure(machine, operation.function, operands)
    if not affordable(machine, _size_of_result(kind, unmarked(left), unmarked(right))):
        return too_large(machine)
    if isinstance(left, bytes) and kind is ast.Mod:
        return machine.unknown()
    result = run_native(
        machine, operation.function, _operand(machine, left), _operand(machine, right)
    )
    return mark(result, marks_of(operands))


def _operand(machine: Machine, value: object) -> object:
    plain = unmarked(value)
    if plain is None:
        machine.deciding_defaults += marks_of([value]).assumptions
    return plain


def _size_of_result(kind: type, left: object, right: object) -> int:
    left_size, right_size = size_of(left), size_of(right)
    if isinstance(left, int) and isinstance(right, int):
        if kind is ast.Pow:
            left_size *= max(right, 0) if abs(left) > 1 else 0
        elif kind is ast.LShift:
            left_size += max(right, 0)
        bits = left_size + right_size
        return bits if bits < _LARGEST_FACTOR_BITS else limits.VALUE_SIZE + 1
    if kind is ast.Mult and isinstance(right, int):
        return left_size * max(right, 0)
    if kind is ast.Mult and isinstance(left, int):
        return right_size * max(left, 0)
    return left_size + right_size


def compare(machine: Machine, kind: type, left: object, right: object) -> object:
    if machine.uncertain:
        left, right = machine.resolve(left), machine.resolve(right)
        result = spread(machine, [left, right], lambda: compare(machine, kind, left, right))
        if result is not NOT_SPREAD:
            return result
    return resting_on(_compare(machine, kind, left, right), left, right)


def _compare(machine: Machine, kind: type, left: object, right: object) -> object:
    if kind in (ast.Is, ast.IsNot):
        answer = same_object(machine, left, right)
        return answer if kind is ast.Is else negated(machine, answer)
    if kind in (ast.In, ast.NotIn):
        answer = contains(machine, right, left)
        return answer if kind is ast.In else negated(machine, answer)
    name, reflected = _COMPARISONS[kind]
    if KeysView in (type(left), type(right)):
        left, right = (
            as_set(machine, each) if type(each) is KeysView else each for each in (left, right)
        )
    is_plain = kind is ast.Eq and not isinstance(left, Model) and not isinstance(right, Model)
    if (
        not is_plain
        and (result := _overloaded(machine, left, name, right, reflected)) is not ABSENT
    ):
        return result
    if kind in (ast.Eq, ast.NotEq):
        answer = equal(machine, left, right)
        return answer if kind is ast.Eq else negated(machine, answer)
    return apply_pure(machine, getattr(operator, name), [left, right])


def _overloaded(machine: Machine, left: object, name: str, right: object, reflected: str) -> object:
    for one, method, other in ((left, name, right), (right, reflected, left)):
        if isinstance(one, OVERLOADING):
            result = machine.call_special(one, f"__{method}__", other)
            if result is not ABSENT and result is not NotImplemented:
                return result
    return ABSENT
