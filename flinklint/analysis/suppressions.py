"""`# flinklint: ignore[rule, rule] reason`, and the lines that each such comment covers."""

import io
import re
import tokenize
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.kinds import Kind
from flinklint.provenance.place import Place

# Near misses such as `disable=` are matched too: they name no rule, and are reported for that.
_DIRECTIVE = (
    r"(?:#|--)\s*flinklint\s*:\s*"
    r"(?:ignore(?P<file>-file)?\s*\[(?P<rules>[^\]#]*)\]|ignore|disable|noqa|[\w-]+\[)"
    r"(?:(?!\s+#\s).)*"
)
_LAYOUT = (tokenize.NL, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


class Suppression(NamedTuple):
    """`place` runs from the `#` to the end of the reason. `rules` has the place of each name."""

    place: Place
    rules: Mapping[str, Place]
    lines: range
    is_for_the_file: bool


def suppressions_in(path: Path, text: str, kind: Kind = Kind.PYTHON) -> list[Suppression]:
    lines = text.split("\n")
    if kind is Kind.SQL:
        return list(_in_sql(path, lines, range(1, len(lines) + 1)))
    statements, comments = _statements_and_comments(text)
    found = list(_in_python(path, lines, statements, comments))
    if re.search(r"--\s*flinklint", text):
        code = [line[: comments.get(number)] for number, line in enumerate(lines, 1)]
        found += (item for statement in statements for item in _in_sql(path, code, statement))
    return sorted(found, key=lambda suppression: suppression.place)


def _statements_and_comments(text: str) -> tuple[list[range], dict[int, int]]:
    """The lines of each simple statement or header, and the column of the comment on a line."""
    statements, comments, start = [], {}, 0
    try:
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            line, column = token.start
            if token.type == tokenize.COMMENT:
                comments[line] = column
            elif token.type == tokenize.NEWLINE and start:
                statements.append(range(start, line + 1))
                start = 0
            elif token.type not in (*_LAYOUT, tokenize.NEWLINE):
                start = start or line
    except (tokenize.TokenError, SyntaxError):
        pass  # the comments above a syntax error still count
    return statements, comments


def _in_python(
    path: Path, lines: list[str], statements: list[range], comments: Mapping[int, int]
) -> Iterator[Suppression]:
    starting = {statement.start: statement for statement in statements}
    ending = {statement[-1]: statement for statement in statements}
    for number, column in comments.items():
        line = lines[number - 1]
        for match in re.compile(_DIRECTIVE).finditer(line, column):
            if line[:column].strip():
                covered = ending.get(number, range(number, number + 1))
            else:
                below = _next_code_line(lines, number)
                covered = starting.get(below, range(below, below + 1))
            yield _suppression(path, number, match, covered)


def _in_sql(path: Path, lines: list[str], within: range) -> Iterator[Suppression]:
    """Statements end at a semicolon, or with the Python statement that holds them."""
    start = within.start
    for number in within:
        code, dashes, _ = lines[number - 1].partition("--")
        ends_statement = code.rstrip().endswith(";")
        if dashes and (match := re.compile(_DIRECTIVE).search(lines[number - 1], len(code))):
            if code.strip():
                covered = range(start if ends_statement else number, number + 1)
            else:
                rest = range(number, within.stop)
                ends = (n for n in rest if lines[n - 1].partition("--")[0].rstrip().endswith(";"))
                covered = range(number, next(ends, rest[-1]) + 1)
            yield _suppression(path, number, match, covered)
        if ends_statement:
            start = number + 1


def _next_code_line(lines: list[str], number: int) -> int:
    below = range(number + 1, len(lines) + 1)
    return next((n for n in below if lines[n - 1].strip()[:1] not in ("", "#")), number)


def _suppression(path: Path, line: int, match: re.Match[str], covered: range) -> Suppression:
    rules = {
        name[0]: Place.at(path, line, match.start("rules") + name.start() + 1, len(name[0]))
        for name in re.finditer(r"[^\s,]+", match["rules"] or "")
    }
    place = Place.at(path, line, match.start() + 1, len(match[0].rstrip()))
    return Suppression(place, rules, covered, bool(match["file"]))
