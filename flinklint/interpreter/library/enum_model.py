"""`enum`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import NOT_SPREAD
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.classes import Descriptor, allocate
from flinklint.interpreter.runtime.operators import binary
from flinklint.interpreter.runtime.subscripts import get_item, spread_over
from flinklint.interpreter.runtime.truth import equal
from flinklint.interpreter.values.marks import assumptions_of
from flinklint.interpreter.values.objects import Builtin, Class, Function, Instance, Keywords
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_AUTO = Instance(Class("auto", {}))


def _declare(machine: Machine, cls: Class) -> None:
    members: Keywords = {}
    previous: object = 0
    for name, value in list(cls.names.items()):
        if name.startswith("_") or isinstance(value, Function | Descriptor):
            continue
        if value is _AUTO:
            value = _next_value(machine, cls, name, previous)
        twins = (each for each in members.values() if equal(machine, _value(each), value) is True)
        members[name] = cls.names[name] = next(twins, None) or _member(machine, cls, name, value)
        previous = value
    cls.names["__members__"] = members


def _next_value(machine: Machine, cls: Class, name: str, previous: object) -> object:
    if _STR_ENUM in cls.mro:
        return name.lower()
    if _FLAG in cls.mro and isinstance(previous, int):
        return 1 << previous.bit_length()
    return binary(machine, ast.Add, previous, 1)


def _member(machine: Machine, cls: Class, name: str, value: object) -> Instance:
    args = value if isinstance(value, tuple) else (value,)
    new = cls.find("__new__")
    member = allocate(machine, cls, value) if new is ABSENT else machine.call(new, [cls, *args], {})
    assert isinstance(member, Instance)
    value = member.names.setdefault("_value_", value)
    member.names.update(name=name, _name_=name, value=value)
    machine.call_special(member, "__init__", *args)
    return member


def _value(member: object) -> object:
    assert isinstance(member, Instance)
    return member.names["value"]


def _members(machine: Machine, cls: Class) -> list[object]:
    named = cls.names["__members__"]
    assert isinstance(named, dict)
    return list({id(member): member for member in named.values()}.values())


def _by_value(machine: Machine, cls: Class, value: object) -> object:
    value, values = machine.resolve(value), [_value(member) for member in _members(machine, cls)]
    each = spread_over(machine, value, values, lambda: _by_value(machine, cls, value))
    if each is not NOT_SPREAD:
        return each
    for member in _members(machine, cls):
        answer = member is value or equal(machine, _value(member), value)
        if isinstance(answer, Unknown):
            return machine.derive("member", answer)
        if answer:
            machine.deciding_defaults += assumptions_of(value)
            return machine.assuming(member, assumptions_of(value))
    if _FLAG in cls.mro:
        return _combination(cls, value)
    if isinstance(found := cls.find("_missing_"), Descriptor):
        return machine.call(found.function, [cls, value], {})
    machine.deciding_defaults += assumptions_of(value)
    raise machine.error("ValueError", f"the value is not one of {cls.name}")


def _by_name(machine: Machine, cls: Class, name: object) -> object:
    return get_item(machine, cls.names["__members__"], name)


def _combination(cls: Class, bits: object) -> Instance:
    return Instance(cls, value=bits, name=Unknown("the name of a combination of flags"))


def _bitwise(kind: type) -> Builtin:
    def combine(machine: Machine, left: Instance, right: object) -> object:
        return _by_value(machine, left.cls, binary(machine, kind, _value(left), _value(right)))

    return _method(combine)


def _has_flag(machine: Machine, flags: object, flag: object) -> object:
    return equal(machine, binary(machine, ast.BitAnd, _value(flags), _value(flag)), _value(flag))


def _same_flags(machine: Machine, flags: Instance, other: object) -> object:
    is_alike = isinstance(other, Instance) and other.cls is flags.cls
    return is_alike and equal(machine, _value(flags), _value(other))


def _method(function: Callable[..., object]) -> Builtin:
    return Builtin(function, "method", is_method=True)


def _mixed(name: str, native: str) -> Class:
    cls = Class(name, {"__str__": _method(lambda machine, self: machine.text(_value(self)))}, _ENUM)
    cls.foreign.append(BUILTINS[native])
    return cls


_ENUM = Class(
    "Enum",
    {
        "__init_subclass__": _method(_declare),
        "__str__": _method(lambda machine, self: f"{self.cls.name}.{self.names['name']}"),
        "__repr__": _method(lambda machine, self: machine.unknown()),
    },
)
_ENUM.metaclass = Class(
    "EnumMeta",
    {
        "__call__": _method(_by_value),
        "__getitem__": _method(_by_name),
        "__iter__": _method(_members),
        "__len__": _method(lambda machine, cls: len(_members(machine, cls))),
    },
)
_STR_ENUM = _mixed("StrEnum", "str")
_FLAG = Class(
    "Flag",
    {
        "__or__": _bitwise(ast.BitOr),
        "__and__": _bitwise(ast.BitAnd),
        "__xor__": _bitwise(ast.BitXor),
        "__eq__": _method(_same_flags),
        "__contains__": _method(_has_flag),
        "__bool__": _method(lambda machine, self: machine.truth(_value(self))),
    },
    _ENUM,
)
MODULES = {
    "enum": {
        "Enum": _ENUM,
        "StrEnum": _STR_ENUM,
        "Flag": _FLAG,
        "IntEnum": _mixed("IntEnum", "int"),
        "auto": Builtin(lambda machine: _AUTO, "auto"),
        "unique": Builtin(lambda machine, cls: cls, "unique"),
    }
}
