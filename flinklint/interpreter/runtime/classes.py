"""Instances, descriptors and `isinstance`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, External, Model
from flinklint.interpreter.runtime.truth import Answer, some
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import (
    Bound,
    Builtin,
    Class,
    Function,
    Instance,
    LibraryObject,
    NativeType,
    unwrapped,
)
from flinklint.interpreter.values.unknowns import first_unknown
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Descriptor(LibraryObject):
    """`staticmethod`, `classmethod`, `property` or `cached_property`, by its `kind`."""

    def __init__(self, kind: str, function: object, setter: object = None) -> None:
        self.kind = kind
        self.function = function
        self.writer = setter

    def setter(self, machine: Machine, function: object) -> object:
        return Descriptor(self.kind, self.function, function)

    def deleter(self, machine: Machine, function: object) -> object:
        return self

    def on_call(self, machine: Machine, /, *args: object, **keywords: object) -> object:
        return machine.call(self.function, list(args), keywords)


def bound(machine: Machine, member: object, name: str, instance: object, cls: Class) -> object:
    """A class's attribute as read through `instance`, or through the class if that is ABSENT."""
    if isinstance(member, Function) or (isinstance(member, Builtin) and member.is_method):
        if name in ("__init_subclass__", "__class_getitem__"):
            return Bound(member, cls)
        return member if instance is ABSENT or name == "__new__" else Bound(member, instance)
    if isinstance(member, Instance) and member.cls.find("__get__") is not ABSENT:
        return machine.call_special(
            member, "__get__", None if instance is ABSENT else instance, cls
        )
    if not isinstance(member, Descriptor):
        return member
    if member.kind == "staticmethod":
        return member.function
    if member.kind == "classmethod":
        return Bound(member.function, cls)
    if instance is ABSENT:
        return member
    value = machine.call(member.function, [instance], {})
    if member.kind == "cached_property" and isinstance(instance, Instance):
        put(machine, instance.names, name, value)
    return value


def instantiate(machine: Machine, cls: Class, /, *args: object, **keywords: object) -> object:
    new = cls.find("__new__")
    if new is ABSENT:
        instance: object = allocate(machine, cls, *args)
    else:
        instance = machine.call(bound(machine, new, "__new__", ABSENT, cls), [cls, *args], keywords)
    if isinstance(instance, Instance) and cls in instance.cls.mro:
        machine.call(machine.attribute(instance, "__init__"), list(args), keywords)
    return instance


def allocate(machine: Machine, cls: Class, /, *args: object, **_: object) -> Instance:
    """`object.__new__`."""
    instance = Instance(cls)
    models = [base for base in cls.foreign if isinstance(base, type) and issubclass(base, Model)]
    if models:
        ancestors = {ancestor for model in models for ancestor in model.__mro__[1:]}
        leaves = [model for model in models if model not in ancestors]
        base = leaves[0] if len(leaves) == 1 else type(cls.name, tuple(leaves), {})
        instance.model = object.__new__(base)
        machine.subclassed[id(instance.model)] = instance
    for native in cls.foreign:
        if isinstance(native, NativeType) and native.python in (dict, list, set):
            instance.native = machine.call(native, [], {})
        elif isinstance(native, NativeType) and native.python in (str, int, float, tuple):
            instance.native = machine.call(native, list(args[:1]), {})
    return instance


def is_instance(machine: Machine, value: object, cls: object) -> Answer:
    cls = unmarked(cls)
    if isinstance(cls, tuple):
        return some(machine, (is_instance(machine, value, each) for each in cls))
    if isinstance(cls, NativeType) and cls.python is object:
        return True
    if isinstance(value, UnknownText):
        value = ""
    if isinstance(value, Unknown):
        if isinstance(value, External) and _name_of(cls) in class_names(value):
            return True
        return machine.truth(machine.derive("isinstance", value, _name_of(cls)))
    if isinstance(cls, Unknown):
        if _name_of(cls) in class_names(value):
            return True
        package = cls.name.partition(".")[0] if isinstance(cls, External) else "builtins"
        unsure = package in sys.stdlib_module_names or (
            isinstance(value, Instance) and first_unknown(value.cls.foreign) is not None
        )
        return machine.derive("isinstance", cls, value) if unsure else False
    if isinstance(cls, NativeType):
        return isinstance(unmarked(unwrapped(value)), cls.python) or isinstance(value, cls.python)
    if isinstance(value, Instance):
        return is_subclass(machine, value.cls, cls)
    if isinstance(cls, type):
        return isinstance(value, cls)
    return cls is None and unmarked(value) is None


def is_subclass(machine: Machine, cls: object, base: object) -> Answer:
    if isinstance(base, tuple):
        return some(machine, (is_subclass(machine, cls, each) for each in base))
    if isinstance(cls, Unknown):
        return machine.derive("issubclass", cls, _name_of(base))
    if (
        isinstance(cls, NativeType)
        and isinstance(base, NativeType)
        and isinstance(cls.python, type)
    ):
        return issubclass(cls.python, base.python)
    family = [*cls.mro, *cls.foreign] if isinstance(cls, Class) else [cls]
    return any(
        each is base
        or (isinstance(each, type) and isinstance(base, type) and issubclass(each, base))
        or (isinstance(base, External) and _name_of(each) == _name_of(base))
        for each in family
    )


def class_names(value: object) -> tuple[str, ...]:
    if isinstance(value, Instance):
        names = [cls.name for cls in value.cls.mro]
        for base in value.cls.foreign:
            names += _python_names(base) if isinstance(base, type) else [_name_of(base)]
        return tuple(dict.fromkeys(names))
    if isinstance(value, External) and value.arguments is not None:
        return (_name_of(value),)
    if isinstance(value, Unknown):
        return ()
    if isinstance(value, Class | NativeType | type):
        return ("type",)
    if isinstance(value, Function | Bound | Builtin):
        return ("function",)
    if isinstance(value, LibraryObject):
        return (type(value).__name__.lower(),)
    return tuple(_python_names(type(unmarked(value))))


def _python_names(cls: type) -> list[str]:
    return [each.__name__ for each in cls.__mro__ if each not in (object, Model)]


def _name_of(cls: object) -> str:
    if isinstance(cls, External | Class | NativeType):
        return cls.name.rpartition(".")[2]
    return cls.__name__ if isinstance(cls, type) else ""
