"""Reading `value.name`. No attribute of a native object is reached unlisted."""

from __future__ import annotations

import ast
from enum import Enum
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import host_attribute
from flinklint.interpreter.host import ABSENT, External, Model
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime import methods
from flinklint.interpreter.runtime.attribute_assignment import assigned
from flinklint.interpreter.runtime.classes import allocate
from flinklint.interpreter.runtime.inheritance import (
    Super,
    inherited,
    of_class,
    of_instance,
    of_super,
    unreadable,
)
from flinklint.interpreter.runtime.modules import external_attribute, module_attribute
from flinklint.interpreter.values.marks import assumptions_of
from flinklint.interpreter.values.objects import (
    Bound,
    Builtin,
    Class,
    Function,
    Instance,
    LibraryObject,
    Module,
    NativeType,
)
from flinklint.interpreter.values.unknowns import Either, Harmless
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def attribute(machine: Machine, owner: object, name: str) -> object:
    value = find_attribute(machine, owner, name)
    if value is ABSENT:
        machine.deciding_defaults += assumptions_of(owner)
        raise machine.error("AttributeError", f"the value has no attribute `{name}`")
    return value


def find_attribute(machine: Machine, owner: object, name: str, default: object = ABSENT) -> object:
    """`owner.name`, or `default` if it certainly has none."""
    value = _find(machine, owner, name, default)
    if type(value) is Either and _may_be_absent(value):
        result = spread(
            machine, [machine.resolve(value)], lambda: _or_raise(machine, owner, name, default)
        )
        value = machine.resolve(value) if result is NOT_SPREAD else result
        if value is ABSENT and isinstance(owner, Instance):
            value = inherited(machine, owner, owner.cls, name, None)
    return default if value is ABSENT else value


def _may_be_absent(value: object, depth: int = 4) -> bool:
    if depth and isinstance(value, Either):
        return _may_be_absent(value.yes, depth - 1) or _may_be_absent(value.no, depth - 1)
    return value is ABSENT


def _or_raise(machine: Machine, owner: object, name: str, default: object) -> object:
    owner = machine.resolve(owner)
    if default is ABSENT:
        return attribute(machine, owner, name)
    return find_attribute(machine, owner, name, default)


def _find(machine: Machine, owner: object, name: str, default: object) -> object:
    if isinstance(owner, Model | type | Enum):
        if name == "__class__":
            return type(owner) if not isinstance(owner, type) else machine.unknown()
        found = host_attribute(machine, owner, name)
        return machine.unknown() if found is ABSENT else found
    if isinstance(owner, Instance):
        return of_instance(machine, owner, name)
    if isinstance(owner, Module):
        return module_attribute(machine, owner, name)
    if isinstance(owner, Unknown):
        return _of_unknown(machine, owner, name, default)
    if isinstance(owner, Class):
        return of_class(machine, owner, name)
    if isinstance(owner, Super):
        return of_super(machine, owner, name)
    if isinstance(owner, LibraryObject):
        found = (
            assigned(machine, owner).get(name, ABSENT) if id(owner) in machine.assigned else ABSENT
        )
        found = owner.attribute(machine, name) if found is ABSENT else found
        return unreadable(machine.unknown(), owner, name) if found is ABSENT else found
    if isinstance(owner, Function | Bound | Builtin):
        return _of_callable(machine, owner, name)
    return methods.native_attribute(machine, owner, name)


def _of_unknown(machine: Machine, owner: Unknown, name: str, default: object) -> object:
    if isinstance(owner, Harmless):
        return owner
    if isinstance(owner, External):
        return external_attribute(machine, owner, name)
    if isinstance(owner, UnknownText):
        return methods.native_attribute(machine, owner, name)
    if machine.resolve(owner) is not owner:
        return _or_raise(machine, owner, name, default)
    result = spread(machine, [owner], lambda: _or_raise(machine, owner, name, default))
    return machine.derive("attribute", owner, name) if result is NOT_SPREAD else result


def _of_callable(machine: Machine, owner: Function | Bound | Builtin, name: str) -> object:
    if isinstance(owner, Bound):
        if name == "__self__":
            return owner.receiver
        return find_attribute(machine, owner.function, name)
    if isinstance(owner, Function) and name in owner.names:
        return owner.names[name]
    if name == "__qualname__" and isinstance(owner, Function) and owner.scope.is_class:
        return f"{owner.scope.class_name}.{owner.name}"
    if name == "__doc__" and isinstance(owner, Function) and not isinstance(owner.node, ast.Lambda):
        return ast.get_docstring(owner.node, clean=False)
    if name in ("__name__", "__qualname__"):
        return owner.name
    if isinstance(owner, NativeType):
        usual = Builtin(allocate) if name == "__new__" else methods.unbound(machine, owner, name)
        return owner.members.get(name, usual)
    if isinstance(owner, Function) and not (
        owner.has_unknown_caller or name.startswith(("__", "cache_"))
    ):
        return ABSENT
    return machine.unknown()
