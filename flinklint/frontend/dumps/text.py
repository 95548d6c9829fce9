"""The text of a dump, and the line and column of each offset in it."""

import json
import re
from bisect import bisect_left, bisect_right
from functools import cached_property
from pathlib import Path
from typing import Protocol

from flinklint.provenance.place import Place


class Text(Protocol):
    """Characters that can say where in a file they stand."""

    content: str

    def place(self, start: int, end: int) -> Place: ...


class FileText:
    """A whole file. A stray byte is harmless in a log around the JSON, so it is only marked."""

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        encoding = json.detect_encoding(data)
        errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
        self.content = data.decode(encoding, errors)

    def place(self, start: int, end: int) -> Place:
        return Place(self.path, *self._position(start), *self._position(end))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(ending.end() for ending in re.finditer(r"\r\n?|\n", self.content))]


class QuotedText:
    """The content of a JSON string that spans `start` to `end` of another text."""

    def __init__(self, content: str, outer: Text, start: int, end: int) -> None:
        self.content = content
        self.outer = outer
        self.start = start + 1
        self.end = end

    def place(self, start: int, end: int) -> Place:
        return self.outer.place(self._outer_offset(start), self._outer_offset(end))

    def _outer_offset(self, offset: int) -> int:
        escapes, surplus = self._escapes
        return self.start + offset + surplus[bisect_left(escapes, offset)]

    @cached_property
    def _escapes(self) -> tuple[list[int], list[int]]:
        """The offset of each escaped character, and the room that the escapes before it add."""
        escape = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
        escapes, surplus = [], [0]
        for match in escape.finditer(self.outer.content, self.start, self.end):
            escapes.append(match.start() - self.start - surplus[-1])
            surplus.append(surplus[-1] + len(match[0]) - 1)
        return escapes, surplus
