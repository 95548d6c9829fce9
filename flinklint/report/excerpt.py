"""Source lines with marks under the labelled places."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path

from flinklint.findings import Label, Level
from flinklint.provenance.place import Place
from flinklint.report.paths import located
from flinklint.report.sources import Sources
from flinklint.report.terminal import COLUMNS, Style, printable, width, wrapped

_TAB = "    "
_CUT = "..."
_LEAD = 30  # columns kept before a mark in a line that is too long
_NARROWEST_LABEL = 48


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
        self._room = COLUMNS - self.gutter - len(" | ")

    def lines(self) -> Iterator[str]:
        for path in dict.fromkeys(label.place.path for label in self._labels):
            labels = [label for label in self._labels if label.place.path == path]
            if self._sources.quotable_line(path, labels[0].place.line) is None:
                yield from map(self._unquoted, labels)
            else:
                yield self._arrow(labels[0].place)
                yield self._row("")
                yield from self._quoted(path, sorted(labels))
                yield self._row("")

    def _arrow(self, place: Place) -> str:
        return f"{' ' * self.gutter}{self._style.accent('-->')} {printable(located(place))}"

    def _unquoted(self, label: Label) -> str:
        return f"{self._arrow(label.place)}  {self._paint(label)(printable(label.text))}".rstrip()

    def _row(self, text: str, number: int | str = "") -> str:
        return f"{self._style.accent(f'{number:>{self.gutter}} |')} {text}".rstrip()

    def _paint(self, label: Label) -> Callable[[str], str]:
        if label is self._labels[0]:
            return lambda text: self._style.level(self._level, text)
        return self._style.accent

    def _quoted(self, path: Path, labels: Sequence[Label]) -> Iterator[str]:
        last = 0
        for number, group in groupby(labels, lambda label: label.place.line):
            text = self._sources.quotable_line(path, number) or ""
            # A link of a chain says little without the one before it.
            above = text.lstrip().startswith(".") or (last > 0 and number == last + 2)
            first = max(number - above, last + 1)
            if last and first > last + 1:
                yield self._style.accent(_CUT)
            if first < number:
                context = _Line(self._sources.quotable_line(path, first) or "")
                yield self._row(context.window(0, self._room), first)
            yield from self._marked(_Line(text), number, list(group))
            last = number

    def _marked(self, line: "_Line", number: int, labels: Sequence[Label]) -> Iterator[str]:
        """A long line is shown in parts, each around the marks that fit in it."""
        left = None
        for label in labels:
            start, end = line.extent(label.place)
            if left is None or not self._fits(line, min(end, start + _LEAD), left):
                left = (
                    0
                    if self._fits(line, min(end, start + _LEAD), 0)
                    else line.boundary(start - _LEAD)
                )
                yield self._row(line.window(left, self._room), number)
            sign = "^" if label is self._labels[0] else "-"
            marks = sign * max(1, min(end, left + self._room) - start)
            yield from self._annotation(start - left, marks, label)

    def _fits(self, line: "_Line", column: int, left: int) -> bool:
        return line.width - left <= self._room or column - left <= self._room - len(_CUT)

    def _annotation(self, indent: int, marks: str, label: Label) -> Iterator[str]:
        paint, text = self._paint(label), printable(label.text)
        beside = indent + len(marks) + 1
        if width(text) <= self._room - beside or not text:
            yield self._row(" " * indent + paint(f"{marks} {text}".rstrip()))
        elif width(text) < indent:
            yield self._row(" " * (indent - width(text) - 1) + paint(f"{text} {marks}"))
        else:
            yield self._row(" " * indent + paint(marks))
            indent = min(indent, self._room - min(width(text), _NARROWEST_LABEL))
            for part in wrapped(text, self._room - indent):
                yield self._row(" " * indent + paint(part))


class _Line:
    """A source line as cells, one for each code point, and the screen column of each."""

    def __init__(self, text: str) -> None:
        self._cells = [_TAB if cell == "\t" else printable(cell) for cell in text.rstrip()]
        self._starts = [0, *accumulate(map(width, self._cells))]
        self.width = self._starts[-1]

    def extent(self, place: Place) -> tuple[int, int]:
        last = len(self._cells)
        end = place.end_column - 1 if place.end_line == place.line else last
        return self._starts[min(place.column - 1, last)], self._starts[min(end, last)]

    def boundary(self, column: int) -> int:
        """The first screen column from `column` on that splits no character."""
        return self._starts[bisect_left(self._starts, max(column, 0))]

    def window(self, left: int, room: int) -> str:
        right = self.width if self.width - left <= room else left + room - len(_CUT)
        first = bisect_left(self._starts, left + len(_CUT) if left else 0)
        cells = self._cells[first : bisect_right(self._starts, right) - 1]
        before = _CUT.ljust(self._starts[first] - left) if left else ""
        return before + "".join(cells) + (_CUT if right < self.width else "")
