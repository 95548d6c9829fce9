"""`contextlib`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.classes import is_instance
from flinklint.interpreter.syntax.context_managers import call_hook, exit_raising
from flinklint.interpreter.syntax.generators import Coroutine, resume
from flinklint.interpreter.values.objects import Builtin, Class, Instance, LibraryObject
from flinklint.interpreter.values.signals import Raised

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Managed(LibraryObject):
    """What a `@contextmanager` function returns."""

    def __init__(self, coroutine: Coroutine, restart: Callable[[], object]) -> None:
        self.coroutine = coroutine
        self.restart = restart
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

    def on_call(self, machine: Machine, function: object) -> object:
        return _wrapped(function, self.restart)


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
        if not isinstance(coroutine, Coroutine):
            return coroutine
        return Managed(coroutine, lambda: start(machine, *args, **keywords))

    return Builtin(start, getattr(function, "name", ""), takes_unknowns=True, is_method=True)


def _wrapped(function: object, make_manager: Callable[[], object]) -> Builtin:
    """A function that a context manager decorates."""

    def call(machine: Machine, /, *args: object, **keywords: object) -> object:
        node, manager = machine.node, make_manager()
        call_hook(machine, node, manager, "enter")
        try:
            result = machine.call(function, list(args), keywords)
        except Raised as raised:
            exit_raising(machine, node, manager, raised)
            return None
        call_hook(machine, node, manager, "exit", None, None, None)
        return result

    return Builtin(call, getattr(function, "name", ""), takes_unknowns=True, is_method=True)


def _decorate(machine: Machine, manager: object, function: object) -> object:
    return _wrapped(function, lambda: manager)


MODULES = {
    "contextlib": {
        **dict.fromkeys(("contextmanager", "asynccontextmanager"), Builtin(_contextmanager)),
        **dict.fromkeys(
            ("nullcontext", "closing"),
            Builtin(lambda machine, value=None: Suppress(value, ()), "closing"),
        ),
        "ContextDecorator": Class(
            "ContextDecorator", {"__call__": Builtin(_decorate, is_method=True)}
        ),
        "suppress": Builtin(lambda machine, *kinds: Suppress(None, kinds), "suppress"),
        "ExitStack": Builtin(lambda machine: ExitStack(), "ExitStack"),
    }
}
