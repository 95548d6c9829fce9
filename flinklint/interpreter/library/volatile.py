"""Time and chance: values that differ on every run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.runtime.lowering import (
    apply_pure,
)
from flinklint.interpreter.values.objects import (
    Builtin,
    LibraryObject,
    NativeType,
)
from flinklint.interpreter.values.unknowns import Derived

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_SLEEP_STEPS = 1000  # a loop that waits is soon summarised


def _changing(m: Machine, /, *args: object, **keywords: object) -> object:
    return m.unknown(volatile=True)


def _pick(m: Machine, /, *args: object, **keywords: object) -> object:
    return Derived("item", (m.unknown(volatile=True), *args))


def _shuffle(m: Machine, values: list[object]) -> None:
    m.forget(values, m.unknown(volatile=True))


def _sleep(m: Machine, seconds: object) -> None:
    m.tick(_SLEEP_STEPS)


class Duration(LibraryObject):
    """`datetime.timedelta`, which jobs use to spell lengths of time."""

    def __init__(self, seconds: object) -> None:
        self.length = seconds

    def total_seconds(self, m: Machine) -> object:
        return self.length


def _timedelta(m: Machine, /, *args: object, **keywords: object) -> object:
    def seconds(*args: float, **keywords: float) -> float:
        from datetime import timedelta

        return timedelta(*args, **keywords).total_seconds()

    return Duration(apply_pure(m, seconds, args, keywords))


def _all(names: str) -> dict[str, object]:
    return dict.fromkeys(names.split(), Builtin(_changing, stores=True))


def _clock(name: str) -> NativeType:
    return NativeType(name, (), lambda m, /, *_, **__: m.unknown(), **_all("now utcnow today"))


MODULES = {
    "time": {
        **_all("time time_ns monotonic monotonic_ns perf_counter strftime ctime localtime gmtime"),
        "sleep": Builtin(_sleep),
    },
    "datetime": {
        "datetime": _clock("datetime"),
        "date": _clock("date"),
        "timedelta": NativeType("timedelta", Duration, _timedelta),
    },
    "uuid": _all("uuid1 uuid4"),
    "random": {
        **_all("random randint randrange uniform gauss getrandbits"),
        **dict.fromkeys(("choice", "choices", "sample"), Builtin(_pick, stores=True)),
        "shuffle": Builtin(_shuffle),
    },
    "secrets": _all("token_hex token_urlsafe token_bytes randbelow choice"),
    "tempfile": _all("mkdtemp mkstemp mktemp TemporaryDirectory NamedTemporaryFile"),
}
