"""`functools`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.unknown_calls import call_unknown
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.library.annotations import evaluate_in
from flinklint.interpreter.runtime.builtin_names import descriptor
from flinklint.interpreter.runtime.classes import is_instance, is_subclass
from flinklint.interpreter.runtime.subscripts import as_key
from flinklint.interpreter.values.objects import (
    Builtin,
    Function,
    Keywords,
    LibraryObject,
    NativeType,
    builtins_of,
)
from flinklint.interpreter.values.signals import Indefinite
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Partial(LibraryObject):
    def __init__(self, function: object, args: Sequence[object], keywords: Keywords) -> None:
        self.function = function
        self.args = args
        self.keywords = keywords

    def on_call(self, machine: Machine, /, *args: object, **keywords: object) -> object:
        return machine.call(self.function, [*self.args, *args], self.keywords | keywords)

    def contents(self) -> list[object]:
        return [self.function, *self.args, *self.keywords.values()]


def _partial(machine: Machine, function: object, /, *args: object, **keywords: object) -> object:
    return Partial(function, args, keywords)


def _partialmethod(
    machine: Machine, function: object, /, *args: object, **keywords: object
) -> object:
    def method(machine: Machine, receiver: object, /, *more: object, **named: object) -> object:
        return machine.call(function, [receiver, *args, *more], keywords | named)

    return Builtin(method, takes_unknowns=True, is_method=True)


class Dispatcher(LibraryObject):
    """What `singledispatch` makes of a function."""

    def __init__(self, general: object) -> None:
        self.general = general
        self.special: list[tuple[object, object]] = []

    def register(self, machine: Machine, cls: object, function: object = None) -> object:
        if isinstance(cls, Function):
            annotation = cls.parameters()[0].annotation
            assert annotation is not None
            cls, function = evaluate_in(machine, cls.scope, annotation), cls
        if function is None:
            return Builtin(lambda machine, function: self.register(machine, cls, function))
        self.special.append((cls, function))
        return function

    def on_call(self, machine: Machine, /, *args: object, **keywords: object) -> object:
        best_class, best = None, self.general
        for cls, function in self.special:
            answer = is_instance(machine, args[0], cls)
            if isinstance(answer, Unknown):
                return call_unknown(machine, answer, [self, *args], keywords)
            if answer and (best_class is None or is_subclass(machine, best_class, cls) is not True):
                best_class, best = cls, function
        return machine.call(best, list(args), keywords)

    def contents(self) -> list[object]:
        return [self.general, *self.special]


def _reduce(machine: Machine, function: object, values: object, result: object = ABSENT) -> object:
    try:
        for item in machine.iterate(values):
            result = item if result is ABSENT else machine.call(function, [result, item], {})
    except Indefinite as end:
        return call_unknown(
            machine, Unknown(end.rest.cause, end.rest.place), [function, result, end.rest], {}
        )
    if result is ABSENT:
        raise machine.error("TypeError", "reduce() is given nothing to reduce")
    return result


def _update_wrapper(machine: Machine, wrapper: object, wrapped: object) -> object:
    if isinstance(wrapper, Function):
        name = machine.find_attribute(wrapped, "__name__", wrapper.name)
        wrapper.names.update(__name__=name, __qualname__=name, __wrapped__=wrapped)
    return wrapper


def _wraps(machine: Machine, wrapped: object) -> object:
    return Builtin(lambda machine, wrapper: _update_wrapper(machine, wrapper, wrapped), "wraps")


def _cache(machine: Machine, /, function: object = None, **_: object) -> object:
    """A cached function that makes a stream or an environment makes it once."""
    if not isinstance(function, Function):
        return Builtin(_cache)
    results: dict[object, object] = {}

    def cached(machine: Machine, /, *args: object, **keywords: object) -> object:
        key = as_key(machine, (args, tuple(keywords.items())))
        if key not in results:
            with machine.journal.permanent():
                results[key] = machine.call(function, list(args), keywords)
        return results[key]

    return Builtin(cached, function.name, is_method=True)


MODULES = {
    "functools": {
        "partial": NativeType("partial", Partial, _partial),
        "cached_property": descriptor("cached_property"),
        "lru_cache": Builtin(_cache),
        "singledispatch": Builtin(lambda machine, function: Dispatcher(function)),
        "total_ordering": Builtin(lambda machine, cls: cls, "total_ordering"),
        **builtins_of(_partialmethod, _reduce, _update_wrapper, _wraps, _cache),
    }
}
