"""`contextlib`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.classes import is_instance
from flinklint.interpreter.syntax.generators import Coroutine, resume
from flinklint.interpreter.syntax.handlers import call_hook
from flinklint.interpreter.values.objects import (
    Builtin,
    Instance,
    LibraryObject,
)
from flinklint.interpreter.values.signals import Raised

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Managed(LibraryObject):
    """What a `@contextmanager` function returns."""

    def __init__(self, coroutine: Coroutine) -> None:
        self.coroutine = coroutine
        coroutine.must_yield = True

    def on_enter(self, m: Machine) -> object:
        value = resume(m, self.coroutine)
        if value is ABSENT:
            raise m.error("RuntimeError", "the context manager does not yield")
        return value

    def on_exit(self, m: Machine, kind: object, exception: object, traceback: object) -> object:
        resume(m, self.coroutine, Raised(exception) if isinstance(exception, Instance) else None)
        return True


class Suppress(LibraryObject):
    def __init__(self, value: object, kinds: tuple[object, ...]) -> None:
        self.value = value
        self.kinds = kinds

    def on_enter(self, m: Machine) -> object:
        return self.value

    def on_exit(self, m: Machine, kind: object, exception: object, traceback: object) -> object:
        return is_instance(m, exception, self.kinds)


class ExitStack(LibraryObject):
    def __init__(self) -> None:
        self.callbacks: list[Callable[[], object]] = []

    def enter_context(self, m: Machine, manager: object) -> object:
        node = m.node
        self.callbacks.append(lambda: call_hook(m, node, manager, "exit", None, None, None))
        return call_hook(m, node, manager, "enter")

    def callback(self, m: Machine, function: object, /, *args: object, **keywords: object) -> None:
        self.callbacks.append(lambda: m.call(function, list(args), keywords))

    def close(self, m: Machine, *_: object) -> None:
        while self.callbacks:
            self.callbacks.pop()()

    on_exit = close


def _contextmanager(m: Machine, function: object) -> object:
    def start(m: Machine, /, *args: object, **keywords: object) -> object:
        coroutine = m.call(function, list(args), keywords)
        return Managed(coroutine) if isinstance(coroutine, Coroutine) else coroutine

    return Builtin(start, getattr(function, "name", ""), stores=True, binds=True)


MODULES = {
    "contextlib": {
        **dict.fromkeys(("contextmanager", "asynccontextmanager"), Builtin(_contextmanager)),
        **dict.fromkeys(
            ("nullcontext", "closing"),
            Builtin(lambda m, value=None: Suppress(value, ()), "closing"),
        ),
        "suppress": Builtin(lambda m, *kinds: Suppress(None, kinds), "suppress"),
        "ExitStack": Builtin(lambda m: ExitStack(), "ExitStack"),
    }
}
