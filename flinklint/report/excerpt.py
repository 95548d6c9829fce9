"""Source lines with marks under the labelled places."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.findings import Label, Level
from flinklint.provenance.place import Place
from flinklint.report.paths import located
from flinklint.report.screen_line import CUT, ScreenLine
from flinklint.report.sources import Sources
from flinklint.report.terminal import Style, printable, width, wrapped

_WIDEST = 120  # code is not wrapped, and is cut only where it is longer than most styles allow
_LEAD = 30  # columns kept before and of a mark, in a line that is too long
_NARROWEST_LABEL = 40


class _Mark(NamedTuple):
    """Screen columns, counted from the left edge of what is shown of the line."""

    start: int
    end: int
    text: str
    is_primary: bool


class Excerpt:
    """The first label is the primary one. `gutter` is the width of the line numbers."""

    def __init__(
        self, labels: Sequence[Label], level: Level, sources: Sources, style: Style
    ) -> None:
        self._labels = labels
        self._level = level
        self._sources = sources
        self._style = style
        self.gutter = max(2, *(len(str(label.place.line)) for label in labels))
        self._room = _WIDEST - self.gutter - len(" | ")

    def lines(self) -> Iterator[str]:
        for path in dict.fromkeys(label.place.path for label in self._labels):
            labels = [label for label in self._labels if label.place.path == path]
            if self._sources.quotable_line(path, labels[0].place.line) is None:
                yield from (
                    self._unquoted(one) for one in labels if one.text or one is self._labels[0]
                )
            else:
                yield self._arrow(labels[0].place)
                yield self._row("")
                yield from self._quoted(path, sorted(labels))
                yield self._row("")

    def _arrow(self, place: Place) -> str:
        return f"{' ' * self.gutter}{self._style.accent('-->')} {printable(located(place))}"

    def _unquoted(self, label: Label) -> str:
        text = self._paint(printable(label.text), label is self._labels[0])
        return f"{self._arrow(label.place)}  {text}".rstrip()

    def _row(self, text: str, number: int | str = "") -> str:
        return f"{self._style.accent(f'{number:>{self.gutter}} |')} {text}".rstrip()

    def _paint(self, text: str, is_primary: bool) -> str:
        return self._style.level(self._level, text) if is_primary else self._style.accent(text)

    def _quoted(self, path: Path, labels: Sequence[Label]) -> Iterator[str]:
        lines = self._lines_around(path, {label.place.line for label in labels})
        is_tight = any(line.width > self._room for line in lines.values())
        margin = min(line.indent for line in lines.values() if line.width) if is_tight else 0
        for number, line in lines.items():
            if number - 1 not in lines and number > min(lines):
                yield self._style.accent(CUT)
            here = [label for label in labels if label.place.line == number]
            for left, marks in self._windows(line, here, margin).items():
                yield self._row(line.window(left, self._room), number)
                yield from map(self._row, self._annotations(marks) if marks else ())

    def _lines_around(self, path: Path, labelled: set[int]) -> dict[int, ScreenLine]:
        """With the link before a link of a chain, and any one line that stands between two."""

        def text(number: int) -> str:
            return self._sources.quotable_line(path, number) or ""

        numbers = labelled | {n - 1 for n in labelled if n > 1 and text(n).lstrip()[:1] == "."}
        numbers |= {number + 1 for number in numbers if number + 2 in numbers}
        return {number: ScreenLine(text(number)) for number in sorted(numbers)}

    def _windows(self, line: ScreenLine, labels: list[Label], left: int) -> dict[int, list[_Mark]]:
        """A long line is shown in parts, each with the marks that fall into it, by left edge."""
        windows: dict[int, list[_Mark]] = {}
        for label in labels:
            start, end = line.extent(label.place)
            if min(end, start + _LEAD) > line.right_edge(left, self._room):
                left = line.boundary(min(start - _LEAD, line.width - self._room))
            end = min(end, line.right_edge(left, self._room))
            start = max(start - left, 0)
            mark = _Mark(
                start, max(end - left, start + 1), printable(label.text), label is self._labels[0]
            )
            windows.setdefault(left, []).append(mark)
        return windows or {left: []}

    def _annotations(self, marks: list[_Mark]) -> Iterator[str]:
        """One row of marks, with the last one's text beside it and the others' hanging below."""
        row, column = "", 0
        for mark in marks:
            start = max(mark.start, column)
            signs = ("^" if mark.is_primary else "-") * (mark.end - start)
            row += " " * (start - column) + self._paint(signs, mark.is_primary)
            column = max(mark.end, column)
        hanging = [mark for mark in marks if mark.text]
        if marks[-1].text and column + 1 + width(marks[-1].text) <= self._room:
            row += " " + self._paint(hanging.pop().text, marks[-1].is_primary)
        yield row
        while hanging:
            mark = hanging.pop()
            indent = min(mark.start, self._room - min(width(mark.text), _NARROWEST_LABEL))
            for part in wrapped(mark.text, self._room - indent):
                yield self._stems(hanging, indent) + self._paint(part, mark.is_primary)

    def _stems(self, marks: list[_Mark], columns: int) -> str:
        """The lines that lead down from marks whose text is still to come."""
        stems = {mark.start: self._paint("|", mark.is_primary) for mark in marks}
        return "".join(stems.get(column, " ") for column in range(columns))
