"""Strips the script's values down to plain Python, for native functions and for models."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.host import Model, ScriptObject
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.exceptions import translated
from flinklint.interpreter.values.marks import Marked, Marks, combined, mark_all, marks_of, unmarked
from flinklint.interpreter.values.objects import Builtin, Instance, unwrapped
from flinklint.interpreter.values.signals import BYTES_PER_STEP, ITEMS_PER_STEP
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_SCALARS = frozenset({str, int, float, bool, type(None), bytes})
NATIVE_FAULTS = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError)


class Lowering:
    """Copies values without their marks, and notes what it met on the way."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.marked: list[tuple[object, Marks]] = []
        self.unknowns: list[Unknown] = []
        self.has_objects = False

    def lower(self, value: object) -> object:
        if type(value) in _SCALARS:
            return value
        if isinstance(value, Marked):
            plain = unmarked(value)
            self.marked.append((plain, value.marks))
            return plain
        if self.machine.uncertain and (resolved := self.machine.resolve(value)) is not value:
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

    def _lower_items(self, value: Collection[object]) -> object:
        self.machine.tick(1 + len(value) // ITEMS_PER_STEP)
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
    machine: Machine,
    function: Callable[..., object],
    args: Sequence[object],
    keywords: Mapping[str, object] = {},
) -> object:
    """Call a native function that has no effects, if its arguments are all known data."""
    lowering = Lowering(machine)
    plain = [lowering.lower(arg) for arg in args]
    plain_keywords = {name: lowering.lower(arg) for name, arg in keywords.items()}
    if lowering.unknowns:
        result = spread(
            machine, lowering.unknowns, lambda: apply_pure(machine, function, args, keywords)
        )
        if result is not NOT_SPREAD:
            return result
        name = getattr(function, "__name__", "call")
        return machine.derive(name, *lowering.unknowns, *plain, *plain_keywords.values())
    if lowering.has_objects:
        return machine.unknown()
    marks = combined([marks for _, marks in lowering.marked])
    machine.tick(sum(map(size_of, plain)) // BYTES_PER_STEP)
    try:
        result = function(*plain, **plain_keywords)
    except NATIVE_FAULTS as fault:
        machine.deciding_defaults += marks.assumptions
        raise translated(machine, fault) from None
    if not affordable(machine, size_of(result)):
        return too_large(machine)
    return machine.assuming(mark_all(result, marks), marks.assumptions)


def pure(function: Callable[..., object], name: str = "") -> Builtin:
    """Offer a native function to the script. Its work must be bounded by its input's size."""

    def apply(machine: Machine, /, *args: object, **keywords: object) -> object:
        return apply_pure(machine, function, args, keywords)

    return Builtin(apply, name or function.__name__, takes_unknowns=True)


def size_of(value: object) -> int:
    """Roughly the bytes that a value takes, not counting its items."""
    if isinstance(value, str | bytes):
        return len(value)
    if isinstance(value, list | tuple | dict | set | frozenset):
        return 8 * len(value)
    return value.bit_length() if isinstance(value, int) else 0


def affordable(machine: Machine, size: int) -> bool:
    """Charge for a new value, so that the limit on steps also bounds memory."""
    if size > limits.VALUE_SIZE:
        return False
    machine.tick(size // BYTES_PER_STEP)
    return True


def too_large(machine: Machine) -> Unknown:
    return machine.unknown(
        f"`{machine.source.snippet(machine.node)}`, which is too large to work out"
    )


def run_native(machine: Machine, function: Callable[..., object], *args: object) -> object:
    """A native operation that does not look into items. What it raises, the script may catch."""
    try:
        return function(*args)
    except NATIVE_FAULTS as fault:
        machine.deciding_defaults += marks_of(args).assumptions
        raise translated(machine, fault) from None
