"""The builtins that iterate, and `itertools`."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.containers import ordered
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.lowering import apply_pure, size_of, too_large
from flinklint.interpreter.runtime.operators import binary
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.runtime.truth import equal, every, some
from flinklint.interpreter.values.marks import marks_of, resting_on, unmarked
from flinklint.interpreter.values.objects import Builtin, NativeType, builtins_of
from flinklint.interpreter.values.signals import BYTES_PER_STEP, Indefinite
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Items = Iterator[object]


def _lazy(function: Callable[..., Items]) -> Builtin:
    def start(machine: Machine, /, *args: object, **keywords: object) -> object:
        return Cursor(machine, function(machine, *args, **keywords))

    return Builtin(start, function.__name__.strip("_"))


def _all_lazy(*functions: Callable[..., Items]) -> dict[str, Builtin]:
    return {each.name: each for each in map(_lazy, functions)}


def _known(value: object) -> Any:
    """An argument that decides which items follow."""
    if isinstance(value, Unknown):
        raise Indefinite(value)
    return unmarked(value)


def _holds(machine: Machine, value: object, *rest: object) -> bool:
    answer = machine.truth(value)
    if isinstance(answer, Unknown):
        raise Indefinite(Derived("items", (answer, *rest)))
    return answer


def _enumerate(machine: Machine, iterable: object, start: object = 0) -> Items:
    return _zip(machine, Cursor(machine, _count(machine, start)), iterable)


def _zip(machine: Machine, *iterables: object, strict: object = False) -> Items:
    try:
        yield from zip(*map(machine.iterate, iterables), strict=False)
    except Indefinite as end:
        raise Indefinite(Derived("items", (end.rest, *iterables))) from None


def _map(machine: Machine, function: object, *iterables: object) -> Items:
    return _starmap(machine, function, Cursor(machine, _zip(machine, *iterables)))


def _starmap(machine: Machine, function: object, iterable: object) -> Items:
    try:
        for args in machine.iterate(iterable):
            yield machine.call(function, list(machine.iterate(args)), {})
    except Indefinite as end:
        raise Indefinite(Derived("items", (end.rest, function))) from None


def _filter(machine: Machine, function: object, iterable: object) -> Items:
    for item in machine.iterate(iterable):
        if _holds(
            machine,
            item if unmarked(function) is None else machine.call(function, [item], {}),
            iterable,
        ):
            yield item


def _reversed(machine: Machine, sequence: object) -> Items:
    found: list[object] = _known(machine.items(sequence))
    return reversed(found)


def _iter(machine: Machine, iterable: object) -> object:
    return iterable if isinstance(iterable, Cursor) else Cursor(machine, machine.iterate(iterable))


def _next(machine: Machine, iterator: object, default: object = ABSENT) -> object:
    if isinstance(iterator, Unknown):
        return Derived("item", (iterator, default))
    cursor = (
        iterator if isinstance(iterator, Cursor) else Cursor(machine, machine.iterate(iterator))
    )
    return cursor.on_next(machine, default)


def _sum(machine: Machine, iterable: object, start: object = 0) -> object:
    for item in machine.iterate(iterable):
        start = binary(machine, ast.Add, start, item)
    return start


def _quantifier(combine: Callable[..., object], name: str) -> Builtin:
    def decide(machine: Machine, iterable: object) -> object:
        found = _known(machine.items(iterable))
        machine.deciding_defaults += marks_of(found).assumptions
        return resting_on(combine(machine, map(machine.truth, found)), *found)

    return Builtin(decide, name)


def _extreme(name: str) -> Builtin:
    def pick(
        machine: Machine, /, *args: object, key: object = None, default: object = ABSENT
    ) -> object:
        found = _known(machine.items(args[0] if len(args) == 1 else args))
        if not found and default is ABSENT:
            raise machine.error("ValueError", f"{name}() is given nothing")
        first = (
            get_item(machine, ordered(machine, found, key, name == "max"), 0) if found else default
        )
        return resting_on(first, *found)

    return Builtin(pick, name)


def _round(machine: Machine, number: object, ndigits: object = None) -> object:
    is_small = not isinstance(ndigits, int) or abs(ndigits) < 100
    return apply_pure(machine, round, [number, ndigits]) if is_small else too_large(machine)


def _count(machine: Machine, start: object = 0, step: object = 1) -> Items:
    while True:
        yield start
        start = binary(machine, ast.Add, start, step)


def _chain(machine: Machine, *iterables: object) -> Items:
    return _from_iterable(machine, iterables)


def _from_iterable(machine: Machine, iterables: object) -> Items:
    try:
        for iterable in machine.iterate(iterables):
            yield from machine.iterate(iterable)
    except Indefinite as end:
        raise Indefinite(Derived("items", (end.rest, iterables))) from None


def _accumulate(machine: Machine, iterable: object, func: object = None) -> Items:
    def combine(total: object, item: object) -> object:
        if func is None:
            return binary(machine, ast.Add, total, item)
        return machine.call(func, [total, item], {})

    return itertools.accumulate(machine.iterate(iterable), combine)


def _groupby(machine: Machine, iterable: object, key: object = None) -> Items:
    groups: list[tuple[object, list[object]]] = []
    for item in _known(machine.items(iterable)):
        label = item if key is None else machine.call(key, [item], {})
        if not (groups and _holds(machine, equal(machine, groups[-1][0], label), iterable)):
            groups.append((label, []))
        groups[-1][1].append(item)
    yield from ((label, Cursor(machine, iter(members))) for label, members in groups)


def _native(name: str, iterables: int | None) -> Builtin:
    """A function of itertools whose first arguments are iterables, and that calls nothing."""

    def generate(machine: Machine, /, *args: object, **keywords: object) -> Items:
        first = args[:iterables]
        sizes = [_known(arg) for arg in (*args[len(first) :], keywords.get("repeat", 1))]
        if any(isinstance(size, int) and size > 10_000 for size in sizes):
            raise Indefinite(too_large(machine))
        try:
            sources = map(machine.iterate, first)
            for item in getattr(itertools, name)(*sources, *sizes[:-1], **keywords):
                machine.tick(size_of(item) // BYTES_PER_STEP)
                yield item
        except Indefinite as end:
            raise Indefinite(Derived("items", (end.rest, *args))) from None

    generate.__name__ = name
    return _lazy(generate)


def _repeat(machine: Machine, item: object, times: object = None) -> Items:
    return itertools.repeat(item) if times is None else itertools.repeat(item, _known(times))


_CHAIN = _lazy(_chain)
MODULES = {
    "builtins": {
        **_all_lazy(_enumerate, _zip, _map, _filter, _reversed),
        **builtins_of(_iter, _next, _sum, _round),
        "all": _quantifier(every, "all"),
        "any": _quantifier(some, "any"),
        "min": _extreme("min"),
        "max": _extreme("max"),
        "pow": Builtin(lambda machine, base, exp: binary(machine, ast.Pow, base, exp), "pow"),
    },
    "itertools": {
        **_all_lazy(_accumulate, _count, _groupby, _starmap, _repeat),
        **{name: _native(name, None) for name in ("product", "zip_longest")},
        **{
            name: _native(name, 1)
            for name in ("islice", "cycle", "pairwise", "combinations", "permutations")
        },
        "chain": NativeType("chain", Cursor, _CHAIN.function, from_iterable=_lazy(_from_iterable)),
    },
}
