"""A stretch of text in one of the user's files."""

from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    """Lines and columns count from 1, columns in code points, and the end column is exclusive.

    The path is absolute. The place of a call is its method name, not the whole fluent chain.
    """

    path: Path
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def at(cls, path: Path, line: int = 1, column: int = 1, width: int = 1) -> "Place":
        return cls(path, line, column, line, column + width)
