"""Assigning `value.name`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime.classes import Descriptor
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.marks import bare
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


def set_attribute(m: Machine, owner: object, name: str, value: object) -> None:
    owner = m.resolve(owner)
    if spread(m, [owner], lambda: set_attribute(m, owner, name, value)) is not WHOLE:
        return
    if isinstance(owner, Instance):
        member = owner.cls.find(name)
        if isinstance(member, Descriptor) and member.writer is not None:
            m.call(member.writer, [owner, value], {})
            return
        if (
            isinstance(member, Instance)
            and m.special(member, "__set__", owner, value) is not ABSENT
        ):
            return
        if m.special(owner, "__setattr__", name, value) is not ABSENT:
            return
    set_plainly(m, owner, name, value)


def set_plainly(m: Machine, owner: object, name: object, value: object) -> None:
    """`object.__setattr__`."""
    name = bare(name)
    assert isinstance(name, str)
    if isinstance(owner, Instance | Function | Module) or (
        isinstance(owner, Class) and owner.scope
    ):
        put(m, owner.names, name, value)
    elif isinstance(owner, Model) and isinstance(getattr(type(owner), name, None), property):
        if getattr(type(owner), name).fset is None:
            raise m.error("AttributeError", f"`{name}` cannot be assigned")
        m.call(getattr(type(owner), name).fset, [owner, value], {})
    elif isinstance(owner, Model | type | LibraryObject):
        put(m, assigned(m, owner), name, value)
    elif isinstance(owner, Unknown):
        m.lose(owner, value)


def assigned(m: Machine, owner: object) -> Attributes:
    return m.assigned.setdefault(id(owner), (owner, Attributes()))[1]
