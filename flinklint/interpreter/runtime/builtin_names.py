"""Python's builtins: types and output. Those that iterate load when first needed."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.library.catalogue import library
from flinklint.interpreter.runtime.attribute_assignment import set_plainly
from flinklint.interpreter.runtime.classes import Descriptor, is_instance, is_subclass
from flinklint.interpreter.runtime.containers import as_dict, as_set, ordered
from flinklint.interpreter.runtime.exceptions import exception_class, exit_script
from flinklint.interpreter.runtime.formatting import format_field, represent
from flinklint.interpreter.runtime.lowering import apply_pure, pure
from flinklint.interpreter.runtime.modules import import_chain
from flinklint.interpreter.runtime.reflection import REFLECTION
from flinklint.interpreter.syntax.definitions import announce, new_class
from flinklint.interpreter.values.marks import resting_on, unmarked
from flinklint.interpreter.values.objects import Builtin, Class, Instance, NativeType, unwrapped
from flinklint.interpreter.values.unknowns import Derived, joined
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def builtin(machine: Machine, name: str) -> object:
    if name in BUILTINS:
        return BUILTINS[name]
    python = getattr(builtins, name, ABSENT)
    if python is ABSENT:
        return ABSENT
    if isinstance(python, type) and issubclass(python, BaseException):
        return exception_class(name)
    if name == "open":
        return machine.attribute(import_chain(machine, "io")[0], name)
    more = library("builtins")
    return more[name] if isinstance(more, dict) and name in more else machine.unknown()


def _converter(python: type) -> Callable[..., object]:
    def convert(machine: Machine, /, *args: object, **keywords: object) -> object:
        result = machine.call_special(args[0], f"__{python.__name__}__") if args else ABSENT
        return apply_pure(machine, python, args, keywords) if result is ABSENT else result

    return convert


def _str(machine: Machine, value: object = "", *encoding: object) -> object:
    return joined([machine.unknown() if encoding else machine.text(value)])


def _bool(machine: Machine, value: object = False) -> object:
    return resting_on(machine.truth(value), value)


def _tuple(machine: Machine, values: object = ()) -> object:
    found = machine.items(values)
    return found if isinstance(found, Unknown) else tuple(found)


def _frozenset(machine: Machine, values: object = ()) -> object:
    found = as_set(machine, values)
    return frozenset(found) if isinstance(found, set) else found


def _dict(machine: Machine, values: object = (), /, **keywords: object) -> object:
    found = as_dict(machine, values)
    if isinstance(found, Unknown):
        return Derived("items", (found, keywords))
    found.update(keywords.items())
    return found


def _fromkeys(machine: Machine, keys: object, value: object = None) -> object:
    return as_dict(machine, [(key, value) for key in machine.iterate(keys)])


def _type(machine: Machine, value: object, *definition: object) -> object:
    if definition:
        bases, names = definition
        assert isinstance(value, str) and isinstance(bases, tuple) and isinstance(names, dict)
        cls = new_class(machine, value, list(bases), names)
        cls.scope = machine.scope.child()
        announce(machine, cls, list(bases), {})
        return cls
    if isinstance(value, Instance):
        return value.cls
    if isinstance(value, Model):
        return type(value)
    python = str if isinstance(value, UnknownText) else type(unmarked(value))
    found = BUILTINS.get(python.__name__)
    return found if isinstance(found, NativeType) else machine.derive("type", value)


def _len(machine: Machine, value: object) -> object:
    if (result := machine.call_special(value, "__len__")) is not ABSENT:
        return result
    value = machine.resolve(unwrapped(value))
    if isinstance(value, list | tuple | dict | set):
        return machine.read_from(len(value), value)
    return apply_pure(machine, len, [value])


def descriptor(kind: str) -> NativeType:
    def make(
        machine: Machine, fget: object = None, fset: object = None, *_: object, **__: object
    ) -> object:
        return Descriptor(kind, fget, fset)

    return NativeType(kind, Descriptor, make)


def _volatile(machine: Machine, value: object) -> object:
    return machine.unknown(volatile=True)


_OBJECT = Class("object", {})
_TYPES: list[tuple[str, type | tuple[type, ...], Callable[..., object]]] = [
    ("int", int, _converter(int)),
    ("float", float, _converter(float)),
    ("range", range, _converter(range)),
    ("bytes", bytes, lambda machine, *args: machine.derive("bytes", *args)),
    ("bool", bool, _bool),
    ("list", list, lambda machine, values=(): machine.items(values)),
    ("tuple", tuple, _tuple),
    ("set", set, lambda machine, values=(): as_set(machine, values)),
    ("frozenset", frozenset, _frozenset),
    ("NoneType", type(None), lambda machine: None),
]
BUILTINS: dict[str, object] = {
    **{name: NativeType(name, python, make) for name, python, make in _TYPES},
    "str": NativeType("str", str, _str, maketrans=pure(str.maketrans)),
    "dict": NativeType("dict", dict, _dict, fromkeys=Builtin(_fromkeys)),
    "type": NativeType(
        "type",
        (Class, NativeType, type),
        _type,
        __new__=Builtin(lambda machine, *_: machine.defining, "new"),
    ),
    "object": NativeType(
        "object",
        object,
        lambda machine: Instance(_OBJECT),
        __setattr__=Builtin(set_plainly, takes_unknowns=True),
    ),
    **{kind: descriptor(kind) for kind in ("staticmethod", "classmethod", "property")},
    **{each.__name__: pure(each) for each in (abs, divmod, chr, ord, hex, oct, bin)},
    **REFLECTION,
    "len": Builtin(_len),
    "print": Builtin(lambda machine, /, *args, **keywords: None, "print", takes_unknowns=True),
    "isinstance": Builtin(is_instance),
    "issubclass": Builtin(is_subclass),
    "repr": Builtin(represent),
    "format": Builtin(
        lambda machine, value, spec="": format_field(machine, value, None, spec), "format"
    ),
    "sorted": Builtin(ordered),
    "id": Builtin(_volatile),
    "hash": Builtin(_volatile),
    "exit": Builtin(exit_script),
    "quit": Builtin(exit_script),
    "NotImplemented": NotImplemented,
    "Ellipsis": Ellipsis,
    "__debug__": True,
}
