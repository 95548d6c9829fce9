"""Lengths of time."""

from collections.abc import Callable
from typing import ClassVar

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.interpreter.host import ABSENT, driver
from flinklint.provenance.unknown import Unknown

_MILLISECONDS = {"seconds": 1000, "minutes": 60_000, "hours": 3_600_000, "days": 86_400_000}


class _Span(ApiObject):
    _units: ClassVar[dict[str, float]]  # by the static method that takes that unit

    def __init__(self, milliseconds: object) -> None:
        self._millis = _scaled(milliseconds, 1)

    @classmethod
    def _missing_on_class(cls, name: str) -> object:
        return cls._factory(cls._units[name]) if name in cls._units else ABSENT

    @classmethod
    def _factory(cls, unit: float) -> Callable[..., "_Span"]:
        def make(amount: object = None, **named: object) -> _Span:
            return cls(_scaled(next(iter(named.values()), amount), unit))

        return make


class Time(_Span):
    _units: ClassVar[dict[str, float]] = {"milliseconds": 1, **_MILLISECONDS}

    def to_milliseconds(self) -> float | Unknown:
        return self._millis


class Duration(_Span):
    _units: ClassVar[dict[str, float]] = {
        "of_nanos": 1e-6,
        "of_millis": 1,
        **{f"of_{unit}": factor for unit, factor in _MILLISECONDS.items()},
    }


def milliseconds(span: object) -> float | Unknown:
    return span._millis if isinstance(span, _Span) else _scaled(span, 1)


def _scaled(amount: object, unit: float) -> float | Unknown:
    if isinstance(amount, Unknown):
        return amount
    if isinstance(amount, int | float) and abs(amount) < 2**63:
        return amount * unit
    return Unknown("a length of time", driver().origin().place)
