"""Reading a PyFlink script: evaluate it against the model, and collect what it submits."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from flinklint.edits import CallEdit
from flinklint.files import ProjectFiles
from flinklint.frontend.pyflink.host import PyFlinkHost
from flinklint.frontend.pyflink.outcomes import Runs, outcome_of
from flinklint.generator.versions import OLDEST_PYFLINK
from flinklint.interpreter.run import Invocation, run_builders, run_script
from flinklint.job import Deployment, JobFile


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
    runs = run_script(invocation, partial(PyFlinkHost, deployment))
    found = outcome_of(path, runs)
    if _is_empty(found):
        found = _look_further(invocation, deployment, runs, builders)
    return found._replace(reread=partial(_read, path, files, builders))


def _look_further(
    invocation: Invocation, deployment: Deployment, runs: Runs, builders: bool
) -> JobFile:
    """A script that gave nothing is a helper, or starts its job in a way that was not followed."""
    from flinklint.frontend.pyflink.entry_points import missed_submission

    missed = missed_submission(invocation, runs, named=builders)
    explained = any(run.failure for run in runs) or missed.rejections
    if explained or (_is_empty(missed) and not builders):
        return missed
    built = outcome_of(invocation.path, run_builders(invocation, partial(PyFlinkHost, deployment)))
    return missed if _is_empty(built) else built


def _is_empty(found: JobFile) -> bool:
    return not (found.jobs or found.rejections or found.failures)
