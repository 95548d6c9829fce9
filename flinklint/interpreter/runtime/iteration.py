"""The items of a value, and iterators."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from enum import EnumMeta
from itertools import count
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, Model
from flinklint.interpreter.runtime.lowering import affordable, too_large
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.values.marks import assumptions_of, unmarked
from flinklint.interpreter.values.objects import (
    Class,
    Instance,
    LibraryObject,
    Namespace,
    unwrapped,
)
from flinklint.interpreter.values.signals import Indefinite, Raised
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LONGEST_RANGE = 100_000  # a longer one is data, never a list of operators


class Cursor(LibraryObject):
    """An iterator. It keeps its items, so that each side of a condition gets the same ones."""

    def __init__(self, machine: Machine, source: Iterator[object]) -> None:
        self.source = source
        self.seen: list[object] = []
        self.rest: Unknown | None = None
        self.state = Namespace(position=0)
        self.born = machine.decisions.count
        self.running = False

    def on_iter(self, machine: Machine) -> object:
        return self

    def on_next(self, machine: Machine, default: object = ABSENT) -> object:
        try:
            item = advance(machine, self)
        except Indefinite as end:
            return Derived("item", (end.rest, default))
        if item is ABSENT and default is ABSENT:
            raise machine.error("StopIteration")
        return default if item is ABSENT else item

    def contents(self) -> list[object]:
        return self.seen


def advance(machine: Machine, cursor: Cursor) -> object:
    """The next item, or ABSENT at the end."""
    position = machine.resolve(cursor.state["position"])
    if isinstance(position, Unknown):
        raise Indefinite(Derived("rest", (position, cursor.seen)))
    assert isinstance(position, int)
    if position == len(cursor.seen) and not _pull(machine, cursor):
        return ABSENT
    machine.journal.note(cursor.state)
    cursor.state["position"] = position + 1
    return cursor.seen[position]


def _pull(machine: Machine, cursor: Cursor) -> bool:
    if cursor.rest is not None:
        raise Indefinite(cursor.rest)
    if cursor.running:
        raise machine.error("ValueError", "the generator is already running")
    cursor.running = True
    try:
        with (
            machine.journal.permanent()
            if machine.decisions.open_since(cursor.born)
            else nullcontext()
        ):
            item = next(cursor.source, ABSENT)
    except Indefinite as end:
        cursor.rest = end.rest
        raise
    finally:
        cursor.running = False
    if item is not ABSENT:
        cursor.seen.append(item)
    return item is not ABSENT


def iterate(machine: Machine, value: object) -> Iterator[object]:
    """Yields the items that are known, then raises Indefinite if there may be more."""
    for item in _source(machine, machine.resolve(value)):
        machine.tick()
        yield item


def items(machine: Machine, value: object) -> list[object] | Unknown:
    """A new list of all items, or an unknown if any may be missing."""
    value = machine.resolve(value)
    if isinstance(value, range) and len(value[: _LONGEST_RANGE + 1]) > _LONGEST_RANGE:
        return too_large(machine)
    if isinstance(value, list | tuple | range | dict):
        return list(value) if affordable(machine, 8 * len(value)) else too_large(machine)
    found: list[object] = []
    try:
        for item in iterate(machine, value):
            found.append(item)
    except Indefinite as end:
        return Derived("items", (end.rest, found)) if found else end.rest
    return found


def _source(machine: Machine, value: object) -> Iterator[object]:
    if isinstance(value, Unknown):
        raise Indefinite(value)
    if isinstance(value, Cursor):
        return _until_absent(machine, value)
    if isinstance(value, (*OVERLOADING, Class)):
        iterator = machine.call_special(value, "__iter__")
        if isinstance(iterator, Instance):
            return _by_next(machine, iterator)
        if iterator is not ABSENT:
            if isinstance(iterator, Iterator):
                return iterator
            return _source(machine, machine.resolve(iterator))
        if unwrapped(value) is value or isinstance(value, Model):
            raise Indefinite(Derived("items", (machine.unknown(), value)))
    value = machine.resolve(unwrapped(value))
    if isinstance(value, list):
        return _live(machine, value)
    if isinstance(value, set | frozenset):
        return _in_some_order(machine, value)
    if isinstance(value, tuple | dict | EnumMeta):
        return iter(list(value))
    if isinstance(value, str | bytes | range):
        return iter(value)
    machine.deciding_defaults += assumptions_of(value)
    raise machine.error("TypeError", f"`{type(unmarked(value)).__name__}` is not iterable")


def _until_absent(machine: Machine, cursor: Cursor) -> Iterator[object]:
    while (item := advance(machine, cursor)) is not ABSENT:
        yield item


def _live(machine: Machine, values: list[object]) -> Iterator[object]:
    """A list may grow while it is read, or stop being known."""
    for index in count():
        current = machine.resolve(values) if machine.uncertain else values
        if isinstance(current, Unknown):
            raise Indefinite(current)
        assert isinstance(current, list)
        if index >= len(current):
            return
        yield current[index]


def _in_some_order(machine: Machine, values: set[object] | frozenset[object]) -> Iterator[object]:
    """Python's own order changes from run to run, and ours must not."""
    if all(isinstance(value, int) for value in values):
        return iter(list(values))
    return iter(sorted(values, key=_rank))


def _rank(value: object) -> str:
    value = unwrapped(value)
    if isinstance(value, Instance):
        return str(value.names.get("name"))
    return repr(value) if isinstance(value, str | int | float | tuple | Unknown) else ""


def _by_next(machine: Machine, iterator: Instance) -> Iterator[object]:
    while True:
        splits = machine.decisions.count
        try:
            item = machine.call_special(iterator, "__next__")
        except Raised as raised:
            if raised.is_a("StopIteration"):
                return
            raise
        if item is ABSENT or machine.decisions.count != splits:
            raise Indefinite(Derived("items", (machine.unknown(), iterator)))
        yield item
