"""Reading and assigning `value.name`. No attribute of a native object is reached unlisted."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING

from flinklint.interpreter import methods
from flinklint.interpreter.boundary import enter_host, host_attribute, host_method
from flinklint.interpreter.branching import WHOLE, spread
from flinklint.interpreter.classes import Descriptor, allocate, bound, instantiate
from flinklint.interpreter.host import ABSENT, External, Model, ScriptObject
from flinklint.interpreter.imports import external_attribute, module_attribute
from flinklint.interpreter.marks import assumptions_of, bare
from flinklint.interpreter.scopes import put
from flinklint.interpreter.unknowns import Derived, Either, Harmless
from flinklint.interpreter.values import (
    Attributes,
    Bound,
    Builtin,
    Class,
    Function,
    Instance,
    LibraryObject,
    Module,
    NativeType,
)
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Super(ScriptObject):
    def __init__(self, after: Class, receiver: object) -> None:
        self.after = after
        self.receiver = receiver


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
            value = _inherited(m, owner, owner.cls, name, None)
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
        return _of_instance(m, owner, name)
    if isinstance(owner, Module):
        return module_attribute(m, owner, name)
    if isinstance(owner, Unknown):
        return _of_unknown(m, owner, name, default)
    if isinstance(owner, Class):
        return _of_class(m, owner, name)
    if isinstance(owner, Super):
        receiver = owner.receiver
        if isinstance(receiver, Class) and owner.after not in receiver.mro and receiver.metaclass:
            return _inherited(m, receiver, receiver.metaclass, name, owner.after)
        if isinstance(receiver, Class):
            return _inherited(m, ABSENT, receiver, name, owner.after)
        cls = receiver.cls if isinstance(receiver, Instance) else owner.after
        return _inherited(m, receiver, cls, name, owner.after)
    if isinstance(owner, LibraryObject):
        found = _assigned(m, owner).get(name, ABSENT) if id(owner) in m.assigned else ABSENT
        found = owner.attribute(m, name) if found is ABSENT else found
        return _unreadable(m.unknown(), owner, name) if found is ABSENT else found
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


def _of_instance(m: Machine, instance: Instance, name: str) -> object:
    if name in instance.names:
        return instance.names[name]
    if name in ("__class__", "__dict__"):
        return instance.cls if name == "__class__" else instance.names
    return _inherited(m, instance, instance.cls, name, None)


def _of_class(m: Machine, cls: Class, name: str) -> object:
    if name in ("__name__", "__qualname__"):
        return cls.name
    if name == "__dict__":
        return dict(cls.names)
    if name == "__subclasses__":
        return Builtin(lambda _: list(cls.subclasses), name)
    if name == "__annotations__" and cls.scope:
        return dict.fromkeys(cls.scope.annotations, m.unknown())
    if cls.metaclass and cls.find(name) is ABSENT and cls.metaclass.find(name) is not ABSENT:
        return bound(m, cls.metaclass.find(name), name, cls, cls.metaclass)
    return _inherited(m, ABSENT, cls, name, None)


def _inherited(m: Machine, instance: object, cls: Class, name: str, after: Class | None) -> object:
    """An attribute that a class or its bases give to `instance`, which is ABSENT for the class."""
    member = cls.find(name, after)
    if member is not ABSENT:
        return bound(m, m.resolve(member) if m.uncertain else member, name, instance, cls)
    if isinstance(instance, Instance):
        if instance.model is not None:
            found = host_method(instance.model, name) if name.startswith("__") else ABSENT
            if found is ABSENT and not name.startswith("__"):
                found = host_attribute(m, instance.model, name)
            if found is not ABSENT:
                return found
        if (
            instance.native is not ABSENT
            and (found := methods.native_attribute(m, m.resolve(instance.native), name))
            is not ABSENT
        ):
            return found
        is_dynamic = not name.startswith("__") and not after
        if is_dynamic and (found := special(m, instance, "__getattr__", name)) is not ABSENT:
            return found
    return _of_root(m, instance, cls, name)


def _of_root(m: Machine, instance: object, cls: Class, name: str) -> object:
    """What is left to `object`, `type` and the bases that cannot be read."""
    if name == "__new__":
        return Builtin(lambda m, cls, *args, **_: m.defining or allocate(m, cls, *args), name)
    if name == "__call__" and isinstance(instance, Class):
        return Bound(Builtin(instantiate, stores=True), instance)
    if name == "__setattr__":
        return Bound(Builtin(set_plainly, stores=True), instance)
    unread = [base for base in cls.foreign if not isinstance(base, NativeType)]
    if name == "__init_subclass__" or (name == "__init__" and not unread):
        return Builtin(lambda *_, **__: None, name, stores=True)
    if name == "__init__":
        return Builtin(_initialise_blindly, stores=True)
    for base in unread if instance is ABSENT else ():
        if isinstance(base, type) and (found := host_attribute(m, base, name)) is not ABSENT:
            return found
    if unread or name.startswith("__") or cls.mro[-1].name == "BaseException":
        return _unreadable(m.unknown(), instance, name)
    return ABSENT


def _initialise_blindly(m: Machine, /, *args: object, **keywords: object) -> None:
    m.lose(m.unknown(f"the base class that `{m.source.snippet(m.node)}` reaches"), args, keywords)


def _unreadable(unknown: Unknown, receiver: object, name: str) -> Unknown:
    """It may be a method, and calling it then hands over the receiver."""
    return Derived("attribute", (Derived("item", (unknown, receiver)), name))


def _of_callable(m: Machine, owner: Function | Bound | Builtin, name: str) -> object:
    if isinstance(owner, Bound):
        return owner.receiver if name == "__self__" else find_attribute(m, owner.function, name)
    if isinstance(owner, Function) and name in owner.names:
        return owner.names[name]
    if name in ("__name__", "__qualname__"):
        return owner.name
    if isinstance(owner, NativeType):
        return owner.members.get(name) or methods.unbound(m, owner, name)
    if isinstance(owner, Function) and not (owner.loose or name.startswith(("__", "cache_"))):
        return ABSENT
    return m.unknown()


def special(m: Machine, owner: object, name: str, /, *args: object, **keywords: object) -> object:
    """Call the method behind an operator, or return ABSENT if there is none."""
    if isinstance(owner, Model):
        method = host_method(owner, name)
    elif isinstance(owner, LibraryObject):
        method = owner.attribute(m, name)
    elif not isinstance(owner, Instance | Class):
        return ABSENT
    else:
        cls = owner.cls if isinstance(owner, Instance) else owner.metaclass
        method = bound(m, cls.find(name), name, owner, cls) if cls else ABSENT
        if method is ABSENT and isinstance(owner, Instance) and owner.model is not None:
            method = host_method(owner.model, name)
    return ABSENT if method is ABSENT else m.call(method, list(args), keywords)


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
            and special(m, member, "__set__", owner, value) is not ABSENT
        ):
            return
        if special(m, owner, "__setattr__", name, value) is not ABSENT:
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
        enter_host(m, lambda: m.call(getattr(type(owner), name).fset, [owner, value], {}))
    elif isinstance(owner, Model | type | LibraryObject):
        put(m, _assigned(m, owner), name, value)
    elif isinstance(owner, Unknown):
        m.lose(owner, value)


def _assigned(m: Machine, owner: object) -> Attributes:
    return m.assigned.setdefault(id(owner), (owner, Attributes()))[1]
