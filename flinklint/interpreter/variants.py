"""Evaluates a script once for each of its variants."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.interpreter.bridge.driving import MachineDriver
from flinklint.interpreter.host import DRIVER, Driver, Host
from flinklint.interpreter.machine import Machine
from flinklint.interpreter.paths.decisions import Decisions, Plan
from flinklint.interpreter.program import Program
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.signals import LimitReached, Raised
from flinklint.provenance.origin import Assumption, Authority, Origin
from flinklint.provenance.unknown import Unknown

H = TypeVar("H", bound=Host)
Entry = Callable[[Machine], None]

_MOST_REPLAYS = 4 * limits.VARIANTS  # each guard that returns early costs one, and is no variant
_MOST_WITHDRAWN = 12


class Failure(NamedTuple):
    """An exception that nothing caught, or an exit with an error status.

    `payload` is that of a model's ScriptError. Where it is None, the script itself failed, or the
    interpreter misread it: either way the graph may be unfinished.
    """

    kind: str
    message: str
    origin: Origin
    payload: object = None


class Run(NamedTuple, Generic[H]):
    """One variant of a script, evaluated to its end or to its `failure`.

    `conditions` are the sides of unknown conditions that tell it from the other variants, though
    two variants may still build the same graph. `files` were imported or read, the script included.
    `builder` is the function that `run_builders` called.
    """

    host: H
    conditions: tuple[Assumption, ...]
    failure: Failure | None
    files: frozenset[Path]
    driver: Driver
    builder: str = ""


class Attempt(NamedTuple, Generic[H]):
    host: H
    machine: Machine
    failure: Failure | None

    @property
    def is_dead_end(self) -> bool:
        """Whether the side that its plan forced was a guard's: the graph was not touched again."""
        rejected = self.failure is not None and self.failure.payload is not None
        return self.machine.progress == self.machine.progress_at_last_fork and not rejected


def variants(program: Program, make_host: Callable[[], H], entry: Entry) -> list[Run[H]]:
    kept = [_first_attempt(program, make_host, entry)]
    queue = list(kept[0].machine.decisions.alternatives)
    tried: set[Plan] = set()
    while queue and len(tried) < _MOST_REPLAYS and program.steps > 0:
        plan = queue.pop(0)
        attempt = evaluate_once(program, make_host(), entry, plan, kept[0].machine.withdrawn)
        if not attempt.is_dead_end and len(kept) == limits.VARIANTS:
            queue.insert(0, plan)
            break
        tried.add(plan)
        queue += attempt.machine.decisions.alternatives
        if not attempt.is_dead_end:
            kept.append(attempt)
    return [_run(attempt, tried, kept, queue) for attempt in kept]


def _first_attempt(program: Program, make_host: Callable[[], H], entry: Entry) -> Attempt[H]:
    """A default that makes the script give up cannot be what it is run with: withdraw it."""
    first = attempt = evaluate_once(program, make_host(), entry)
    for _ in range(_MOST_WITHDRAWN):
        machine, failure = attempt.machine, attempt.failure
        gave_up = failure.payload is None if failure else machine.left_early or not machine.progress
        doubts = [
            doubt for doubt in machine.deciding_defaults if doubt.text not in machine.withdrawn
        ]
        if not gave_up or not doubts or program.steps <= 0:
            break
        suspect = ([doubt for doubt in doubts if doubt in machine.empty_defaults] or doubts)[-1]
        attempt = evaluate_once(program, make_host(), entry, (), machine.withdrawn | {suspect.text})
    return attempt if attempt.machine.progress > first.machine.progress else first


def evaluate_once(
    program: Program,
    host: H,
    entry: Entry,
    plan: Plan = (),
    withdrawn: frozenset[str] = frozenset(),
) -> Attempt[H]:
    machine = Machine(program, host, Decisions(plan), withdrawn)
    token = DRIVER.set(MachineDriver(machine))
    try:
        entry(machine)
    except Raised as raised:
        return Attempt(host, machine, _failure(machine, raised))
    except LimitReached as limit:
        _stop(machine, str(limit), limit.origin or machine.origin())
    except RecursionError:
        _stop(
            machine, "an expression or a value is nested too deeply to evaluate", machine.origin()
        )
    finally:
        DRIVER.reset(token)
        program.steps = machine.steps
        machine.steps = limits.EVALUATION_STEPS  # for the questions that models ask after the run
    return Attempt(host, machine, None)


def _stop(machine: Machine, cause: str, origin: Origin) -> None:
    if not (machine.progress or machine.decisions.plan or machine.withdrawn):
        from flinklint.interpreter.bridge.intent import may_build_job

        if not may_build_job(machine):
            return
        raise UnreadableInput(f"{cause.capitalize()}.", origin.place or machine.place())
    machine.progress_at_last_fork = -1  # it may have gone on, so it is no dead end
    machine.host.approximated(cause, origin)


def _failure(machine: Machine, raised: Raised) -> Failure | None:
    exception, thrown = raised.exception, raised.exception.thrown
    assert thrown is not None
    args = exception.names.get("args")
    status = unmarked(args[0]) if isinstance(args, tuple) and args else None
    exits_well = raised.is_a("SystemExit") and (status in (None, 0) or isinstance(status, Unknown))
    if thrown.payload is None and (
        exits_well or (raised.is_a("KeyboardInterrupt") and machine.progress)
    ):
        machine.left_early = True
        return None
    return Failure(exception.cls.name, thrown.summary, thrown.origin, thrown.payload)


def _run(attempt: Attempt[H], tried: set[Plan], kept: list[Attempt[H]], left: list[Plan]) -> Run[H]:
    """The conditions are those whose other side is a variant too, or was not reached."""
    machine = attempt.machine
    plans = [each.machine.decisions.plan for each in kept]
    conditions = dict.fromkeys(
        assumption
        for assumption, other in machine.decisions.made
        if other not in tried or any(plan[: len(other or ())] == other for plan in plans)
    )
    if unexplored := [assumption for assumption, other in machine.decisions.made if other in left]:
        attempt.host.approximated(
            f"the script has more variants than can be analysed (at most {limits.VARIANTS}), "
            "so some were analysed with only one side of this condition",
            Origin(Authority.OPERATOR, unexplored[0].place),
        )
    files = frozenset(machine.files_read)
    return Run(attempt.host, tuple(conditions), attempt.failure, files, MachineDriver(machine))
