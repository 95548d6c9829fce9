"""Where a project begins. Nothing outside its root is read on a job's behalf."""

from pathlib import Path

_MARKERS = ("pyproject.toml", "flinklint.toml", "setup.py", "setup.cfg")


def repository_root(folder: Path) -> Path | None:
    return next((up for up in (folder, *folder.parents) if (up / ".git").exists()), None)


def project_root(path: Path) -> Path:
    """The git repository around a resolved path, else the widest folder that looks like its own."""
    folder = path if path.is_dir() else path.parent
    if repository := repository_root(folder):
        return repository
    here = Path.cwd()
    root = folder
    for up in folder.parents:
        if up in (Path.home(), Path(up.anchor)):
            break
        in_package = up == root.parent and (root / "__init__.py").exists()
        if up == here or in_package or any((up / marker).exists() for marker in _MARKERS):
            root = up
    return root
