"""A git revision as a set of files. Only plumbing commands are run, and they write nothing."""

import errno
import hashlib
import os
import subprocess
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from flinklint import limits
from flinklint.errors import UsageError
from flinklint.files import ProjectFiles, refuse_oversized
from flinklint.project.root import real_path

_ABSENT, _LINK, _SUBMODULE = "000000", "120000", "160000"
_MOST_LINKS = 40
# A hook sets these for its own repository, and they would mislead git in a submodule.
_LOCATING_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_PREFIX")


class _Blob(NamedTuple):
    repository: Path
    mode: str
    name: str

    def content(self, limit: int) -> bytes:
        """At most `limit` bytes."""
        with _start(self.repository, "cat-file", "blob", self.name) as process:
            assert process.stdout
            content: bytes = process.stdout.read(limit)
        if process.returncode and len(content) < limit:
            raise OSError(errno.EIO, "git does not have this file's content")
        return content


class RevisionFiles(ProjectFiles):
    """The working tree, with each file that differs from a revision as it was there.

    Files that git ignores, such as local settings, are therefore the same in both.
    """

    def __init__(self, root: Path, ref: str) -> None:
        super().__init__(root)
        self.changed: dict[Path, _Blob | None] = dict(_differences(root, _commit(root, ref)))
        self._contents: dict[Path, bytes] = {}
        self._children: dict[Path, set[Path]] = {}
        for path in (path for path, blob in self.changed.items() if blob):
            for child in (path, *path.parents[: len(path.relative_to(root).parts) - 1]):
                self._children.setdefault(child.parent, set()).add(child)

    @property
    def replaced(self) -> Collection[Path]:
        return self.changed

    def read(self, path: Path, limit: int = limits.SCRIPT_BYTES) -> bytes:
        self._require(path)
        path = self._resolved(path)
        if not (blob := self.changed.get(path)):
            return super().read(path, limit)
        content = self._contents.get(path) or blob.content(limit + 1)
        refuse_oversized(path, len(content), limit)
        return self._contents.setdefault(path, content)

    def head(self, path: Path, size: int) -> bytes:
        self._require(path)
        path = self._resolved(path)
        return blob.content(size) if (blob := self.changed.get(path)) else super().head(path, size)

    def is_file(self, path: Path) -> bool:
        path = self._resolved(path)
        if path not in self.changed:
            return super().is_file(path)
        blob = self.changed[path]
        return blob is not None and blob.mode != _LINK

    def is_dir(self, path: Path) -> bool:
        path = self._resolved(path)
        return path in self._children or (path not in self.changed and super().is_dir(path))

    def children(self, path: Path) -> list[Path]:
        folder = self._resolved(path)
        on_disk = folder.iterdir() if super().is_dir(folder) else ()
        kept = {child for child in on_disk if child not in self.changed}
        return sorted(path / child.name for child in kept | self._children.get(folder, set()))

    def _resolved(self, path: Path) -> Path:
        """Through symbolic links as the revision has them."""
        pending, resolved, links = list(reversed(path.parts)), Path(), 0
        while pending:
            name = pending.pop()
            resolved = resolved.parent if name == os.pardir else resolved / name
            if links < _MOST_LINKS and (target := self._link_target(resolved)):
                pending += reversed(target.parts)
                resolved, links = resolved.parent, links + 1
        return resolved

    def _link_target(self, path: Path) -> Path | None:
        if path not in self.changed:
            return path.readlink() if os.path.islink(path) else None  # noqa: PTH114 (never raises)
        blob = self.changed[path]
        return Path(os.fsdecode(blob.content(4096))) if blob and blob.mode == _LINK else None


def _commit(root: Path, ref: str) -> str:
    """Before the first commit, HEAD stands for the empty tree."""
    if name := _git(
        root, "rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"
    ):
        return name.decode().strip()
    empty_tree = _git(root, "hash-object", "-t", "tree", "--stdin", check=True).decode().strip()
    if ref == "HEAD" and _git(root, "symbolic-ref", "--quiet", "HEAD"):
        return empty_tree
    raise UsageError(f"git knows no revision `{ref}`. In a shallow clone, fetch it first.")


def _differences(root: Path, commit: str) -> Iterator[tuple[Path, _Blob | None]]:
    """Each path that differs, with its blob if the revision has one."""
    untracked = _git(root, "ls-files", "-z", "--others", "--exclude-standard", check=True)
    yield from ((root / os.fsdecode(name), None) for name in untracked.split(b"\0")[:-1])
    fields = _git(root, "diff-index", "-z", "--no-renames", commit, "--", check=True).split(b"\0")
    for entry, name in zip(fields[::2], fields[1::2], strict=False):
        mode, _, object_name, *_ = entry.decode().removeprefix(":").split()
        path, blob = root / os.fsdecode(name), _Blob(root, mode, object_name)
        if mode == _ABSENT:
            yield path, None
        elif mode == _SUBMODULE:
            yield from _differences(path, object_name) if (path / ".git").exists() else ()
        elif not _has_content(path, blob):  # git also lists a file that was only touched
            yield path, blob


def _has_content(path: Path, blob: _Blob) -> bool:
    if real_path(path) != path or not path.is_file():
        return False
    header = b"blob %d\0" % path.stat().st_size
    algorithm = "sha1" if len(blob.name) == 40 else "sha256"
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, header))
    except OSError:
        return False
    return digest.hexdigest() == blob.name


def _git(root: Path, *arguments: str, check: bool = False) -> bytes:
    with _start(root, *arguments) as process:
        output, complaint = process.communicate()
    if process.returncode and check:
        raise UsageError(f"git failed: {complaint.decode(errors='replace').strip()}")
    return b"" if process.returncode else output


def _start(root: Path, *arguments: str) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            ["git", "-c", "core.fsmonitor=false", *arguments],
            cwd=root,
            env={key: text for key, text in os.environ.items() if key not in _LOCATING_VARIABLES},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except OSError as error:
        raise UsageError(f"`--against` needs git, which cannot be run: {error.strerror}.") from None
