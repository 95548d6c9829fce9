"""Listing and reading thousands of files.

Paths are plain strings here: a Path costs more to make than a small file does to read.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from flinklint import limits
from flinklint.files import ProjectFiles

_FIRST_READ = 2**16
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)


class Folders:
    """Goes straight to the disk, but for what a revision or an edit replaces. May raise OSError."""

    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self.replaced = {str(up) for path in files.replaced for up in (path, *path.parents)}

    def entries(self, folder: str) -> Iterator[tuple[str, bool]]:
        """Each name, with whether it is a folder. Links to folders are left out: they can loop."""
        if folder in self.replaced:
            for child in self._files.children(Path(folder)):
                if self._is_file(child):
                    yield child.name, False
                elif self._files.is_dir(child) and not child.is_symlink():
                    yield child.name, True
            return
        with os.scandir(folder) as listing:
            for entry in listing:
                if entry.is_file(follow_symlinks=False):
                    yield entry.name, False
                elif entry.is_dir(follow_symlinks=False):
                    yield entry.name, True
                elif entry.is_symlink() and self._is_file(Path(entry.path)):
                    yield entry.name, False

    def content(self, path: str) -> bytes:
        if path in self.replaced:
            return self._files.read(Path(path))
        descriptor = os.open(path, _READ_FLAGS)
        try:
            content = os.read(descriptor, _FIRST_READ)
            if len(content) == _FIRST_READ:
                content += os.read(descriptor, limits.SCRIPT_BYTES)
            return content
        finally:
            os.close(descriptor)

    def _is_file(self, path: Path) -> bool:
        try:
            return self._files.is_file(path)
        except OSError:
            return False
