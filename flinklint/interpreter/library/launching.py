"""Ways to start code: threads, processes, `asyncio.run`, `importlib`, and `fire` with its like."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flinklint.interpreter.bridge.escapes import makes_job, reachable
from flinklint.interpreter.syntax.imports import import_chain
from flinklint.interpreter.values.objects import Builtin, Function, Keywords, LibraryObject
from flinklint.interpreter.values.signals import Raised
from flinklint.provenance.origin import Assumption

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Worker(LibraryObject):
    """A thread or process. Its target runs at `start` if it has to do with a job, else never."""

    def __init__(self, target: object, args: object, keywords: Keywords) -> None:
        self.target = target
        self.args = args
        self.keywords = keywords

    def start(self, machine: Machine) -> None:
        if (
            makes_job(machine, self.target)
            or reachable(machine, [self.target, self.args, self.keywords])[0]
        ):
            try:
                machine.call(self.target, list(machine.iterate(self.args)), self.keywords)
            except Raised as raised:
                if not raised.is_a("KeyboardInterrupt"):  # an endless loop ends only its thread
                    raise


def _worker(
    machine: Machine, /, target: object = None, args: object = (), kwargs: Any = None, **_: object
) -> object:
    return Worker(target, args, kwargs or {})


def _import_module(machine: Machine, name: object) -> object:
    return (
        import_chain(machine, name)[-1] if isinstance(name, str) else machine.derive("module", name)
    )


def _run_main(machine: Machine, main: Function) -> object:
    """Libraries that make a function's parameters its command line."""
    keywords: Keywords = {}
    for name in (parameter.arg for parameter in main.parameters()):
        cause = f"the job argument `{name}`"
        if name in main.defaults and not machine.invocation.arguments:
            assumption = Assumption(f"--{name} not given", machine.place())
            keywords[name] = machine.default(main.defaults[name], assumption, cause)
        else:
            keywords[name] = machine.unknown(cause)
    return machine.call(main, [], keywords)


_RUN_MAIN = Builtin(_run_main)
_WORKER = Builtin(_worker)
MODULES = {
    "threading": {"Thread": _WORKER},
    "multiprocessing": {"Process": _WORKER},
    "asyncio": {
        "run": Builtin(lambda machine, result: result, "run")
    },  # `async def` runs when called
    "fire": {"Fire": _RUN_MAIN},
    "plac": {"call": _RUN_MAIN},
    "defopt": {"run": _RUN_MAIN},
    "importlib": {"import_module": Builtin(_import_module)},
}
