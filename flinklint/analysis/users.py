"""Every job that a change to some files can affect."""

from collections.abc import Collection
from pathlib import Path

from flinklint.analysis.importers import Importers
from flinklint.analysis.load import Loaded, job_files_in
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.job import JobFile
from flinklint.project.discovery import Discovery
from flinklint.project.root import real_path


def jobs_using(paths: Collection[Path], workspace: Workspace) -> Loaded:
    """The jobs in these files, and those that use one of them, even one that is a job itself."""
    loaded = job_files_in(Request(sorted(paths), skip_unrelated=True), workspace)
    # That finds the users of helpers, but not of a job or of a link.
    jobs = {job_file.path for job_file in loaded.job_files}
    entries = [path for path in paths if path in jobs or path.is_symlink()]
    importers = set[Path]()
    for project in {workspace.project_for(path) for path in entries}:
        own = [path for path in entries if path.is_relative_to(project.files.root)]
        importers.update(map(real_path, Importers(Discovery(project)).possible_users(own)))
    if importers - jobs:
        loaded = job_files_in(Request(sorted({*paths, *importers}), skip_unrelated=True), workspace)
    users = [file for file in loaded.job_files if not files_of(file, workspace).isdisjoint(paths)]
    return loaded._replace(job_files=users)


def files_of(job_file: JobFile, workspace: Workspace) -> set[Path]:
    """The file itself, those that it imports or reads, and those that say how it is deployed."""
    path = job_file.path
    return {path, *job_file.dependencies, *workspace.project_for(path).deployment_files(path)}
