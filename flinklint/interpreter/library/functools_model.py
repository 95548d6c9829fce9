"""`functools`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.escapes import call_unknown
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.builtin_names import descriptor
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
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Partial(LibraryObject):
    def __init__(self, function: object, args: Sequence[object], keywords: Keywords) -> None:
        self.function = function
        self.args = args
        self.keywords = keywords

    def on_call(self, m: Machine, /, *args: object, **keywords: object) -> object:
        return m.call(self.function, [*self.args, *args], self.keywords | keywords)

    def contents(self) -> list[object]:
        return [self.function, *self.args, *self.keywords.values()]


def _partial(m: Machine, function: object, /, *args: object, **keywords: object) -> object:
    return Partial(function, args, keywords)


def _reduce(m: Machine, function: object, values: object, result: object = ABSENT) -> object:
    try:
        for item in m.iterate(values):
            result = item if result is ABSENT else m.call(function, [result, item], {})
    except Indefinite as end:
        return call_unknown(
            m, Unknown(end.rest.cause, end.rest.place), [function, result, end.rest], {}
        )
    if result is ABSENT:
        raise m.error("TypeError", "reduce() is given nothing to reduce")
    return result


def _update_wrapper(m: Machine, wrapper: object, wrapped: object) -> object:
    if isinstance(wrapper, Function):
        name = m.find_attribute(wrapped, "__name__", wrapper.name)
        wrapper.names.update(__name__=name, __qualname__=name, __wrapped__=wrapped)
    return wrapper


def _wraps(m: Machine, wrapped: object) -> object:
    return Builtin(lambda m, wrapper: _update_wrapper(m, wrapper, wrapped), "wraps")


def _cache(m: Machine, /, function: object = None, **_: object) -> object:
    """A cached function that makes a stream or an environment makes it once."""
    if not isinstance(function, Function):
        return Builtin(_cache)
    results: dict[object, object] = {}

    def cached(m: Machine, /, *args: object, **keywords: object) -> object:
        key = as_key(m, (args, tuple(keywords.items())))
        if key not in results:
            with m.journal.permanent():
                results[key] = m.call(function, list(args), keywords)
        return results[key]

    return Builtin(cached, function.name, binds=True)


MODULES = {
    "functools": {
        "partial": NativeType("partial", Partial, _partial),
        "cached_property": descriptor("cached_property"),
        "lru_cache": Builtin(_cache),
        "singledispatch": Builtin(lambda m, function: Derived("item", (m.unknown(), function))),
        "total_ordering": Builtin(lambda m, cls: cls, "total_ordering"),
        **builtins_of(_reduce, _update_wrapper, _wraps, _cache),
    }
}
