"""What a class and its bases give to an instance: attributes, and the methods of operators."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import host_attribute, host_method
from flinklint.interpreter.host import ABSENT, Model, ScriptObject
from flinklint.interpreter.runtime import methods
from flinklint.interpreter.runtime.attribute_assignment import set_plainly
from flinklint.interpreter.runtime.classes import Descriptor, allocate, bound, instantiate
from flinklint.interpreter.values.objects import (
    UNKNOWN_NAMES,
    Bound,
    Builtin,
    Class,
    Function,
    Instance,
    LibraryObject,
    NativeType,
)
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Super(ScriptObject):
    def __init__(self, after: Class, receiver: object) -> None:
        self.after = after
        self.receiver = receiver


def of_super(machine: Machine, owner: Super, name: str) -> object:
    receiver = owner.receiver
    if isinstance(receiver, Class) and owner.after not in receiver.mro and receiver.metaclass:
        return inherited(machine, receiver, receiver.metaclass, name, owner.after)
    if isinstance(receiver, Class):
        return inherited(machine, ABSENT, receiver, name, owner.after)
    cls = receiver.cls if isinstance(receiver, Instance) else owner.after
    return inherited(machine, receiver, cls, name, owner.after)


def of_instance(machine: Machine, instance: Instance, name: str) -> object:
    if name in instance.names:
        return instance.names[name]
    if name in ("__class__", "__dict__"):
        return instance.cls if name == "__class__" else instance.names
    member = instance.cls.find(name)
    if UNKNOWN_NAMES in instance.names and not isinstance(member, Function | Builtin | Descriptor):
        return unreadable(
            machine.derive("item", instance.names[UNKNOWN_NAMES], name), instance, name
        )
    return inherited(machine, instance, instance.cls, name, None)


def of_class(machine: Machine, cls: Class, name: str) -> object:
    if name in ("__name__", "__qualname__"):
        return cls.name
    if name == "__dict__":
        return dict(cls.names)
    if name == "__subclasses__":
        return Builtin(lambda _: list(cls.subclasses), name)
    if name == "__annotations__" and cls.scope:
        return dict.fromkeys(cls.scope.annotations, machine.unknown())
    if cls.metaclass and cls.find(name) is ABSENT and cls.metaclass.find(name) is not ABSENT:
        return bound(machine, cls.metaclass.find(name), name, cls, cls.metaclass)
    return inherited(machine, ABSENT, cls, name, None)


def inherited(
    machine: Machine, instance: object, cls: Class, name: str, after: Class | None
) -> object:
    """An attribute that a class or its bases give to `instance`, which is ABSENT for the class."""
    member = cls.find(name, after)
    if member is not ABSENT:
        return bound(
            machine, machine.resolve(member) if machine.uncertain else member, name, instance, cls
        )
    found = ABSENT
    if isinstance(instance, Instance):
        found = _of_foreign_part(machine, instance, name)
        if found is ABSENT and not name.startswith("__") and not after:
            found = call_special(machine, instance, "__getattr__", name)
    return _of_root(machine, instance, cls, name) if found is ABSENT else found


def _of_foreign_part(machine: Machine, instance: Instance, name: str) -> object:
    if instance.model is not None and name.startswith("__"):
        return host_method(instance.model, name)
    if instance.model is not None:
        return host_attribute(machine, instance.model, name)
    if instance.native is not ABSENT:
        return methods.native_attribute(machine, machine.resolve(instance.native), name)
    return ABSENT


def _of_root(machine: Machine, instance: object, cls: Class, name: str) -> object:
    """What is left to `object`, `type` and the bases that cannot be read."""
    if name == "__new__":
        return Builtin(
            lambda machine, cls, *args, **_: machine.defining or allocate(machine, cls, *args), name
        )
    if name == "__call__" and isinstance(instance, Class):
        return Bound(Builtin(instantiate, takes_unknowns=True), instance)
    if name == "__setattr__":
        return Bound(Builtin(set_plainly, takes_unknowns=True), instance)
    is_native = isinstance(instance, Instance) and instance.native is not ABSENT
    unread = [base for base in cls.foreign if not (is_native and isinstance(base, NativeType))]
    if name == "__init_subclass__" or (name == "__init__" and not unread):
        return Builtin(lambda *_, **__: None, name, takes_unknowns=True)
    if name == "__init__":
        return Bound(Builtin(_initialise_blindly, takes_unknowns=True), instance)
    for base in unread if instance is ABSENT else ():
        if isinstance(base, type) and (found := host_attribute(machine, base, name)) is not ABSENT:
            return found
    if unread or name.startswith("__") or cls.mro[-1].name == "BaseException":
        return unreadable(machine.unknown(), instance, name)
    return ABSENT


def _initialise_blindly(
    machine: Machine, instance: object, /, *args: object, **keywords: object
) -> None:
    """An `__init__` that cannot be read may well set the fields that the class declares."""
    unknown = machine.unknown(
        f"the base class that `{machine.source.snippet(machine.node)}` reaches"
    )
    machine.hand_over(unknown, args, keywords)
    if isinstance(instance, Instance) and (args or keywords):
        declared = [name for cls in instance.cls.mro if cls.scope for name in cls.scope.annotations]
        for name in (*declared, *keywords):
            if name not in instance.names:
                set_plainly(machine, instance, name, machine.derive("item", unknown, name))


def unreadable(unknown: Unknown, receiver: object, name: str) -> Unknown:
    """It may be a method, and calling it then hands over the receiver."""
    return Derived("attribute", (Derived("item", (unknown, receiver)), name))


def call_special(
    machine: Machine, owner: object, name: str, /, *args: object, **keywords: object
) -> object:
    """Call the method behind an operator, or return ABSENT if there is none."""
    if isinstance(owner, Model):
        method = host_method(owner, name)
    elif isinstance(owner, LibraryObject):
        method = owner.attribute(machine, name)
    elif not isinstance(owner, Instance | Class):
        return ABSENT
    else:
        cls = owner.cls if isinstance(owner, Instance) else owner.metaclass
        method = bound(machine, cls.find(name), name, owner, cls) if cls else ABSENT
        if method is ABSENT and isinstance(owner, Instance) and owner.model is not None:
            method = host_method(owner.model, name)
    return ABSENT if method is ABSENT else machine.call(method, list(args), keywords)
