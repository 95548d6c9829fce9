"""Ways to start code: threads, processes, `asyncio.run` and `importlib`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flinklint.interpreter.escapes import reachable
from flinklint.interpreter.imports import import_chain
from flinklint.interpreter.inspection import facts_of
from flinklint.interpreter.signals import Raised
from flinklint.interpreter.values import (
    Builtin,
    Keywords,
    LibraryObject,
)

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Worker(LibraryObject):
    """A thread or process. Its target runs at `start` if it has to do with a job, else never."""

    def __init__(self, target: object, args: object, keywords: Keywords) -> None:
        self.target = target
        self.args = args
        self.keywords = keywords

    def start(self, m: Machine) -> None:
        makes_job = facts_of(self.target, "").mentions & m.host.entry_names
        if makes_job or reachable(m, [self.target, self.args, self.keywords])[0]:
            try:
                m.call(self.target, list(m.iterate(self.args)), self.keywords)
            except Raised as raised:
                if not raised.is_a("KeyboardInterrupt"):  # an endless loop ends only its thread
                    raise


def _worker(
    m: Machine, /, target: object = None, args: object = (), kwargs: Any = None, **_: object
) -> object:
    return Worker(target, args, kwargs or {})


def _import_module(m: Machine, name: object) -> object:
    return import_chain(m, name)[-1] if isinstance(name, str) else m.derive("module", name)


_WORKER = Builtin(_worker)
MODULES = {
    "threading": {"Thread": _WORKER},
    "multiprocessing": {"Process": _WORKER},
    "asyncio": {"run": Builtin(lambda m, result: result, "run")},  # `async def` runs when called
    "importlib": {"import_module": Builtin(_import_module)},
}
