"""`flinklint diff --against REF`: the jobs that the working tree changes."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from flinklint.analysis.users import jobs_using
from flinklint.analysis.workspace import Workspace
from flinklint.diff.git import RevisionFiles
from flinklint.diff.results import DiffReport
from flinklint.errors import UsageError
from flinklint.project.discovery import Discovery
from flinklint.project.root import real_path, repository_root


def diff_against(
    ref: str, paths: Sequence[Path], workspace: Workspace, drops: Collection[str]
) -> DiffReport:
    wanted = [real_path(path) for path in paths]
    root = _repository_of(paths)
    files = RevisionFiles(root, ref)
    past = workspace.at_revision(files)
    for given, path in zip(paths, wanted, strict=True):
        if not (path.exists() or files.is_file(path) or files.is_dir(path)):
            raise UsageError(f"{given}: There is no such file or folder, now or in `{ref}`.")
    jobs = set(_affected(files.changed, root, workspace))
    try:
        jobs.update(_affected(files.changed, root, past))
    except UsageError as error:
        raise UsageError(f"In `{ref}`: {error}") from None
    discovery = Discovery(workspace.project_for(root))
    jobs = {path for path in jobs if path in wanted or not discovery.is_excluded(path)}
    if not jobs:
        return DiffReport([])
    from flinklint.diff.run import diff_revisions  # most commits touch no job

    return diff_revisions(jobs, wanted, past, workspace, drops)


def _repository_of(paths: Sequence[Path]) -> Path:
    roots = {repository_root(real_path(path)) for path in paths}
    if None in roots:
        raise UsageError("`--against` needs a git repository. Without one, name OLD and NEW.")
    outermost, *others = sorted(filter(None, roots))
    if not all(root.is_relative_to(outermost) for root in others):
        raise UsageError("`--against` compares one git repository at a time.")
    return outermost


def _affected(changed: Collection[Path], root: Path, workspace: Workspace) -> Iterator[Path]:
    """The files that may hold an affected job in one revision, even if they cannot be read."""
    files = workspace.project_for(root).files
    present = {path for path in changed if files.is_file(path) and files.is_file(real_path(path))}
    loaded = jobs_using(present, workspace)
    yield from (job_file.path for job_file in loaded.job_files)
    yield from (fault.path for fault in loaded.faults)
    yield from present.intersection(problem.place.path for problem in loaded.problems)
