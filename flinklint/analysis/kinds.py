"""Which frontend a file is for, and a script as that frontend sees it."""

import re
from enum import Enum, auto
from importlib.util import decode_source
from pathlib import Path
from typing import Protocol

from flinklint.interpreter.sources import syntax_tree

_DUMP = rb'"(?:nodes|vertices|archive)\\?"\s*:'
_PYTHON = rb"(?m)^(?:\xef\xbb\xbf)?[ \t]*(?:from [\w.]+ import |import [\w.]+|#!.*python)"
_SQL = rb"(?im)^\W*(?:create\s+(?:temporary\s+)?table|insert\s+(?:into|overwrite))\s"


class Reader(Protocol):
    def read(self, path: Path) -> bytes: ...


class Kind(Enum):
    PYTHON = auto()
    SQL = auto()
    OTHER = auto()  # a dump, or no job at all


def kind_of(path: Path, files: Reader) -> Kind:
    """By its suffix. A file that has none, as on standard input, is told by its content."""
    if path.suffix:
        return {".py": Kind.PYTHON, ".sql": Kind.SQL}.get(path.suffix.lower(), Kind.OTHER)
    try:
        content = files.read(path)
    except OSError:
        return Kind.OTHER
    has_dump = re.search(_DUMP, content)
    # A log with a plan in it may well quote an import, in a traceback.
    may_be_python = not has_dump or (b"pyflink" in content and syntax_tree(content))
    if may_be_python and re.search(_PYTHON, content):
        return Kind.PYTHON
    return Kind.SQL if re.search(_SQL, content) and not has_dump else Kind.OTHER


def script_text(path: Path, files: Reader) -> str | None:
    """A Python or SQL file as its frontend sees it, with `\\n` for line ends. None for others."""
    kind = kind_of(path, files)
    try:
        if kind is Kind.PYTHON:
            return decode_source(files.read(path))
        if kind is Kind.SQL:
            return files.read(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    except (OSError, SyntaxError, UnicodeError, LookupError):
        pass
    return None
