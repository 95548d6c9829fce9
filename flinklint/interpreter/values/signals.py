"""The ways in which evaluation leaves a statement."""

from collections.abc import Generator
from enum import IntEnum
from typing import NamedTuple

from flinklint.interpreter.values.objects import Instance
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

# What native work costs, in the steps that `limits.EVALUATION_STEPS` counts.
ITEMS_PER_STEP = 8
BYTES_PER_STEP = 128
BYTES_MOVED_PER_STEP = 8192


class Jump(IntEnum):
    """Ordered by how far each jumps."""

    NEXT = 0
    CONTINUE = 1
    BREAK = 2
    OUTER_BREAK = 3  # from a loop's `else`
    RETURN = 4
    RAISE = 5  # only between paths; otherwise it travels as Raised


class Exit(NamedTuple):
    kind: Jump
    value: object = None


NEXT = Exit(Jump.NEXT)

Flow = Generator[object, object, Exit]
"""Statements being evaluated. It is suspended only by a `yield` in the script."""


class Raised(Exception):
    """An exception of the script's."""

    def __init__(self, exception: Instance) -> None:
        self.exception = exception

    def is_a(self, name: str) -> bool:
        return any(cls.name == name for cls in self.exception.cls.mro)


class Indefinite(Exception):
    """Ends an iteration whose remaining items are unknown."""

    def __init__(self, rest: Unknown) -> None:
        self.rest = rest


class LimitReached(Exception):
    """Ends the run. Its message is a clause that names the limit."""

    origin: Origin | None = None


def finish(flow: Flow) -> Exit:
    """Evaluate statements that are not part of a generator."""
    try:
        while True:
            next(flow)
    except StopIteration as stop:
        result: Exit = stop.value
        return result


def done(value: object = None) -> Flow:
    """A flow that has already reached its value."""
    yield from ()
    return Exit(Jump.NEXT, value)
