"""Reading a PyFlink script: evaluate it against the model, and collect what it submits."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from flinklint.edits import CallEdit
from flinklint.files import ProjectFiles
from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.endings import finish, unsubmitted
from flinklint.frontend.pyflink.host import PyFlinkHost
from flinklint.generator.rejection import JobRejected
from flinklint.generator.versions import OLDEST_PYFLINK
from flinklint.interpreter.run import Failure, Invocation, Run, run_builders, run_script
from flinklint.interpreter.sources import load_source
from flinklint.job import Deployment, Event, Gap, Job, JobFile, Rejection
from flinklint.provenance.origin import Authority, Origin

Runs = Sequence[Run[PyFlinkHost]]

# Python words these messages. Those of other exceptions may quote a secret.
_QUOTABLE = ("AttributeError", "ImportError", "IndexError", "NameError", "TypeError")


def read_script(
    path: Path, files: ProjectFiles, deployment: Deployment, *, builders: bool = False
) -> JobFile:
    """With `builders`, a module with no entry point has its functions called instead."""
    return _read(path, files, builders, (), deployment)


def _read(
    path: Path,
    files: ProjectFiles,
    builders: bool,
    edits: Sequence[CallEdit],
    deployment: Deployment,
) -> JobFile:
    deployment = deployment._replace(version=max(deployment.version, OLDEST_PYFLINK))
    invocation = Invocation(path, files, deployment.environment, deployment.arguments, edits)
    make_host = partial(PyFlinkHost, deployment)
    runs = run_script(invocation, make_host)
    found = _collect(path, runs)
    if _is_empty(found):
        missed = _missed_submission(invocation, runs, named=builders)
        if (builders or missed) and not any(run.failure for run in runs):
            builder_runs = run_builders(invocation, make_host)
            found, runs = _collect(path, builder_runs), [*runs, *builder_runs]
        if missed and _is_empty(found):
            found = found._replace(failures=[missed])
    return found._replace(
        dependencies=frozenset().union(*(run.files for run in runs)) - {path},
        reread=partial(_read, path, files, builders),
    )


def _is_empty(found: JobFile) -> bool:
    return not (found.jobs or found.rejections or found.failures)


def _collect(path: Path, runs: Runs) -> JobFile:
    for run in runs:
        _conclude(run)
    # A variant that gives up early, or selects no stream, is a guard if another one gets through.
    gets_through = any(_submitted(job) for run in runs for job in run.host.program.jobs)
    jobs: list[Job] = []
    rejections: list[Rejection] = []
    failures: dict[tuple[str, object], Gap] = {}
    for run in runs:
        program = run.host.program
        is_guard = gets_through and len(runs) > 1
        empty = [error for pipeline in program.pipelines for error in pipeline.rejected_as_empty]
        jobs += (
            _in_variant(job, path, run) for job in program.jobs if _submitted(job) or not is_guard
        )
        rejections += (
            Rejection(error, run.conditions)
            for error in program.rejections
            if not (error in empty and (run.builder or (is_guard and not program.jobs)))
        )
        failures.update({(gap.cause, gap.origin.place): gap for gap in program.failures})
    if len(runs) > 1:
        from flinklint.frontend.pyflink.variants import merged_jobs, merged_rejections

        jobs, rejections = merged_jobs(jobs), merged_rejections(rejections)
    return JobFile(path, jobs, rejections, list(failures.values()))


def _submitted(job: Job) -> bool:
    return all(seen.event is not Event.NEVER_SUBMITTED for seen in job.observations)


def _conclude(run: Run[PyFlinkHost]) -> None:
    """Settle what the way in which a variant ended means for its jobs."""
    program, failure = run.host.program, run.failure
    uncaught = failure.payload if failure else None
    refusal = uncaught if isinstance(uncaught, JobRejected) else program.refusal
    unfinished = any(map(unsubmitted, program.pipelines))
    if refusal and (refusal is uncaught or unfinished or _never_started(run)):
        if refusal not in program.rejections:
            program.rejections.append(refusal)
    elif failure is None:
        if not program.rejections:
            finish(program, is_builder=bool(run.builder))
    elif unfinished and not (program.rejections or _is_guard(run, failure)):
        program.fail(_stopped(failure))


def _never_started(run: Run[PyFlinkHost]) -> bool:
    """Whether the script made an environment and then got no job out of it."""
    program = run.host.program
    return bool(program.pipelines) and not program.jobs


def _is_guard(run: Run[PyFlinkHost], failure: Failure) -> bool:
    return bool(run.conditions) and failure.kind not in _QUOTABLE


def _stopped(failure: Failure) -> Gap:
    if failure.kind == "SystemExit":
        return Gap("The script exits here before it submits its job.", failure.origin, SUPPLY)
    detail = f" ({failure.message})" if failure.kind in _QUOTABLE and failure.message else ""
    cause = f"The script raises `{failure.kind}`{detail} before it submits its job."
    return Gap(cause, failure.origin, SUPPLY)


def _in_variant(job: Job, path: Path, run: Run[PyFlinkHost]) -> Job:
    job = job._replace(path=path, conditions=run.conditions)
    if not run.builder:
        return job
    cause = f"No call to `{run.builder}` was found, so it was called with unknown arguments."
    gap = Gap(cause, job.origin, "Check the script that calls it, or use `flinklint capture`.")
    return job._replace(gaps=(gap, *job.gaps))


def _missed_submission(invocation: Invocation, runs: Runs, named: bool) -> Gap | None:
    """Why a script that is meant to submit a job gave none. None for any other file."""
    from flinklint.frontend.pyflink.entry_points import (
        has_entry_point,
        imports_pyflink,
        submission_in,
    )

    path, files = invocation.path, invocation.files
    tree = load_source(path, files).tree
    if not (named or has_entry_point(tree)):
        return None
    pipelines = [pipeline for run in runs for pipeline in run.host.program.pipelines]
    if doubt := next(filter(None, (pipeline.in_doubt for pipeline in pipelines)), None):
        return doubt
    failure = next(filter(None, (run.failure for run in runs)), None)
    lost_source = next(filter(None, (run.host.lost_source for run in runs)), None)
    place = submission_in(tree, path)
    if failure or (pipelines and not named):
        modules = sorted({file for run in runs for file in run.files if file.suffix == ".py"})
        places = (submission_in(load_source(module, files).tree, module) for module in modules)
        place = place or next(filter(None, places), None)
    if place is None or not (any(run.host.imported for run in runs) or imports_pyflink(tree)):
        return lost_source
    if failure:
        return _stopped(failure)
    cause = "No job came of this call: it was not reached, or its environment is not in sight."
    return lost_source or Gap(cause, Origin(Authority.OPERATOR, place), SUPPLY)
