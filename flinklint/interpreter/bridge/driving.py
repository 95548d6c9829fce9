"""The interpreter as a model sees it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.inspection import facts_of
from flinklint.interpreter.host import FunctionFacts
from flinklint.interpreter.runtime.classes import class_names
from flinklint.interpreter.runtime.lowering import Lowering
from flinklint.interpreter.values.marks import marks_of
from flinklint.interpreter.values.unknowns import parts_of
from flinklint.provenance.origin import Origin
from flinklint.provenance.place import Place
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class MachineDriver:
    """Implements `host.Driver`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def origin(self, *values: object) -> Origin:
        machine = self._machine
        if not values:
            return machine.origin()
        scalars = list(_scalars(values))
        assumptions = [
            assumption
            for given, marks in machine.argument_marks
            if marks.assumptions and any(given is each for each in scalars)
            for assumption in marks.assumptions
        ]
        return machine.origin([*assumptions, *marks_of(scalars).assumptions])

    def touch(self) -> None:
        self._machine.touch()

    def charge(self, steps: int) -> None:
        self._machine.tick(steps)

    def call(self, function: object, *args: object, **kwargs: object) -> object:
        result = self._machine.call(self._own(function), [self._own(arg) for arg in args], kwargs)
        return Lowering(self._machine).lower(result)

    def attribute(self, value: object, name: str) -> object:
        return Lowering(self._machine).lower(self._machine.find_attribute(self._own(value), name))

    def class_names(self, value: object) -> tuple[str, ...]:
        return class_names(self._own(value))

    def facts(self, function: object, method: str = "__call__") -> FunctionFacts:
        return facts_of(self._own(function), method)

    def place_in(self, text: str | Unknown, offset: int, width: int = 1) -> Place | None:
        from flinklint.interpreter.bridge.tracing import trace

        traced = self._machine.traced.get(id(text))
        marks = traced[1] if traced else marks_of(_scalars([text]))
        return trace(str(text), offset, width, marks.anchors)

    def _own(self, value: object) -> object:
        return self._machine.subclassed.get(id(value), value)


def _scalars(values: Iterable[object]) -> Iterator[object]:
    for value in values:
        if isinstance(value, dict):
            yield from _scalars(value.values())
        elif isinstance(value, list | tuple):
            yield from _scalars(value)
        else:
            yield from parts_of(value)
