"""The small, pure parts of `math`, `operator`, `textwrap`, `string`, `copy` and `types`."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import Model
from flinklint.interpreter.library.records import NAMESPACE
from flinklint.interpreter.runtime.containers import as_dict
from flinklint.interpreter.runtime.formatting import concatenate
from flinklint.interpreter.runtime.lowering import pure, size_of
from flinklint.interpreter.runtime.operators import BINARY, binary
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.runtime.text_methods import around_holes
from flinklint.interpreter.values.marks import mark, marks_of
from flinklint.interpreter.values.objects import (
    Builtin,
    Instance,
    Keywords,
    LibraryObject,
    NativeType,
)
from flinklint.interpreter.values.signals import BYTES_PER_STEP
from flinklint.interpreter.values.unknowns import Derived, Either

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def _dedent(machine: Machine, text: object) -> object:
    from textwrap import dedent

    return around_holes(machine, dedent, text)


class Template(LibraryObject):
    """`string.Template`."""

    def __init__(self, template: str) -> None:
        self.template = template

    def substitute(self, machine: Machine, mapping: object = (), /, **keywords: object) -> object:
        return self._fill(machine, mapping, keywords, safe=False)

    def safe_substitute(
        self, machine: Machine, mapping: object = (), /, **keywords: object
    ) -> object:
        return self._fill(machine, mapping, keywords, safe=True)

    def _fill(self, machine: Machine, mapping: object, keywords: Keywords, safe: bool) -> object:
        values, marks = as_dict(machine, mapping), marks_of([self.template])
        pieces: list[object] = []
        for at, part in enumerate(re.split(r"(\$\$|\$[^\W\d]\w*|\$\{\w+\})", self.template)):
            name = part.strip("${}")
            if at % 2 == 0 or not name:
                pieces.append(mark("$" if at % 2 else part, marks))
            elif name in keywords:
                pieces.append(keywords[name])
            elif safe and isinstance(values, dict) and name not in values:
                pieces.append(part)
            else:
                pieces.append(get_item(machine, values, name))
        return concatenate(machine, [machine.text(piece) for piece in pieces])


def _copy(machine: Machine, value: object, deep: bool = False) -> object:
    def inner(item: object) -> object:
        return _copy(machine, machine.resolve(item), deep) if deep else item

    machine.tick(1 + size_of(value) // BYTES_PER_STEP)
    if isinstance(value, dict):
        twin = value.copy()
        twin.update({key: inner(item) for key, item in value.items()})
        return twin
    if isinstance(value, list | tuple | set):
        return type(value)(map(inner, value))
    if isinstance(value, Instance) and value.model is None and "_value_" not in value.names:
        copied = Instance(value.cls)
        copied.names.update({name: inner(item) for name, item in value.names.items()})
        copied.native = _copy(machine, value.native, deep)
        return copied
    if isinstance(value, Model | Either):
        return Derived("item", (machine.unknown(), value))
    return value


def _getter(get: Callable[[Machine, object, Any], object]) -> Builtin:
    def make(machine: Machine, *keys: object) -> object:
        def getter(machine: Machine, value: object) -> object:
            found = tuple(get(machine, value, key) for key in keys)
            return found[0] if len(found) == 1 else found

        return Builtin(getter)

    return Builtin(make)


def _dotted(machine: Machine, value: object, path: str) -> object:
    for name in path.split("."):
        value = machine.attribute(machine.resolve(value), name)
    return value


def _arithmetic(kind: type) -> Builtin:
    return Builtin(
        lambda machine, left, right: binary(machine, kind, left, right), BINARY[kind].name
    )


def _methodcaller(machine: Machine, name: str, /, *args: object, **keywords: object) -> object:
    return Builtin(
        lambda machine, value: machine.call(machine.attribute(value, name), list(args), keywords),
        name,
    )


_LOWER = "abcdefghijklmnopqrstuvwxyz"
MODULES = {
    "math": {
        **{
            name: pure(getattr(math, name))
            for name in ("ceil", "floor", "sqrt", "log", "log2", "pow", "gcd")
        },
        **{name: getattr(math, name) for name in ("pi", "e", "inf")},
    },
    "operator": {
        **{operation.function.__name__: _arithmetic(kind) for kind, operation in BINARY.items()},
        "itemgetter": _getter(get_item),
        "attrgetter": _getter(_dotted),
        "methodcaller": Builtin(_methodcaller),
    },
    "textwrap": {"dedent": Builtin(_dedent)},
    "string": {
        "Template": NativeType("Template", Template, lambda machine, template: Template(template)),
        "ascii_lowercase": _LOWER,
        "ascii_uppercase": _LOWER.upper(),
        "ascii_letters": _LOWER + _LOWER.upper(),
        "digits": "0123456789",
    },
    "copy": {
        "copy": Builtin(lambda machine, value: _copy(machine, value), "copy"),
        "deepcopy": Builtin(lambda machine, value: _copy(machine, value, deep=True), "deepcopy"),
    },
    "types": {
        "SimpleNamespace": NAMESPACE,
        "MappingProxyType": Builtin(lambda machine, value: value, "proxy"),
    },
}
