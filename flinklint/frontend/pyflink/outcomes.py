"""What the variants of a script come to: jobs, rejections, and failures to build a job."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.endings import finish, unsubmitted
from flinklint.frontend.pyflink.host import PyFlinkHost
from flinklint.frontend.pyflink.program import CAPTURE
from flinklint.generator.rejection import JobRejected
from flinklint.interpreter.run import Failure, Run
from flinklint.job import Event, Gap, Job, JobFile, Rejection

Runs = Sequence[Run[PyFlinkHost]]

# A script seldom raises these on purpose.
_MISTAKES = ("AttributeError", "ImportError", "IndexError", "NameError", "TypeError")


def outcome_of(path: Path, runs: Runs) -> JobFile:
    stops = [stop for run in runs if (stop := _conclude(run))]
    # If one variant submits a job, another that gives up or selects no stream has met a guard.
    submits = any(_was_submitted(job) for run in runs for job in run.host.program.jobs)
    guarded = submits and len(runs) > 1
    jobs = [job._replace(path=path) for run in runs for job in _jobs(run, guarded)]
    rejections = [rejection for run in runs for rejection in _rejections(run, guarded)]
    failures = [failure for run in runs for failure in run.host.program.failures]
    if guarded:
        gaps = tuple(dict.fromkeys(stopped(stop) for stop in stops if stop.kind in _MISTAKES))
        jobs = [job._replace(gaps=job.gaps + gaps) for job in jobs]
    else:
        failures += map(stopped, stops)
    if len(runs) > 1:
        from flinklint.frontend.pyflink.variants import merged_jobs, merged_rejections

        jobs, rejections = merged_jobs(jobs), merged_rejections(rejections)
    distinct = {(failure.cause, failure.origin.place): failure for failure in failures}
    return JobFile(path, jobs, rejections, list(distinct.values()), dependencies(path, runs))


def dependencies(path: Path, runs: Runs) -> frozenset[Path]:
    return frozenset().union(*(run.files for run in runs)) - {path}


def stopped(failure: Failure) -> Gap:
    if failure.kind == "SystemExit":
        return Gap("The script exits here before it submits its job.", failure.origin, SUPPLY)
    detail = f" ({failure.message})" if failure.kind in _MISTAKES else ""
    cause = f"The script raises `{failure.kind}`{detail} before it submits its job."
    return Gap(cause, failure.origin, SUPPLY)


def _conclude(run: Run[PyFlinkHost]) -> Failure | None:
    """Settle a variant's last job. Gives the script's own failure, if that cut a job short."""
    program, failure = run.host.program, run.failure
    unfinished = any(map(unsubmitted, program.pipelines))
    if failure and isinstance(failure.payload, JobRejected):
        if failure.payload not in program.rejections:
            program.rejections.append(failure.payload)
    elif program.refusal and unfinished and not run.builder:
        program.rejections.append(program.refusal)  # the script swallowed it
    if program.rejections:
        return None
    if failure is None:
        finish(program, is_builder=bool(run.builder))
    return failure if unfinished else None


def _jobs(run: Run[PyFlinkHost], guarded: bool) -> Iterator[Job]:
    jobs = run.host.program.jobs
    for job in jobs:
        if _was_submitted(job) or not guarded:
            # A limit that is reached after the last job may hide further jobs, or variants.
            late = run.host.approximations if job is jobs[-1] else ()
            gaps = tuple(dict.fromkeys((*job.gaps, *late)))
            job = job._replace(conditions=run.conditions, gaps=gaps)
            yield _from_builder(job, run.builder) if run.builder else job


def _from_builder(job: Job, builder: str) -> Job:
    cause = f"No call to `{builder}` was found, so it was called with unknown arguments."
    return job._replace(
        graph=job.graph._replace(id_doubt=f"the caller of `{builder}` is not known"),
        gaps=(Gap(cause, job.origin, CAPTURE), *job.gaps),
    )


def _rejections(run: Run[PyFlinkHost], guarded: bool) -> Iterator[Rejection]:
    program = run.host.program
    may_be_empty = run.builder or (guarded and not program.jobs)
    for error in program.rejections:
        if not (may_be_empty and error is program.rejected_as_empty):
            yield Rejection(error, run.conditions)


def _was_submitted(job: Job) -> bool:
    return all(seen.event is not Event.NEVER_SUBMITTED for seen in job.observations)
