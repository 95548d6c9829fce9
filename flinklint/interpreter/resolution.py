"""Finds the project's file behind an import."""

import ast
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from flinklint.files import ProjectFiles


def search_roots(script: Path, files: ProjectFiles) -> list[Path]:
    """Where absolute imports are looked for: each folder from the script's up to the project root.

    That covers `python job.py`, `python -m package.job`, `flink run -pyfs`, src layouts and the
    package folders that a pyproject.toml names.
    """
    above = (folder for folder in script.parent.parents if folder.is_relative_to(files.root))
    folders = [script.parent, *above]
    below = [folder / name for folder in folders for name in ("src", *_declared(folder, files))]
    return list(dict.fromkeys([*folders, *filter(files.is_dir, below)]))


def _declared(folder: Path, files: ProjectFiles) -> tuple[str, ...]:
    """The folders that a pyproject.toml says its packages are in."""
    try:
        return _package_folders(files.read(folder / "pyproject.toml"))
    except OSError:
        return ()


@lru_cache(maxsize=16)
def _package_folders(pyproject: bytes) -> tuple[str, ...]:
    if not any(key in pyproject for key in (b"from =", b"from=", b"where", b"package-dir")):
        return ()
    import tomllib

    try:
        tool = tomllib.loads(pyproject.decode("utf-8-sig")).get("tool", {})
        setuptools = tool.get("setuptools", {})
        listed = setuptools.get("packages")
        found = [
            *(package.get("from") for package in tool.get("poetry", {}).get("packages", ())),
            *(listed.get("find", {}).get("where", ()) if isinstance(listed, dict) else ()),
            setuptools.get("package-dir", {}).get(""),
        ]
    except (ValueError, AttributeError, TypeError):  # a broken file is the build tool's to report
        return ()
    return tuple(name for name in found if isinstance(name, str) and name.isprintable())


def find_module(name: str, roots: Sequence[Path], files: ProjectFiles) -> list[Path]:
    """The modules that importing dotted `name` loads, outermost first; empty if it is elsewhere.

    Each is a `.py` file, or the folder of a namespace package. The first root that has all of the
    name wins, and a bare folder only if no root has a file. What pip installed into a root is not
    the project's, unless the script is part of it.
    """
    parts = name.split(".")
    if parts[0] in sys.stdlib_module_names:
        return []
    folder_only: list[Path] = []
    for root in roots:
        chain = find_below(root, parts, files)
        if chain and root / parts[0] not in roots and parts[0] in _installed(root, files):
            return []
        if chain and chain[-1].suffix == ".py":
            return chain
        folder_only = folder_only or chain
    return folder_only


@lru_cache(maxsize=16)
def _installed(root: Path, files: ProjectFiles) -> frozenset[str]:
    """The top-level names of the distributions in a folder, as after `pip install --target`."""
    names: set[str] = set()
    for child in files.children(root):
        if child.name.endswith(".dist-info"):
            with suppress(OSError):
                lines = files.read(child / "RECORD").decode(errors="replace").splitlines()
                names.update(re.split(r"[/.]", line)[0] for line in lines)
    return frozenset(names)


def find_below(folder: Path, parts: Sequence[str], files: ProjectFiles) -> list[Path]:
    """Like `find_module`, for the parts of a name under one folder."""
    chain: list[Path] = []
    for part in parts:
        folder = folder / part
        module = folder.parent / f"{part}.py"
        if not part or "/" in part or len(part) > 200:
            return []
        is_folder = files.is_dir(folder)
        if is_folder and files.is_file(folder / "__init__.py"):
            chain.append(folder / "__init__.py")
        elif len(chain) == len(parts) - 1 and files.is_file(module):
            chain.append(module)
        elif is_folder:
            chain.append(folder)
        else:
            return []
    return chain


def find_relative(importer: Path, level: int, name: str | None, files: ProjectFiles) -> list[Path]:
    """Like `find_module`, for `from ..name import`."""
    if level > len(importer.parents):
        return []
    package = importer.parents[level - 1]
    if name:
        return find_below(package, name.split("."), files)
    return [package / "__init__.py" if files.is_file(package / "__init__.py") else package]


def package_folder(module: Path) -> Path | None:
    """Where the submodules of one of `find_module`'s results are, if it is a package."""
    if module.name == "__init__.py":
        return module.parent
    return None if module.suffix == ".py" else module


def imported_files(
    tree: ast.AST, path: Path, roots: Sequence[Path], files: ProjectFiles
) -> set[Path]:
    """The project's files that the import statements of one module may load, without running it."""
    found: set[Path] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                found.update(find_module(alias.name, roots, files))
        elif isinstance(node, ast.ImportFrom):
            if node.level:
                chain = find_relative(path, node.level, node.module, files)
            else:
                chain = find_module(node.module or "", roots, files)
            found.update(chain)
            if chain and (folder := package_folder(chain[-1])):
                for alias in node.names:
                    found.update(find_below(folder, [alias.name], files))
    return {module for module in found if module.suffix == ".py"}
