"""The files under a folder that could hold a job."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from flinklint.project.folders import Folders
from flinklint.project.patterns import Patterns
from flinklint.project.project import SETTINGS_FILES, Project

_DUMP_SUFFIXES = (".json", ".txt", ".log", ".out")
_FOREIGN_FOLDERS = frozenset(("__pycache__", "node_modules", "site-packages", "dist-packages"))
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")


class Listing(NamedTuple):
    """Ignored folders are left out. Ask `Discovery.is_ignored` about the files that matter."""

    scripts: list[str]
    dumps: list[str]
    unreadable: dict[str, OSError]


class _Filters(NamedTuple):
    """The patterns that hold in a folder, innermost first."""

    gitignores: tuple[Patterns, ...] = ()
    excludes: tuple[Patterns, ...] = ()

    def reject(self, path: str, is_folder: bool = False) -> bool:
        verdicts = (patterns.verdict(path, is_folder) for patterns in self.gitignores)
        ignored = next((verdict for verdict in verdicts if verdict is not None), False)
        return ignored or any(patterns.verdict(path, is_folder) for patterns in self.excludes)


class Discovery:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.folders = Folders(project.files)
        self._filters: dict[str, _Filters] = {}
        self._listings: dict[Path, Listing] = {}

    def under(self, folder: Path) -> Listing:
        """A folder that is asked for is searched even if it is itself ignored or excluded."""
        if folder not in self._listings:
            self._listings[folder] = self._walk(str(folder), self._filters_above(folder))
        return self._listings[folder]

    def is_ignored(self, path: str) -> bool:
        """For a listed file. Matching every file against a long .gitignore would take seconds."""
        return self._filters.get(path.rpartition(os.sep)[0], _Filters()).reject(path)

    def is_excluded(self, path: Path) -> bool:
        """By the settings of any folder above it."""
        above = (up for up in path.parents if up.is_relative_to(self.project.files.root))
        excludes = (self.project.settings_in(up).exclude for up in above)
        return any(patterns.verdict(str(path), path.is_dir()) for patterns in excludes if patterns)

    def _walk(self, top: str, outer: _Filters) -> Listing:
        listing = Listing([], [], {})
        pending = [(top, outer)]
        while pending:
            folder, outer = pending.pop()
            try:
                entries = dict(self.folders.entries(folder))
            except OSError as error:
                listing.unreadable[folder] = error
                continue
            if folder != top and any(marker in entries for marker in _ENVIRONMENT_MARKERS):
                continue
            filters = self._filters[folder] = self._filters_in(folder, entries, outer)
            prefix = folder.rstrip(os.sep) + os.sep
            for name, is_folder in entries.items():
                if is_folder:
                    if not _is_foreign(name) and not filters.reject(prefix + name, True):
                        pending.append((prefix + name, filters))
                elif name.endswith(".py"):
                    listing.scripts.append(prefix + name)
                elif name.lower().endswith(_DUMP_SUFFIXES) or _is_job_id(name):
                    listing.dumps.append(prefix + name)
        return listing

    def _filters_above(self, folder: Path) -> _Filters:
        root = self.project.files.root
        filters = _Filters((self._gitignore(root, ".git/info/exclude"),))
        for up in reversed(folder.parents):
            if up.is_relative_to(root):
                filters = self._filters_in(str(up), (".gitignore", *SETTINGS_FILES), filters)
        if folder == root:
            return filters
        # Patterns that cover the folder itself would cover all that is in it.
        return _Filters._make(
            tuple(patterns for patterns in group if not patterns.verdict(str(folder), True))
            for group in filters
        )

    def _filters_in(self, folder: str, names: Collection[str], outer: _Filters) -> _Filters:
        gitignores, excludes = outer
        if ".gitignore" in names:
            gitignores = (self._gitignore(Path(folder), ".gitignore"), *gitignores)
        if any(name in names for name in SETTINGS_FILES):
            exclude = self.project.settings_in(Path(folder)).exclude
            if exclude and exclude not in excludes:
                excludes = (exclude, *excludes)
        return _Filters(gitignores, excludes)

    def _gitignore(self, folder: Path, name: str) -> Patterns:
        try:
            text = self.project.files.read(folder / name).decode("utf-8-sig", "surrogateescape")
        except OSError:
            text = ""
        return Patterns(folder, [line for line in text.splitlines() if line[:1] not in ("", "#")])


def _is_foreign(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in _FOREIGN_FOLDERS


def _is_job_id(name: str) -> bool:
    """The history server names each archive after its job."""
    return len(name) == 32 and not name.strip("0123456789abcdef")
