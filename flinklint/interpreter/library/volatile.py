"""Time and chance: values that differ on every run."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.runtime.lowering import apply_pure
from flinklint.interpreter.values.objects import Builtin, LibraryObject, NativeType
from flinklint.interpreter.values.unknowns import Derived

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_SLEEP_STEPS = 1000  # a loop that waits is soon summarised


def _changing(machine: Machine, /, *args: object, **keywords: object) -> object:
    return machine.unknown(volatile=True)


def _pick(machine: Machine, /, *args: object, **keywords: object) -> object:
    return Derived("item", (machine.unknown(volatile=True), *args))


def _shuffle(machine: Machine, values: list[object]) -> None:
    machine.forget(values, machine.unknown(volatile=True))


def _sleep(machine: Machine, seconds: object) -> None:
    machine.tick(_SLEEP_STEPS)


class Duration(LibraryObject):
    """`datetime.timedelta`, which jobs use to spell lengths of time."""

    def __init__(self, seconds: object) -> None:
        self.length = seconds

    def total_seconds(self, machine: Machine) -> object:
        return self.length


def _timedelta(machine: Machine, /, *args: object, **keywords: object) -> object:
    def seconds(*args: float, **keywords: float) -> float:
        from datetime import timedelta

        return timedelta(*args, **keywords).total_seconds()

    return Duration(apply_pure(machine, seconds, args, keywords))


def _all(names: str) -> dict[str, object]:
    return dict.fromkeys(names.split(), Builtin(_changing, takes_unknowns=True))


def _clock(name: str) -> NativeType:
    return NativeType(
        name, (), lambda machine, /, *_, **__: machine.unknown(), **_all("now utcnow today")
    )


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
        **dict.fromkeys(("choice", "choices", "sample"), Builtin(_pick, takes_unknowns=True)),
        "shuffle": Builtin(_shuffle),
    },
    "secrets": _all("token_hex token_urlsafe token_bytes randbelow choice"),
    "tempfile": _all("mkdtemp mkstemp mktemp TemporaryDirectory NamedTemporaryFile"),
}
