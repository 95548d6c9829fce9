"""`re`, for matches that certainly end soon. Any other gives an unknown."""

from __future__ import annotations

import re
import warnings
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.formatting import Piece, concatenate
from flinklint.interpreter.runtime.lowering import affordable, apply_pure, pure, too_large
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.values.marks import Marks, mark_all, marks_of, unmarked
from flinklint.interpreter.values.objects import Builtin, LibraryObject
from flinklint.interpreter.values.signals import Indefinite
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_MOST_WORK = 20_000_000
_WORK_PER_STEP = 1000
_FUNCTIONS = ("match", "fullmatch", "search", "findall", "split")


class Match(LibraryObject):
    def __init__(self, match: re.Match[str], marks: Marks) -> None:
        self.match = match
        self.marks = marks

    def attribute(self, machine: Machine, name: str) -> object:
        if name not in ("group", "groups", "groupdict", "start", "end", "span", "__getitem__"):
            return ABSENT
        method = getattr(self.match, name)
        return Builtin(
            lambda machine, *args: mark_all(apply_pure(machine, method, args), self.marks), name
        )


class Pattern(LibraryObject):
    def __init__(self, pattern: object, flags: object = 0) -> None:
        self.pattern = pattern
        self.flags = flags

    def attribute(self, machine: Machine, name: str) -> object:
        if name in _FUNCTIONS:
            return Builtin(lambda machine, text: self._apply(machine, name, text), name)
        return super().attribute(machine, name)

    def _apply(self, machine: Machine, name: str, text: object) -> object:
        if isinstance(text, Unknown):
            return machine.derive(name, text, self.pattern, self.flags)
        result = getattr(self._compiled(machine, text), name)(unmarked(text))
        marks = marks_of([text])
        return Match(result, marks) if isinstance(result, re.Match) else mark_all(result, marks)

    def sub(self, machine: Machine, repl: object, string: str, count: int = 0) -> object:
        pieces: list[Piece] = []
        end = 0
        for match in islice(self._compiled(machine, string).finditer(string), count or None):
            machine.tick()
            if isinstance(repl, str):
                new = _expanded(machine, match, repl)
            else:
                new = machine.text(machine.call(repl, [Match(match, marks_of([string]))], {}))
            pieces += [machine.text(get_item(machine, string, slice(end, match.start()))), new]
            end = match.end()
        return concatenate(
            machine, [*pieces, machine.text(get_item(machine, string, slice(end, None)))]
        )

    def _compiled(self, machine: Machine, text: object) -> re.Pattern[str]:
        for value in (self.pattern, self.flags, text):
            if isinstance(value, Unknown):
                raise Indefinite(value)
        assert (
            isinstance(self.pattern, str) and isinstance(text, str) and isinstance(self.flags, int)
        )
        flags = self.flags & (re.I | re.M | re.S | re.X | re.A)
        try:
            with warnings.catch_warnings(action="ignore"):
                parsed = import_module("re._parser").parse(self.pattern[:1000], flags)
                work = (len(text) + 1) * _ways(parsed, len(text) + 1)
                if work > _MOST_WORK or len(self.pattern) > 1000:
                    raise Indefinite(machine.unknown("a regular expression that may take too long"))
                machine.tick(int(work) // _WORK_PER_STEP)
                return re.compile(str(self.pattern), flags)
        except re.error:
            raise machine.error("ValueError", "the regular expression is not valid") from None


def _expanded(machine: Machine, match: re.Match[str], template: str) -> Piece:
    if not affordable(machine, len(template) * (1 + len(match[0]))):
        return too_large(machine)
    try:
        return match.expand(template)
    except re.error:
        raise machine.error("ValueError", "the replacement is not valid") from None


def _ways(parsed: Any, length: int) -> float:
    """An upper bound on the ways in which a pattern can be tried at one position."""
    ways = 1.0
    for operation, argument in parsed:
        if "REPEAT" in operation.name:
            _, most, inner = argument
            each = _ways(inner, length)
            ways *= each + 1 if most == 1 else min(most, length) + 1 if each == 1 else float("inf")
        elif operation.name == "BRANCH":
            ways *= sum(_ways(option, length) for option in argument[1])
        elif operation.name in ("SUBPATTERN", "ASSERT", "ASSERT_NOT"):
            ways *= _ways(argument[-1], length)
        elif "GROUP" in operation.name:
            return float("inf")
    return ways


def _function(name: str) -> Builtin:
    def apply(machine: Machine, pattern: object, string: object, flags: object = 0) -> object:
        assert name != "split" or flags == 0  # the third argument of `split` is a count
        return Pattern(pattern, flags)._apply(machine, name, string)

    return Builtin(apply, name)


def _sub(
    machine: Machine, pattern: object, repl: object, string: str, count: int = 0, flags: object = 0
) -> object:
    return Pattern(pattern, flags).sub(machine, repl, string, count)


_FLAGS = ("I", "IGNORECASE", "M", "MULTILINE", "S", "DOTALL", "X", "VERBOSE", "A", "ASCII")
MODULES = {
    "re": {
        **{name: _function(name) for name in _FUNCTIONS},
        **{name: int(getattr(re, name)) for name in _FLAGS},
        "sub": Builtin(_sub),
        "compile": Builtin(lambda machine, pattern, flags=0: Pattern(pattern, flags), "compile"),
        "escape": pure(re.escape),
    }
}
