"""The attributes of native values: strings, numbers and containers."""

from __future__ import annotations

from types import MethodDescriptorType
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime import containers
from flinklint.interpreter.runtime.text_methods import PURE_METHODS, TEXT_METHODS, pure_method
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import Bound, Builtin, NativeType, unwrapped
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


_CONTAINERS = (
    (list, containers.LIST_METHODS),
    (dict, containers.DICT_METHODS),
    (tuple, containers.TUPLE_METHODS),
    (set | frozenset, containers.SET_METHODS),
)


def native_attribute(machine: Machine, owner: object, name: str) -> object:
    if isinstance(owner, Unknown) and not isinstance(owner, UnknownText):
        return machine.attribute(owner, name)
    plain = "" if isinstance(owner, UnknownText) else unmarked(owner)
    for kind, methods in _CONTAINERS:
        if isinstance(plain, kind) and name in methods:
            return Bound(methods[name], owner)
    if isinstance(plain, tuple) and name in getattr(plain, "_fields", ()):
        return getattr(plain, name)  # a host's named tuple
    if not hasattr(plain, name):
        return ABSENT
    if isinstance(plain, str) and name in TEXT_METHODS:
        return Bound(TEXT_METHODS[name], owner)
    if isinstance(plain, str | bytes | int | float) and name in PURE_METHODS:
        return Bound(pure_method(name), owner)
    if isinstance(plain, list | dict | set) and not name.startswith("__"):
        return Bound(_UNMODELLED_CHANGE, owner)
    return ABSENT if name == "__init__" else Derived("item", (machine.unknown(), owner))


def unbound(machine: Machine, cls: NativeType, name: str) -> object:
    """`str.strip` and the like."""

    def method(machine: Machine, receiver: object, /, *args: object, **keywords: object) -> object:
        return machine.call(machine.attribute(unwrapped(receiver), name), list(args), keywords)

    is_public = isinstance(getattr(cls.python, name, None), MethodDescriptorType) and name[0] != "_"
    if is_public or (cls.python is dict and name in containers.DICT_METHODS):
        return Builtin(method, name, is_method=True)
    return machine.unknown()


def _change_blindly(
    machine: Machine,
    container: list[object] | dict[object, object] | set[object],
    /,
    *args: object,
    **_: object,
) -> object:
    result = Derived("item", (machine.unknown(), container.copy()))
    machine.forget(container, result, *args)
    return result


_UNMODELLED_CHANGE = Builtin(_change_blindly, is_method=True)
