"""Where a project begins. Nothing outside its root is read on a job's behalf."""

import os
from pathlib import Path

_MARKERS = ("pyproject.toml", "flinklint.toml", "setup.py", "setup.cfg", "requirements.txt")


def real_path(path: str | os.PathLike[str]) -> Path:
    """Like `Path.resolve`, which raises RuntimeError on a symlink loop before Python 3.13."""
    return Path(os.path.realpath(path))


def repository_root(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None)


def project_root(path: Path) -> Path:
    """The git repository around a real path.

    Outside one, the outermost folder above it that is the working directory, has a project's
    files, or holds its package; but never the home folder or the root of the file system.
    """
    root = path if path.is_dir() else path.parent
    if repository := repository_root(root):
        return repository
    here, too_wide = Path.cwd(), (Path(os.path.expanduser("~")), Path(root.anchor))  # noqa: PTH111
    for up in root.parents:
        if up in too_wide:
            break
        holds_package = up == root.parent and (root / "__init__.py").exists()
        if up == here or holds_package or any((up / marker).exists() for marker in _MARKERS):
            root = up
    return root
