"""Assigning `value.name`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.classes import Descriptor
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import (
    Attributes,
    Class,
    Function,
    Instance,
    LibraryObject,
    Module,
)
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def set_attribute(machine: Machine, owner: object, name: str, value: object) -> None:
    owner = machine.resolve(owner)
    again = partial(set_attribute, machine, owner, name, value)
    if spread(machine, [owner], again) is not NOT_SPREAD:
        return
    if not isinstance(owner, Instance) or _intercepted(machine, owner, name, value) is ABSENT:
        set_plainly(machine, owner, name, value)


def _intercepted(machine: Machine, owner: Instance, name: str, value: object) -> object:
    """Call the property, descriptor or `__setattr__` that takes an assignment, or give ABSENT."""
    member = owner.cls.find(name)
    if isinstance(member, Descriptor) and member.writer is not None:
        return machine.call(member.writer, [owner, value], {})
    if isinstance(member, Instance) and member.cls.find("__set__") is not ABSENT:
        return machine.call_special(member, "__set__", owner, value)
    return machine.call_special(owner, "__setattr__", name, value)


def set_plainly(machine: Machine, owner: object, name: object, value: object) -> None:
    """`object.__setattr__`."""
    name = unmarked(name)
    assert isinstance(name, str)
    if isinstance(owner, Class) and not owner.scope:  # a library's, which all runs share
        return
    if isinstance(owner, Instance | Function | Module | Class):
        put(machine, owner.names, name, value)
    elif isinstance(owner, Model) and isinstance(getattr(type(owner), name, None), property):
        if getattr(type(owner), name).fset is None:
            raise machine.error("AttributeError", f"`{name}` cannot be assigned")
        machine.call(getattr(type(owner), name).fset, [owner, value], {})
    elif isinstance(owner, Model | type | LibraryObject):
        put(machine, assigned(machine, owner), name, value)
    elif isinstance(owner, Unknown):
        machine.hand_over(owner, value)


def assigned(machine: Machine, owner: object) -> Attributes:
    return machine.assigned.setdefault(id(owner), (owner, Attributes()))[1]
