"""Python's builtins: types and output. Those that iterate load when first needed."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.library.catalogue import library
from flinklint.interpreter.runtime.classes import Descriptor, is_instance, is_subclass
from flinklint.interpreter.runtime.containers import as_dict, as_set, ordered
from flinklint.interpreter.runtime.exceptions import exception_class, exit_script
from flinklint.interpreter.runtime.formatting import format_field, represent
from flinklint.interpreter.runtime.lowering import apply_pure, pure
from flinklint.interpreter.runtime.reflection import REFLECTION
from flinklint.interpreter.runtime.setting import set_plainly
from flinklint.interpreter.syntax.definitions import announce, new_class
from flinklint.interpreter.syntax.imports import import_chain
from flinklint.interpreter.values.marks import bare, resting_on
from flinklint.interpreter.values.objects import (
    Builtin,
    Class,
    Instance,
    NativeType,
    unwrapped,
)
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def builtin(m: Machine, name: str) -> object:
    if name in BUILTINS:
        return BUILTINS[name]
    python = getattr(builtins, name, ABSENT)
    if python is ABSENT:
        return ABSENT
    if isinstance(python, type) and issubclass(python, BaseException):
        return exception_class(name)
    if name == "open":
        return m.attribute(import_chain(m, "io")[0], name)
    more = library("builtins")
    return more[name] if isinstance(more, dict) and name in more else m.unknown()


def _converter(python: type) -> Callable[..., object]:
    def convert(m: Machine, /, *args: object, **keywords: object) -> object:
        result = m.special(args[0], f"__{python.__name__}__") if args else ABSENT
        return apply_pure(m, python, args, keywords) if result is ABSENT else result

    return convert


def _str(m: Machine, value: object = "", *encoding: object) -> object:
    result = m.unknown() if encoding else m.text(value)
    return (
        UnknownText((result,))
        if type(result) is not UnknownText and isinstance(result, Unknown)
        else result
    )


def _bool(m: Machine, value: object = False) -> object:
    return resting_on(m.truth(value), value)


def _list(m: Machine, values: object = ()) -> object:
    return m.items(values)


def _tuple(m: Machine, values: object = ()) -> object:
    found = m.items(values)
    return found if isinstance(found, Unknown) else tuple(found)


def _set(m: Machine, values: object = ()) -> object:
    return as_set(m, values)


def _frozenset(m: Machine, values: object = ()) -> object:
    found = as_set(m, values)
    return frozenset(found) if isinstance(found, set) else found


def _dict(m: Machine, values: object = (), /, **keywords: object) -> object:
    found = as_dict(m, values)
    if isinstance(found, Unknown):
        return Derived("items", (found, keywords))
    found.update(keywords.items())
    return found


def _fromkeys(m: Machine, keys: object, value: object = None) -> object:
    return as_dict(m, [(key, value) for key in m.iterate(keys)])


def _type(m: Machine, value: object, *definition: object) -> object:
    if definition:
        bases, names = definition
        assert isinstance(value, str) and isinstance(bases, tuple) and isinstance(names, dict)
        cls = new_class(m, value, list(bases), names)
        cls.scope = m.scope.child()
        announce(m, cls, list(bases), {})
        return cls
    if isinstance(value, Instance):
        return value.cls
    if isinstance(value, Model):
        return type(value)
    python = str if isinstance(value, UnknownText) else type(bare(value))
    found = BUILTINS.get(python.__name__)
    return found if isinstance(found, NativeType) else m.derive("type", value)


def _len(m: Machine, value: object) -> object:
    if (result := m.special(value, "__len__")) is not ABSENT:
        return result
    value = m.resolve(unwrapped(value))
    return (
        len(value) if isinstance(value, list | tuple | dict | set) else apply_pure(m, len, [value])
    )


def descriptor(kind: str) -> NativeType:
    def make(
        m: Machine, fget: object = None, fset: object = None, *_: object, **__: object
    ) -> object:
        return Descriptor(kind, fget, fset)

    return NativeType(kind, Descriptor, make)


def _volatile(m: Machine, value: object) -> object:
    return m.unknown(volatile=True)


_OBJECT = Class("object", {})
_TYPES: list[tuple[str, type | tuple[type, ...], Callable[..., object]]] = [
    ("int", int, _converter(int)),
    ("float", float, _converter(float)),
    ("range", range, _converter(range)),
    ("bytes", bytes, lambda m, *args: m.derive("bytes", *args)),
    ("str", str, _str),
    ("bool", bool, _bool),
    ("list", list, _list),
    ("tuple", tuple, _tuple),
    ("set", set, _set),
    ("frozenset", frozenset, _frozenset),
    ("NoneType", type(None), lambda m: None),
]
BUILTINS: dict[str, object] = {
    **{name: NativeType(name, python, make) for name, python, make in _TYPES},
    "dict": NativeType("dict", dict, _dict, fromkeys=Builtin(_fromkeys)),
    "type": NativeType(
        "type", (Class, NativeType, type), _type, __new__=Builtin(lambda m, *_: m.defining, "new")
    ),
    "object": NativeType(
        "object",
        object,
        lambda m: Instance(_OBJECT),
        __setattr__=Builtin(set_plainly, stores=True),
    ),
    **{kind: descriptor(kind) for kind in ("staticmethod", "classmethod", "property")},
    **{each.__name__: pure(each) for each in (abs, divmod, chr, ord, hex, oct, bin)},
    **REFLECTION,
    "len": Builtin(_len),
    "print": Builtin(lambda m, /, *args, **keywords: None, "print", stores=True),
    "isinstance": Builtin(is_instance),
    "issubclass": Builtin(is_subclass),
    "repr": Builtin(represent),
    "format": Builtin(lambda m, value, spec="": format_field(m, value, None, spec), "format"),
    "sorted": Builtin(ordered),
    "id": Builtin(_volatile),
    "hash": Builtin(_volatile),
    "exit": Builtin(exit_script),
    "quit": Builtin(exit_script),
    "NotImplemented": NotImplemented,
    "Ellipsis": Ellipsis,
    "__debug__": True,
}
