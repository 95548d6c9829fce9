"""A source line as it stands on a screen: tabs expanded, wide characters two columns across."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from flinklint.provenance.place import Place
from flinklint.report.terminal import printable, width

CUT = "..."
_TAB = "    "


class ScreenLine:
    """Columns count from 0. `left` is the first one that is shown, and `room` how many are."""

    def __init__(self, text: str) -> None:
        text = text.rstrip()
        self._cells = [_TAB if cell == "\t" else printable(cell) for cell in text]
        self._starts = [0, *accumulate(map(width, self._cells))]
        self.width = self._starts[-1]
        self.indent = self._starts[len(text) - len(text.lstrip(" \t"))]

    def extent(self, place: Place) -> tuple[int, int]:
        last = len(self._cells)
        end = place.end_column - 1 if place.end_line == place.line else last
        return self._starts[min(place.column - 1, last)], self._starts[min(end, last)]

    def boundary(self, column: int) -> int:
        """The first column from `column` on that splits no character."""
        return self._starts[bisect_left(self._starts, column)]

    def right_edge(self, left: int, room: int) -> int:
        return self.width if self.width - left <= room else left + room - len(CUT)

    def window(self, left: int, room: int) -> str:
        right = self.right_edge(left, room)
        cut = CUT if left > self.indent and self.width else ""
        first = bisect_left(self._starts, min(left + len(cut), self.width))
        cells = self._cells[first : bisect_right(self._starts, right) - 1]
        return cut.ljust(self._starts[first] - left) + "".join(cells) + CUT * (right < self.width)
