"""The only way to a project's files, so that a git revision or an edit can stand in for them."""

import errno
from collections.abc import Collection, Mapping
from pathlib import Path

from flinklint import limits


class ProjectFiles:
    """The files on disk under `root`, a resolved path. Nothing outside it seems to exist."""

    def __init__(self, root: Path) -> None:
        self.root = root

    @property
    def replaced(self) -> Collection[Path]:
        """The paths that are not as on disk."""
        return ()

    def read(self, path: Path, limit: int = limits.SCRIPT_BYTES) -> bytes:
        """The content of a file; OSError if it is absent, unreadable or larger than `limit`."""
        self._require(path)
        refuse_oversized(path, path.stat().st_size, limit)
        return path.read_bytes()

    def head(self, path: Path, size: int) -> bytes:
        """The first bytes of a file, however large it is."""
        self._require(path)
        with path.open("rb") as file:
            return file.read(size)

    def is_file(self, path: Path) -> bool:
        return path.is_file() and path.resolve().is_relative_to(self.root)

    def is_dir(self, path: Path) -> bool:
        return path.is_dir() and path.resolve().is_relative_to(self.root)

    def children(self, path: Path) -> list[Path]:
        return sorted(path.iterdir()) if self.is_dir(path) else []

    def _require(self, path: Path) -> None:
        if not self.is_file(path):
            raise FileNotFoundError(errno.ENOENT, "no such file in the project", str(path))


class OverlaidFiles(ProjectFiles):
    """Another set of files with some of them replaced: standard input, or a fix being tried."""

    def __init__(self, base: ProjectFiles, contents: Mapping[Path, bytes]) -> None:
        super().__init__(base.root)
        self.base = base
        self.contents = contents

    @property
    def replaced(self) -> Collection[Path]:
        return {*self.contents, *self.base.replaced}

    def read(self, path: Path, limit: int = limits.SCRIPT_BYTES) -> bytes:
        if path not in self.contents:
            return self.base.read(path, limit)
        refuse_oversized(path, len(self.contents[path]), limit)
        return self.contents[path]

    def head(self, path: Path, size: int) -> bytes:
        return self.contents[path][:size] if path in self.contents else self.base.head(path, size)

    def is_file(self, path: Path) -> bool:
        return path in self.contents or self.base.is_file(path)

    def is_dir(self, path: Path) -> bool:
        return self.base.is_dir(path)

    def children(self, path: Path) -> list[Path]:
        return self.base.children(path)


def refuse_oversized(path: Path, size: int, limit: int) -> None:
    if size > limit:
        raise OSError(errno.EFBIG, f"larger than the limit of {limit >> 20} MiB", str(path))
