"""Listing and reading thousands of files. Paths are plain strings here: a Path costs more to make
than a small file does to read."""

import os
from collections.abc import Iterator
from pathlib import Path

from flinklint import limits
from flinklint.files import ProjectFiles

_FIRST_READ = 2**16
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class Folders:
    """Works on any set of files, such as a git revision. Both methods may raise OSError."""

    def __init__(self, files: ProjectFiles) -> None:
        self.files = files

    def entries(self, folder: str) -> Iterator[tuple[str, bool]]:
        """The names of a folder's files and folders, each with whether it is a folder."""
        for child in self.files.children(Path(folder)):
            if self.files.is_file(child):
                yield child.name, False
            elif self.files.is_dir(child) and not child.is_symlink():
                yield child.name, True

    def content(self, path: str) -> bytes:
        return self.files.read(Path(path))


class DiskFolders(Folders):
    """Links to folders are not followed, so there are no loops."""

    def entries(self, folder: str) -> Iterator[tuple[str, bool]]:
        with os.scandir(folder) as listing:
            for entry in listing:
                if entry.is_file(follow_symlinks=False):
                    yield entry.name, False
                elif entry.is_dir(follow_symlinks=False):
                    yield entry.name, True
                elif entry.is_symlink() and self._leads_to_a_file(entry.path):
                    yield entry.name, False

    def content(self, path: str) -> bytes:
        descriptor = os.open(path, _READ_FLAGS)
        try:
            content = os.read(descriptor, _FIRST_READ)
            if len(content) == _FIRST_READ:
                content += os.read(descriptor, limits.SCRIPT_BYTES)
            return content
        finally:
            os.close(descriptor)

    def _leads_to_a_file(self, link: str) -> bool:
        try:
            return self.files.is_file(Path(link))
        except OSError:
            return False


def folders_of(files: ProjectFiles) -> Folders:
    return DiskFolders(files) if type(files) is ProjectFiles else Folders(files)
