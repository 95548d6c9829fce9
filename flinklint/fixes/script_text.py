"""A script as text in which stretches can be replaced, leaving every other byte as it is."""

import bisect
import functools
import io
import itertools
import re
import tokenize
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.kinds import Kind

_BEFORE_STATEMENT = (tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT)


class CannotEdit(Exception):
    """An edit cannot be written. The message is a sentence that says why."""


class Splice(NamedTuple):
    """`text` takes the place of the characters from `start` up to `end`."""

    path: Path
    start: int
    end: int
    text: str = ""


class Token(NamedTuple):
    kind: int
    text: str
    start: int
    end: int


class ScriptText:
    def __init__(self, path: Path, content: bytes, kind: Kind = Kind.PYTHON) -> None:
        self.path = path
        self.kind = kind
        try:
            self.encoding, _ = tokenize.detect_encoding(iter(content.splitlines(True)).__next__)
            self.text = content.decode(self.encoding)
        except (SyntaxError, UnicodeError) as error:
            raise CannotEdit(f"The file cannot be decoded: {error}.") from None
        if self.text.encode(self.encoding) != content:
            raise CannotEdit(f"Saving the file as {self.encoding} would change other bytes.")
        self._lines = io.StringIO(self.text, newline="").readlines()
        self._starts = [0, *itertools.accumulate(map(len, self._lines))]

    def offset(self, line: int, column: int = 1) -> int:
        return self._starts[min(line, len(self._starts)) - 1] + column - 1

    def line_start(self, offset: int) -> int:
        return self._starts[self._line_index(offset)]

    def line_end(self, offset: int) -> int:
        """Where the line's text ends, before its line break."""
        index = self._line_index(offset)
        return self._starts[index] + len(self._lines[index].rstrip("\r\n"))

    def next_line(self, offset: int) -> int:
        return self._starts[self._line_index(offset) + 1]

    def _line_index(self, offset: int) -> int:
        return min(bisect.bisect_right(self._starts, offset), len(self._lines)) - 1

    @functools.cached_property
    def tokens(self) -> Sequence[Token]:
        """The code's tokens, with no comments and no line breaks inside statements."""
        lines = (re.sub(r"\r\Z", "\n", line) for line in self._lines)
        try:
            return [
                Token(kind, text, self.offset(row, column + 1), self.offset(last, end + 1))
                for kind, text, (row, column), (last, end), _ in tokenize.generate_tokens(
                    lines.__next__
                )
                if kind not in (tokenize.COMMENT, tokenize.NL)
            ]
        except (SyntaxError, tokenize.TokenError) as error:
            raise CannotEdit(f"The file is not valid Python: {error.args[0]}.") from None

    def token_index(self, offset: int) -> int:
        """The index of the last token that starts at or before `offset`."""
        return bisect.bisect_right(self.tokens, offset, key=lambda token: token.start) - 1

    def starts_statement(self, index: int) -> bool:
        """Whether the token at `index` is the first of a logical line."""
        return index == 0 or self.tokens[index - 1].kind in _BEFORE_STATEMENT

    def splice(self, start: int, end: int, text: str = "") -> Splice:
        return Splice(self.path, start, end, text)

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """The new content. Insertions at one place keep their order."""
        pieces, position = [], 0
        for splice in sorted(splices, key=lambda splice: (splice.start, splice.end)):
            if splice.start < position:
                raise CannotEdit("Two edits overlap.")
            pieces += [self.text[position : splice.start], splice.text]
            position = splice.end
        try:
            return "".join([*pieces, self.text[position:]]).encode(self.encoding)
        except UnicodeEncodeError:
            raise CannotEdit(f"The new text cannot be written in {self.encoding}.") from None
