"""Ways to start code: threads, processes, `asyncio.run`, and `fire` with its like."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from flinklint.interpreter.bridge.escapes import makes_job, reachable
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.values.objects import Builtin, Function, Keywords, LibraryObject
from flinklint.interpreter.values.signals import Raised
from flinklint.provenance.origin import Assumption

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Worker(LibraryObject):
    """A thread or process. It runs at `start` if it has to do with a job, else once awaited."""

    def __init__(self, target: object, args: object, keywords: Keywords) -> None:
        self.target = target
        self.args = args
        self.keywords = keywords
        self.outcome = ABSENT

    def start(self, machine: Machine) -> None:
        models, _ = reachable(machine, [self.target, self.args, self.keywords])
        if models or makes_job(machine, self.target):
            self.result(machine)

    def result(self, machine: Machine, timeout: object = None) -> object:
        if self.outcome is ABSENT:
            self.outcome = machine.unknown()
            try:
                args = list(machine.iterate(self.args))
                self.outcome = machine.call(self.target, args, self.keywords)
            except Raised as raised:
                if not raised.is_a("KeyboardInterrupt"):  # an endless loop ends only its thread
                    raise
        return self.outcome

    join = result


class Executor(LibraryObject):
    def submit(
        self, machine: Machine, target: object, /, *args: object, **keywords: object
    ) -> object:
        worker = Worker(target, args, keywords)
        worker.start(machine)
        return worker


def _worker(
    machine: Machine, /, target: object = None, args: object = (), kwargs: Any = None, **_: object
) -> object:
    return Worker(target, args, kwargs or {})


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
    "concurrent": {},
    "concurrent.futures": {"ThreadPoolExecutor": Builtin(lambda machine, /, *_, **__: Executor())},
    "asyncio": {
        "run": Builtin(lambda machine, result: result, "run")
    },  # `async def` runs when called
    "fire": {"Fire": _RUN_MAIN},
    "plac": {"call": _RUN_MAIN},
    "defopt": {"run": _RUN_MAIN},
}
