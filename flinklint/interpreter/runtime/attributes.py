"""Reading `value.name`. No attribute of a native object is reached unlisted."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import host_attribute
from flinklint.interpreter.host import ABSENT, External, Model
from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime import methods
from flinklint.interpreter.runtime.classes import allocate
from flinklint.interpreter.runtime.inheritance import (
    Super,
    inherited,
    of_class,
    of_instance,
    of_super,
    unreadable,
)
from flinklint.interpreter.runtime.setting import assigned
from flinklint.interpreter.syntax.imports import external_attribute, module_attribute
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


def attribute(m: Machine, owner: object, name: str) -> object:
    value = find_attribute(m, owner, name)
    if value is ABSENT:
        m.doubts += assumptions_of(owner)
        raise m.error("AttributeError", f"the value has no attribute `{name}`")
    return value


def find_attribute(m: Machine, owner: object, name: str, default: object = ABSENT) -> object:
    """`owner.name`, or `default` if it certainly has none."""
    value = _find(m, owner, name, default)
    if type(value) is Either and _may_be_absent(value):
        result = spread(m, [m.resolve(value)], lambda: _or_raise(m, owner, name, default))
        value = m.resolve(value) if result is WHOLE else result
        if value is ABSENT and isinstance(owner, Instance):
            value = inherited(m, owner, owner.cls, name, None)
    return default if value is ABSENT else value


def _may_be_absent(value: object, depth: int = 4) -> bool:
    if depth and isinstance(value, Either):
        return _may_be_absent(value.yes, depth - 1) or _may_be_absent(value.no, depth - 1)
    return value is ABSENT


def _or_raise(m: Machine, owner: object, name: str, default: object) -> object:
    owner = m.resolve(owner)
    return (
        attribute(m, owner, name) if default is ABSENT else find_attribute(m, owner, name, default)
    )


def _find(m: Machine, owner: object, name: str, default: object) -> object:
    if isinstance(owner, Model | type | Enum):
        if name == "__class__":
            return type(owner) if not isinstance(owner, type) else m.unknown()
        found = host_attribute(m, owner, name)
        return m.unknown() if found is ABSENT else found
    if isinstance(owner, Instance):
        return of_instance(m, owner, name)
    if isinstance(owner, Module):
        return module_attribute(m, owner, name)
    if isinstance(owner, Unknown):
        return _of_unknown(m, owner, name, default)
    if isinstance(owner, Class):
        return of_class(m, owner, name)
    if isinstance(owner, Super):
        return of_super(m, owner, name)
    if isinstance(owner, LibraryObject):
        found = assigned(m, owner).get(name, ABSENT) if id(owner) in m.assigned else ABSENT
        found = owner.attribute(m, name) if found is ABSENT else found
        return unreadable(m.unknown(), owner, name) if found is ABSENT else found
    if isinstance(owner, Function | Bound | Builtin):
        return _of_callable(m, owner, name)
    return methods.native_attribute(m, owner, name)


def _of_unknown(m: Machine, owner: Unknown, name: str, default: object) -> object:
    if isinstance(owner, Harmless):
        return owner
    if isinstance(owner, External):
        return external_attribute(m, owner, name)
    if isinstance(owner, UnknownText):
        return methods.native_attribute(m, owner, name)
    if m.resolve(owner) is not owner:
        return _or_raise(m, owner, name, default)
    result = spread(m, [owner], lambda: _or_raise(m, owner, name, default))
    return m.derive("attribute", owner, name) if result is WHOLE else result


def _of_callable(m: Machine, owner: Function | Bound | Builtin, name: str) -> object:
    if isinstance(owner, Bound):
        return owner.receiver if name == "__self__" else find_attribute(m, owner.function, name)
    if isinstance(owner, Function) and name in owner.names:
        return owner.names[name]
    if name in ("__name__", "__qualname__"):
        return owner.name
    if isinstance(owner, NativeType):
        usual = Builtin(allocate) if name == "__new__" else methods.unbound(m, owner, name)
        return owner.members.get(name, usual)
    if isinstance(owner, Function) and not (owner.loose or name.startswith(("__", "cache_"))):
        return ABSENT
    return m.unknown()
