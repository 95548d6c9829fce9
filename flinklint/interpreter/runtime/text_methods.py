"""The methods of strings, bytes and numbers, also where part of a string is unknown."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from flinklint.interpreter.runtime.formatting import Piece, concatenate, format_braces
from flinklint.interpreter.runtime.lowering import affordable, apply_pure, size_of, too_large
from flinklint.interpreter.values.marks import mark_text, marks_of, unmarked
from flinklint.interpreter.values.objects import Builtin, unwrapped
from flinklint.interpreter.values.unknowns import Splat, joined, parts_of
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_PADDING = ("center", "ljust", "rjust", "zfill")
_KEEP_HOLES = ("strip", "lstrip", "rstrip", "replace", "removeprefix", "removesuffix")
PURE_METHODS = frozenset(
    """capitalize casefold count endswith find index isalnum isalpha isascii isdecimal isdigit
    isidentifier islower isnumeric isspace istitle isupper lower partition rfind rindex rpartition
    rsplit split splitlines startswith swapcase title upper encode decode hex bit_length
    is_integer translate""".split()  # noqa: SIM905
).union(_PADDING, _KEEP_HOLES)
_MOST_PARTS = 1000
_FIRST_HOLE = 0xF0000  # a private-use plane


@cache
def pure_method(name: str) -> Builtin:
    def call_natively(receiver: object, /, *args: object, **keywords: object) -> object:
        return getattr(receiver, name)(*args, **keywords)

    def method(machine: Machine, receiver: object, /, *args: object, **keywords: object) -> object:
        if not affordable(machine, _growth(name, receiver, args)):
            return too_large(machine)
        if name in ("encode", "decode") and not _is_plain_codec(*args, *keywords.values()):
            return machine.unknown()
        if isinstance(receiver, UnknownText) and name == "startswith":
            return _starts_with(machine, receiver, *args)
        if name in _KEEP_HOLES or name in ("split", "splitlines"):
            return around_holes(machine, call_natively, receiver, *args, **keywords)
        return apply_pure(machine, call_natively, [receiver, *args], keywords)

    call_natively.__name__ = name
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
    separator = unmarked(args[1]) if len(args) > 1 else None
    # An unknown part may well hold commas or spaces, but hardly the end of a statement.
    splits_holes = function.__name__ == "split" and separator != ";"
    if splits_holes or isinstance(separator, Unknown) or len(parts_of(args[0])) > _MOST_PARTS:
        return apply_pure(machine, function, args, keywords)
    holes = _Holes()
    result = apply_pure(machine, function, [holes.hide(arg) for arg in args], keywords)
    return holes.restore(result) if holes.unknowns else result


class _Holes:
    """Stands a private-use character in for each unknown part of some texts."""

    def __init__(self) -> None:
        self.unknowns: list[Unknown] = []
        self.parts: list[object] = []

    def hide(self, value: object) -> object:
        if not isinstance(value, Unknown):
            return value
        parts = parts_of(value)
        self.parts += parts
        return "".join(part if isinstance(part, str) else self._character(part) for part in parts)

    def restore(self, value: object) -> object:
        if isinstance(value, list):
            return [self.restore(item) for item in value]
        if not isinstance(value, str):
            return value
        marks = marks_of([value, *self.parts])
        pieces = re.split(f"([{chr(_FIRST_HOLE)}-{self._character(self.unknowns[-1])}])", value)
        return joined(
            self.unknowns[ord(piece) - _FIRST_HOLE] if at % 2 else mark_text(piece, marks)
            for at, piece in enumerate(pieces)
        )

    def _character(self, unknown: Unknown) -> str:
        if unknown not in self.unknowns:
            self.unknowns.append(unknown)
        return chr(_FIRST_HOLE + self.unknowns.index(unknown))


def _join(machine: Machine, separator: Piece, values: object) -> object:
    found = machine.items(values)
    if isinstance(found, Unknown):
        return UnknownText((machine.derive("join", found, separator),))
    pieces = [unwrapped(piece) for item in found for piece in (separator, item)][1:]
    texts = [piece for piece in pieces if isinstance(piece, Piece)]
    if len(texts) < len(pieces):
        machine.deciding_defaults += marks_of(pieces).assumptions
        raise machine.error("TypeError")
    return concatenate(machine, texts)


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


TEXT_METHODS = {
    "join": Builtin(_join, is_method=True),
    "format": Builtin(_format, takes_unknowns=True, is_method=True),
    "format_map": Builtin(_format_map, is_method=True),
}
