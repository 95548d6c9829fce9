"""Putting edited scripts on disk, or showing what would change."""

import contextlib
import difflib
import io
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from flinklint.analysis.workspace import Workspace
from flinklint.errors import UsageError


def write_files(contents: Mapping[Path, bytes], workspace: Workspace) -> None:
    """Replace each file in one step, and none before all are ready: a fix may span several."""
    with contextlib.ExitStack() as cleanup:
        drafts = {}
        for path, content in contents.items():
            target = path.resolve()
            try:
                if target.read_bytes() != workspace.read(path):
                    raise UsageError(f"{path} changed while it was checked. Nothing was written.")
                drafts[_draft(target, content, cleanup)] = target
            except OSError as error:
                raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
        for draft, target in drafts.items():
            draft.replace(target)


def _draft(target: Path, content: bytes, cleanup: contextlib.ExitStack) -> Path:
    """A file beside `target` with its mode and owner, and the new content."""
    target.open("r+b").close()  # a read-only file is not to be replaced either
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".flinklint-")
    draft = Path(name)
    cleanup.callback(draft.unlink, missing_ok=True)
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(descriptor)
    status = target.stat()
    with contextlib.suppress(PermissionError, AttributeError):  # not ours to give; Windows
        os.chown(draft, status.st_uid, status.st_gid)
    shutil.copymode(target, draft)
    return draft


def unified_diff(name: str, old: bytes, new: bytes) -> bytes:
    """A patch for `git apply` or `patch -p1`, in the file's own encoding and line ends."""
    lines = difflib.diff_bytes(
        difflib.unified_diff,
        io.BytesIO(old).readlines(),
        io.BytesIO(new).readlines(),
        b"a/" + os.fsencode(name),
        b"b/" + os.fsencode(name),
    )
    ending = b"\n\\ No newline at end of file\n"
    return b"".join(line if line.endswith(b"\n") else line + ending for line in lines)
