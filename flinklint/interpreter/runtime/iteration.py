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
from flinklint.interpreter.values.marks import assumptions_of, bare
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

    def __init__(self, m: Machine, source: Iterator[object]) -> None:
        self.source = source
        self.seen: list[object] = []
        self.rest: Unknown | None = None
        self.state = Namespace(position=0)
        self.born = m.decisions.count
        self.running = False

    def on_iter(self, m: Machine) -> object:
        return self

    def on_next(self, m: Machine, default: object = ABSENT) -> object:
        try:
            item = advance(m, self)
        except Indefinite as end:
            return Derived("item", (end.rest, default))
        if item is ABSENT and default is ABSENT:
            raise m.error("StopIteration")
        return default if item is ABSENT else item

    def contents(self) -> list[object]:
        return self.seen


def advance(m: Machine, cursor: Cursor) -> object:
    """The next item, or ABSENT at the end."""
    position = m.resolve(cursor.state["position"])
    if isinstance(position, Unknown):
        raise Indefinite(Derived("rest", (position, cursor.seen)))
    assert isinstance(position, int)
    if position == len(cursor.seen) and not _pull(m, cursor):
        return ABSENT
    m.journal.note(cursor.state)
    cursor.state["position"] = position + 1
    return cursor.seen[position]


def _pull(m: Machine, cursor: Cursor) -> bool:
    if cursor.rest is not None:
        raise Indefinite(cursor.rest)
    if cursor.running:
        raise m.error("ValueError", "the generator is already running")
    cursor.running = True
    try:
        with m.journal.permanent() if m.decisions.open_since(cursor.born) else nullcontext():
            item = next(cursor.source, ABSENT)
    except Indefinite as end:
        cursor.rest = end.rest
        raise
    finally:
        cursor.running = False
    if item is not ABSENT:
        cursor.seen.append(item)
    return item is not ABSENT


def iterate(m: Machine, value: object) -> Iterator[object]:
    """Yields the items that are known, then raises Indefinite if there may be more."""
    for item in _source(m, m.resolve(value)):
        m.tick()
        yield item


def items(m: Machine, value: object) -> list[object] | Unknown:
    """A new list of all items, or an unknown if any may be missing."""
    value = m.resolve(value)
    if isinstance(value, range) and len(value[: _LONGEST_RANGE + 1]) > _LONGEST_RANGE:
        return too_large(m)
    if isinstance(value, list | tuple | range | dict):
        return list(value) if affordable(m, 8 * len(value)) else too_large(m)
    found: list[object] = []
    try:
        for item in iterate(m, value):
            found.append(item)
    except Indefinite as end:
        return Derived("items", (end.rest, found)) if found else end.rest
    return found


def _source(m: Machine, value: object) -> Iterator[object]:
    if isinstance(value, Unknown):
        raise Indefinite(value)
    if isinstance(value, Cursor):
        return _until_absent(m, value)
    if isinstance(value, (*OVERLOADING, Class)):
        iterator = m.special(value, "__iter__")
        if isinstance(iterator, Instance):
            return _by_next(m, iterator)
        if iterator is not ABSENT:
            return iterator if isinstance(iterator, Iterator) else _source(m, m.resolve(iterator))
        if unwrapped(value) is value or isinstance(value, Model):
            raise Indefinite(Derived("items", (m.unknown(), value)))
    value = m.resolve(unwrapped(value))
    if isinstance(value, list):
        return _live(m, value)
    if isinstance(value, set | frozenset):
        return _in_some_order(m, value)
    if isinstance(value, tuple | dict | EnumMeta):
        return iter(list(value))
    if isinstance(value, str | bytes | range):
        return iter(value)
    m.doubts += assumptions_of(value)
    raise m.error("TypeError", f"`{type(bare(value)).__name__}` is not iterable")


def _until_absent(m: Machine, cursor: Cursor) -> Iterator[object]:
    while (item := advance(m, cursor)) is not ABSENT:
        yield item


def _live(m: Machine, values: list[object]) -> Iterator[object]:
    """A list may grow while it is read, or stop being known."""
    for index in count():
        current = m.resolve(values) if m.uncertain else values
        if isinstance(current, Unknown):
            raise Indefinite(current)
        assert isinstance(current, list)
        if index >= len(current):
            return
        yield current[index]


def _in_some_order(m: Machine, values: set[object] | frozenset[object]) -> Iterator[object]:
    """Python's own order changes from run to run, and ours must not."""
    if all(isinstance(value, int) for value in values):
        return iter(list(values))
    return iter(sorted(values, key=_rank))


def _rank(value: object) -> str:
    value = unwrapped(value)
    if isinstance(value, Instance):
        return str(value.names.get("name"))
    return repr(value) if isinstance(value, str | int | float | tuple | Unknown) else ""


def _by_next(m: Machine, iterator: Instance) -> Iterator[object]:
    while True:
        splits = m.decisions.count
        try:
            item = m.special(iterator, "__next__")
        except Raised as raised:
            if raised.is_a("StopIteration"):
                return
            raise
        if item is ABSENT or m.decisions.count != splits:
            raise Indefinite(Derived("items", (m.unknown(), iterator)))
        yield item
