"""The projects that one run touches."""

import errno
from collections.abc import Mapping
from pathlib import Path

from flinklint import limits
from flinklint.analysis.import_index import ImportIndex
from flinklint.files import OverlaidFiles, ProjectFiles
from flinklint.project.discovery import Discovery
from flinklint.project.job_options import JobOptions
from flinklint.project.project import Project
from flinklint.project.root import project_root, repository_root


class Workspace:
    """`contents` stand in for files: standard input, or edits that are being tried.

    With `files`, such as a git revision, every path belongs to that one project.
    """

    def __init__(
        self,
        options: JobOptions,
        contents: Mapping[Path, bytes] | None = None,
        files: ProjectFiles | None = None,
    ) -> None:
        self.options = options
        self.contents = dict(contents or {})
        self._files = files
        self._roots: dict[Path, Path] = {}
        self._projects: dict[Path, Project] = {}
        self._indexes: dict[Path, ImportIndex] = {}  # shared with edits and revisions

    def at_revision(self, files: ProjectFiles) -> "Workspace":
        revision = Workspace(self.options, files=files)
        revision._indexes = self._indexes
        return revision

    def edited(self, contents: Mapping[Path, bytes]) -> "Workspace":
        """The same projects, with these contents laid over their files."""
        edited = Workspace(self.options, self.contents | dict(contents), self._files)
        edited._indexes = self._indexes
        for root in self._projects:
            edited.project_at(root)
        return edited

    def project_for(self, path: Path) -> Project:
        """The project of a real path that the caller named."""
        if self._files:
            return self.project_at(self._files.root)
        folder = path if path.is_dir() else path.parent
        if folder not in self._roots:
            self._roots[folder] = project_root(folder)
        return self.project_at(self._roots[folder])

    def project_at(self, root: Path) -> Project:
        if root not in self._projects:
            files = self._files or ProjectFiles(root)
            if self.contents:
                files = OverlaidFiles(files, self.contents)
            self._projects[root] = Project(files, self.options)
        return self._projects[root]

    def import_index(self, project: Project) -> ImportIndex:
        root = project.files.root
        self._indexes[root] = ImportIndex(Discovery(project), self._indexes.get(root))
        return self._indexes[root]

    def read(self, path: Path, limit: int = limits.SCRIPT_BYTES) -> bytes:
        """A file of any project seen so far; OSError for others, which a dump might name."""
        for project in self._projects.values():
            if project.files.is_file(path):
                return project.files.read(path, limit)
        raise FileNotFoundError(errno.ENOENT, "no such file in the project", str(path))

    def repository_path(self, path: Path) -> str:
        """The path as code hosts and baselines name it: from the root, with forward slashes."""
        here = Path.cwd()
        roots = [*filter(None, [repository_root(here)]), *sorted(self._projects), here]
        root = next((root for root in roots if path.is_relative_to(root)), None)
        return (path.relative_to(root) if root else path).as_posix()
