"""The whole of `flinklint diff`, short of printing."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from flinklint.analysis.faults import Fault, describe_fault
from flinklint.analysis.inputs import Approach, Input, examine
from flinklint.analysis.load import job_files_in
from flinklint.analysis.survey import Request
from flinklint.analysis.users import files_of
from flinklint.analysis.workspace import Workspace
from flinklint.diff.job_files import Reading, compare_files
from flinklint.diff.renames import follow_renames
from flinklint.diff.results import DiffReport, JobDiff
from flinklint.errors import UsageError
from flinklint.job import JobFile
from flinklint.project.root import real_path

Pair = tuple[Reading | None, Reading | None]


def diff_files(old: Path, new: Path, workspace: Workspace, drops: Collection[str]) -> DiffReport:
    """Two scripts or dumps. Raises UsageError if either holds no job."""
    faults: list[Fault] = []
    readings = [_read_named(path, workspace, faults) for path in (old, new)]
    return _compare([] if faults else [(readings[0], readings[1])], drops, faults)


def diff_revisions(
    jobs: Collection[Path],
    wanted: Sequence[Path],
    old: Workspace,
    new: Workspace,
    drops: Collection[str],
) -> DiffReport:
    """Those of `jobs` that are in or under a `wanted` path, or use a file that is."""
    faults: list[Fault] = []
    found = [(_read(path, old, faults), _read(path, new, faults)) for path in sorted(jobs)]
    failed = {fault.path for fault in faults}
    pairs: list[Pair] = [(before, after) for before, after in found if before and after]
    gone = [before for before, after in found if before and not after and before.path not in failed]
    added = [after for before, after in found if after and not before and after.path not in failed]
    broken = {
        new.result.place.path for _, new in pairs if new and not isinstance(new.result, JobFile)
    }
    pairs += follow_renames(gone, [new for new in added if new.path not in broken])
    chosen = [pair for pair in pairs if any(_is_wanted(side, wanted) for side in pair if side)]
    return _compare(chosen, drops, faults)


def _read_named(given: Path, workspace: Workspace, faults: list[Fault]) -> Reading | None:
    path = real_path(given)
    if path.is_dir():
        raise UsageError(f"{given}: This is a folder. Name two files, or use `--against REF`.")
    loaded = job_files_in(Request([given]), workspace)
    faults += loaded.faults
    own = [job_file for job_file in loaded.job_files if job_file.path == path]
    if own or loaded.problems:
        return Reading(path, own[0] if own else loaded.problems[0], workspace)
    if not loaded.faults:
        raise UsageError(f"{given}: There is no job in this file.")
    return None


def _read(path: Path, workspace: Workspace, faults: list[Fault]) -> Reading | None:
    files = workspace.project_for(path).files
    if not files.is_file(path):
        return None
    item = Input(path, files.root, Approach.AS_FOUND)
    examined = examine(item, workspace, lambda job_file, _: job_file)
    if examined.fault:
        faults.append(Fault(path, examined.fault))
    result = examined.result or examined.problem
    return Reading(path, result, workspace) if result else None


def _is_wanted(reading: Reading, wanted: Sequence[Path]) -> bool:
    result = reading.result
    used = (
        files_of(result, reading.workspace) if isinstance(result, JobFile) else {result.place.path}
    )
    return any(path.is_relative_to(top) for path in (reading.path, *used) for top in wanted)


def _compare(pairs: Iterable[Pair], drops: Collection[str], faults: list[Fault]) -> DiffReport:
    jobs: list[JobDiff] = []
    for old, new in pairs:
        try:
            jobs += compare_files(old, new, drops)
        except UsageError:
            raise
        except Exception as error:  # one job must not cost the verdicts of the others
            faults += [Fault(side.path, describe_fault(error)) for side in (new or old,) if side]
    return DiffReport(jobs, faults)
