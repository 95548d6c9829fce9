"""Every job that a change to some files can affect."""

from collections.abc import Collection
from pathlib import Path

from flinklint.analysis.importers import Importers
from flinklint.analysis.load import Loaded, job_files_in
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.job import JobFile


def jobs_using(paths: Collection[Path], workspace: Workspace) -> Loaded:
    """The jobs in these files, and those that use one of them, even one that is a job itself."""
    # A request stands for what its links point to, but a module is imported by the link's name.
    links = [path for path in paths if path.is_symlink()]
    importers = set[Path]()
    for project in {workspace.project_for(link) for link in links}:
        own = [link for link in links if link.is_relative_to(project.files.root)]
        importers.update(map(Path, Importers(workspace.import_index(project)).possible_users(own)))
    loaded = job_files_in(Request(sorted({*paths, *importers}), skip_unrelated=True), workspace)
    users = [file for file in loaded.job_files if not files_of(file, workspace).isdisjoint(paths)]
    return loaded._replace(job_files=users)


def files_of(job_file: JobFile, workspace: Workspace) -> set[Path]:
    """The file itself, those that it imports or reads, and those that say how it is deployed."""
    path = job_file.path
    return {path, *job_file.dependencies, *workspace.project_for(path).deployment_files(path)}
