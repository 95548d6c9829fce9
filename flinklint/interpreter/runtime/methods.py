"""The attributes of native values: strings, numbers and containers."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from types import MethodDescriptorType
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime import containers
from flinklint.interpreter.runtime.formatting import Piece, concatenate, format_braces
from flinklint.interpreter.runtime.lowering import affordable, apply_pure, size_of, too_large
from flinklint.interpreter.values.marks import bare, mark, marks_of
from flinklint.interpreter.values.objects import Bound, Builtin, NativeType, unwrapped
from flinklint.interpreter.values.unknowns import Derived, Splat, joined
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_PADDING = ("center", "ljust", "rjust", "zfill")
_KEEP_HOLES = ("strip", "lstrip", "rstrip", "replace", "removeprefix", "removesuffix")
_PURE = frozenset(
    """capitalize casefold count endswith find index isalnum isalpha isascii isdecimal isdigit
    isidentifier islower isnumeric isspace istitle isupper lower partition rfind rindex rpartition
    rsplit split splitlines startswith swapcase title upper encode decode hex bit_length
    is_integer translate""".split()  # noqa: SIM905
).union(_PADDING, _KEEP_HOLES)
_CONTAINERS = (
    (list, containers.LIST_METHODS),
    (dict, containers.DICT_METHODS),
    (tuple, containers.TUPLE_METHODS),
    (set | frozenset, containers.SET_METHODS),
)
_FIRST_HOLE = 0xF0000  # a private-use plane


def native_attribute(machine: Machine, owner: object, name: str) -> object:
    if isinstance(owner, Unknown) and not isinstance(owner, UnknownText):
        return machine.attribute(owner, name)
    plain = "" if isinstance(owner, UnknownText) else bare(owner)
    for kind, methods in _CONTAINERS:
        if isinstance(plain, kind) and name in methods:
            return Bound(methods[name], owner)
    if isinstance(plain, tuple) and name in getattr(plain, "_fields", ()):
        return getattr(plain, name)  # a host's named tuple
    if not hasattr(plain, name):
        return ABSENT
    if isinstance(plain, str) and name in _TEXT_METHODS:
        return Bound(_TEXT_METHODS[name], owner)
    if isinstance(plain, str | bytes | int | float) and name in _PURE:
        return Bound(_pure_method(name), owner)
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


@cache
def _pure_method(name: str) -> Builtin:
    def native(receiver: object, /, *args: object, **keywords: object) -> object:
        return getattr(receiver, name)(*args, **keywords)

    def method(machine: Machine, receiver: object, /, *args: object, **keywords: object) -> object:
        if not affordable(machine, _growth(name, receiver, args)):
            return too_large(machine)
        if name in ("encode", "decode") and not _is_plain_codec(*args, *keywords.values()):
            return machine.unknown()
        if isinstance(receiver, UnknownText) and name == "startswith":
            return _starts_with(machine, receiver, *args)
        if name in _KEEP_HOLES or name in ("split", "splitlines"):
            return around_holes(machine, native, receiver, *args, **keywords)
        return apply_pure(machine, native, [receiver, *args], keywords)

    native.__name__ = name
    return Builtin(method, name, is_method=True)


def _growth(name: str, receiver: object, args: tuple[object, ...]) -> int:
    if name in _PADDING and args and isinstance(args[0], int):
        return max(0, args[0])
    if name == "translate" and args and isinstance(args[0], dict):
        return size_of(receiver) * max(map(size_of, args[0].values()), default=0)
    if name == "replace" and len(args) > 1 and isinstance(receiver, str | bytes | UnknownText):
        text, old, new = str(receiver), str(args[0]), str(args[1])
        return (text.count(old) if isinstance(args[0], str) else len(text)) * len(new)
    return 0


def _is_plain_codec(codec: object = "utf-8", *_: object) -> bool:
    return str(codec).lower() in ("utf-8", "utf8", "ascii", "latin-1")


def _starts_with(machine: Machine, text: UnknownText, prefix: object) -> object:
    first = text.parts[0]
    if isinstance(first, str) and isinstance(prefix, str) and len(prefix) <= len(first):
        return first.startswith(prefix)
    return machine.derive("startswith", text, prefix)


def around_holes(
    machine: Machine, function: Callable[..., object], /, *args: object, **keywords: object
) -> object:
    """Apply a function to text with unknown parts, each taken as one character that is left alone.

    Only `replace` may have an unknown as a whole argument, the last.
    """
    holes: list[Unknown] = []
    known: list[object] = []

    def hidden(value: object) -> object:
        if not isinstance(value, Unknown):
            return value
        parts = value.parts if isinstance(value, UnknownText) else (value,)
        known.extend(parts)
        for part in parts:
            if isinstance(part, Unknown) and part not in holes:
                holes.append(part)
        return "".join(
            part if isinstance(part, str) else chr(_FIRST_HOLE + holes.index(part))
            for part in parts
        )

    def shown(value: object) -> object:
        if isinstance(value, list):
            return [shown(item) for item in value]
        if not isinstance(value, str):
            return value
        marks = marks_of([value, *known])
        pieces = re.split(f"([{chr(_FIRST_HOLE)}-{chr(_FIRST_HOLE + len(holes) - 1)}])", value)
        return joined(
            holes[ord(piece) - _FIRST_HOLE] if at % 2 else _text(mark(piece, marks))
            for at, piece in enumerate(pieces)
        )

    separator = bare(args[1]) if len(args) > 1 else None
    # An unknown part may well hold commas or spaces, but hardly the end of a statement.
    splits_holes = function.__name__ == "split" and separator != ";"
    if splits_holes or isinstance(separator, Unknown) or len(getattr(args[0], "parts", ())) > 999:
        return apply_pure(machine, function, args, keywords)
    result = apply_pure(machine, function, [hidden(arg) for arg in args], keywords)
    return shown(result) if holes else result


def _text(value: object) -> Piece:
    assert isinstance(value, str | Unknown)
    return value


def _join(machine: Machine, separator: Piece, values: object) -> object:
    found = machine.items(values)
    if isinstance(found, Unknown):
        return UnknownText((machine.derive("join", found, separator),))
    pieces = [unwrapped(piece) for item in found for piece in (separator, item)][1:]
    if not all(isinstance(piece, str | Unknown) for piece in pieces):
        machine.doubts += marks_of(pieces).assumptions
        raise machine.error("TypeError")
    return concatenate(machine, [_text(piece) for piece in pieces])


def _format(machine: Machine, template: Piece, /, *args: object, **keywords: object) -> object:
    splat = keywords.pop("**", None)
    if any(isinstance(arg, Splat) for arg in args):
        return UnknownText((machine.derive("format", *args),))
    names: dict[object, object] = dict(keywords.items())
    if splat is not None:
        names[splat] = None  # so that any other name is unknown
    return format_braces(machine, template, args, names)


def _format_map(machine: Machine, template: Piece, mapping: object) -> object:
    return format_braces(machine, template, (), mapping)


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
_TEXT_METHODS = {
    "join": Builtin(_join, is_method=True),
    "format": Builtin(_format, takes_unknowns=True, is_method=True),
    "format_map": Builtin(_format_map, is_method=True),
}
