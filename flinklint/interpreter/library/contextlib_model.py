"""`contextlib`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.classes import is_instance
from flinklint.interpreter.syntax.generators import Coroutine, resume
from flinklint.interpreter.syntax.handlers import call_hook
from flinklint.interpreter.values.objects import Builtin, Instance, LibraryObject
from flinklint.interpreter.values.signals import Raised

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Managed(LibraryObject):
    """What a `@contextmanager` function returns."""

    def __init__(self, coroutine: Coroutine) -> None:
        self.coroutine = coroutine
        coroutine.must_yield = True

    def on_enter(self, machine: Machine) -> object:
        value = resume(machine, self.coroutine)
        if value is ABSENT:
            raise machine.error("RuntimeError", "the context manager does not yield")
        return value

    def on_exit(
        self, machine: Machine, kind: object, exception: object, traceback: object
    ) -> object:
        resume(
            machine, self.coroutine, Raised(exception) if isinstance(exception, Instance) else None
        )
        return True


class Suppress(LibraryObject):
    def __init__(self, value: object, kinds: tuple[object, ...]) -> None:
        self.value = value
        self.kinds = kinds

    def on_enter(self, machine: Machine) -> object:
        return self.value

    def on_exit(
        self, machine: Machine, kind: object, exception: object, traceback: object
    ) -> object:
        return is_instance(machine, exception, self.kinds)


class ExitStack(LibraryObject):
    def __init__(self) -> None:
        self.callbacks: list[Callable[[], object]] = []

    def enter_context(self, machine: Machine, manager: object) -> object:
        node = machine.node
        self.callbacks.append(lambda: call_hook(machine, node, manager, "exit", None, None, None))
        return call_hook(machine, node, manager, "enter")

    def callback(
        self, machine: Machine, function: object, /, *args: object, **keywords: object
    ) -> None:
        self.callbacks.append(lambda: machine.call(function, list(args), keywords))

    def close(self, machine: Machine, *_: object) -> None:
        while self.callbacks:
            self.callbacks.pop()()

    on_exit = close


def _contextmanager(machine: Machine, function: object) -> object:
    def start(machine: Machine, /, *args: object, **keywords: object) -> object:
        coroutine = machine.call(function, list(args), keywords)
        return Managed(coroutine) if isinstance(coroutine, Coroutine) else coroutine

    return Builtin(start, getattr(function, "name", ""), takes_unknowns=True, is_method=True)


MODULES = {
    "contextlib": {
        **dict.fromkeys(("contextmanager", "asynccontextmanager"), Builtin(_contextmanager)),
        **dict.fromkeys(
            ("nullcontext", "closing"),
            Builtin(lambda machine, value=None: Suppress(value, ()), "closing"),
        ),
        "suppress": Builtin(lambda machine, *kinds: Suppress(None, kinds), "suppress"),
        "ExitStack": Builtin(lambda machine: ExitStack(), "ExitStack"),
    }
}
