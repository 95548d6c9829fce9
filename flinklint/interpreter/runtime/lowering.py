"""Strips the script's values down to plain Python, for native functions and for models."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.host import Model, ScriptObject
from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime.exceptions import translated
from flinklint.interpreter.values.marks import Marked, Marks, bare, combined, mark_all
from flinklint.interpreter.values.objects import Builtin, Instance, unwrapped
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_SCALARS = frozenset({str, int, float, bool, type(None), bytes})
NATIVE_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError)


class Lowering:
    """Copies values without their marks, and notes what it met on the way."""

    def __init__(self, m: Machine) -> None:
        self.m = m
        self.marked: list[tuple[object, Marks]] = []
        self.unknowns: list[Unknown] = []
        self.has_objects = False

    def lower(self, value: object) -> object:
        if type(value) in _SCALARS:
            return value
        if isinstance(value, Marked):
            plain = bare(value)
            self.marked.append((plain, value.marks))
            return plain
        if self.m.uncertain and (resolved := self.m.resolve(value)) is not value:
            return self.lower(resolved)
        if isinstance(value, list | tuple | set | frozenset | dict):
            return self._lower_items(value)
        if isinstance(value, Unknown):
            self.unknowns.append(value)
        elif unwrapped(value) is not value:
            return self.lower(unwrapped(value))
        elif isinstance(value, ScriptObject | Model):
            self.has_objects = True
            if isinstance(value, Instance) and value.model is not None:
                return value.model
        return value

    def _lower_items(
        self,
        value: list[object]
        | tuple[object, ...]
        | set[object]
        | frozenset[object]
        | dict[object, object],
    ) -> object:
        self.m.tick(1 + (len(value) >> 3))
        if isinstance(value, dict):
            return {self._lower_key(key): self.lower(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.lower(item) for item in value]
        if isinstance(value, set | frozenset):
            return type(value)(map(self._lower_key, value))
        return tuple(map(self.lower, value)) if type(value) is tuple else value  # a host's own

    def _lower_key(self, key: object) -> object:
        plain = self.lower(key)
        try:
            hash(plain)
        except TypeError:  # an unknown or an instance that turned out to be a list
            return key
        return plain


def apply_pure(
    m: Machine,
    function: Callable[..., object],
    args: Sequence[object],
    keywords: Mapping[str, object] = {},
) -> object:
    """Call a native function that has no effects, if its arguments are all known data."""
    lowering = Lowering(m)
    plain = [lowering.lower(arg) for arg in args]
    plain_keywords = {name: lowering.lower(arg) for name, arg in keywords.items()}
    if lowering.unknowns:
        result = spread(m, lowering.unknowns, lambda: apply_pure(m, function, args, keywords))
        if result is not WHOLE:
            return result
        name = getattr(function, "__name__", "call")
        return m.derive(name, *lowering.unknowns, *plain, *plain_keywords.values())
    if lowering.has_objects:
        return m.unknown()
    marks = combined([marks for _, marks in lowering.marked])
    m.tick(sum(map(size_of, plain)) >> 7)
    try:
        result = function(*plain, **plain_keywords)
    except NATIVE_FAULTS as fault:
        m.doubts += marks.assumptions
        raise translated(m, fault) from None
    return mark_all(result, marks) if affordable(m, size_of(result)) else too_large(m)


def pure(function: Callable[..., object], name: str = "") -> Builtin:
    """Offer a native function to the script. Its work must be bounded by its input's size."""

    def apply(m: Machine, /, *args: object, **keywords: object) -> object:
        return apply_pure(m, function, args, keywords)

    return Builtin(apply, name or function.__name__, stores=True)


def size_of(value: object) -> int:
    """Roughly the bytes that a value takes, not counting its items."""
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, list | tuple | dict | set | frozenset):
        return 8 * len(value)
    return value.bit_length() if isinstance(value, int) else 0


def affordable(m: Machine, size: int) -> bool:
    """Charge for a new value, so that the limit on steps also bounds memory."""
    if size > limits.VALUE_SIZE:
        return False
    m.tick(size >> 7)
    return True


def too_large(m: Machine) -> Unknown:
    return m.unknown(f"`{m.source.snippet(m.node)}`, which is too large to work out")
