"""Cutting a job down to the statements that a disagreement needs."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

Job: TypeAlias = tuple[str, ...]  # statements
_VARIABLE = re.compile(r"\b(?:s|out)\d+\b")


def shrink(jobs: dict[str, Job], kinds_of: Callable[[Sequence[Job]], list[str | None]]) -> None:
    """Shrink each job for as long as it shows the kind of disagreement that it is filed under.

    All jobs take each round together, since starting Flink costs more than asking it.
    """
    unsettled = list(jobs)
    while unsettled:
        trials = [(kind, smaller) for kind in unsettled for smaller in _smaller(jobs[kind])]
        successes: dict[str, list[Job]] = {}
        for (kind, job), found in zip(trials, kinds_of([job for _, job in trials]), strict=True):
            if found == kind:
                successes.setdefault(kind, []).append(job)
        merges = [
            (kind, job)
            for kind, smaller in successes.items()
            for job in _merged(jobs[kind], smaller)
        ]
        for (kind, job), found in zip(merges, kinds_of([job for _, job in merges]), strict=True):
            if found == kind:
                successes[kind].append(job)
        jobs |= {kind: min(smaller, key=len) for kind, smaller in successes.items()}
        unsettled = list(successes)


def _smaller(job: Job) -> Iterator[Job]:
    for index, statement in enumerate(job):
        if statement.startswith(("config = ", "env = ")):
            continue
        yield _without(job, {statement})
        made, _, expression = statement.partition(" = ")
        if expression and (upstream := _VARIABLE.search(expression)) and made.startswith("s"):
            later = (
                line
                for line in job[index + 1 :]
                if not line.startswith(f"{made}.") or "execute" in line
            )
            yield (*job[:index], *(re.sub(rf"\b{made}\b", upstream[0], line) for line in later))


def _merged(job: Job, successes: Sequence[Job]) -> Iterator[Job]:
    """Cuts that work alone often work together: try all of them, half, a quarter and so on."""
    cuts = [set(job) - set(smaller) for smaller in successes if set(smaller) <= set(job)]
    while len(cuts) > 1:
        yield _without(job, set().union(*cuts))
        cuts = cuts[: len(cuts) // 2]


def _without(job: Job, dropped: set[str]) -> Job:
    """Whatever needs a dropped statement goes too."""
    kept = []
    defined: set[str] = set()
    for statement in job:
        made, _, expression = statement.rpartition(" = ")
        if statement not in dropped and defined.issuperset(_VARIABLE.findall(expression)):
            kept.append(statement)
            defined.add(made)
    return tuple(kept)
