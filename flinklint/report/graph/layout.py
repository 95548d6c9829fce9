"""Where boxes go on the page: in layers from top to bottom, with few crossings."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

GAP_BESIDE = 28
GAP_BELOW = 26
SWEEPS = 4
# An edge across more layers than this gets no lane of its own, which keeps the work linear.
LONGEST_LANE = 24


class Size(NamedTuple):
    width: float
    height: float


class Cell:
    """A box, an edge's label, or a piece of the lane that an edge takes through a layer."""

    def __init__(self, size: Size, layer: int) -> None:
        self.width, self.height = size
        self.layer = layer
        self.centre = self.top = self.layer_top = self.layer_bottom = 0.0
        self.above: list[Cell] = []
        self.below: list[Cell] = []

    @property
    def left(self) -> float:
        return self.centre - self.width / 2


class Layout(NamedTuple):
    size: Size
    boxes: list[Cell]
    routes: list[list[Cell]]  # for each edge, the cells between its boxes; the last is its label


def lay_out(boxes: Sequence[Size], edges: Sequence[tuple[int, int, Size]]) -> Layout:
    """`boxes` are in topological order. An edge is its source, its target and its label's size."""
    cells = [
        Cell(size, 2 * depth) for size, depth in zip(boxes, _depths(boxes, edges), strict=True)
    ]
    routes = [_route(cells[source], cells[target], label) for source, target, label in edges]
    layers: list[list[Cell]] = [[] for _ in range(max(cell.layer for cell in cells) + 1)]
    for cell in [*cells, *(cell for route in routes for cell in route)]:
        layers[cell.layer].append(cell)
    for layer in layers:
        _place(layer, [0.0] * len(layer))
    for sweep in range(SWEEPS):
        _sweep(layers, downwards=sweep % 2 == 1)
    return Layout(_settle(layers), cells, routes)


def _depths(boxes: Sequence[Size], edges: Sequence[tuple[int, int, Size]]) -> list[int]:
    """Each box goes below all its inputs; a source then sinks to just above its first consumer."""
    depths = [0] * len(boxes)
    for source, target, _ in sorted(edges):
        depths[target] = max(depths[target], depths[source] + 1)
    sunk: dict[int, int] = {}
    for source, target, _ in edges:
        if not depths[source]:
            sunk[source] = min(sunk.get(source, len(boxes)), depths[target] - 1)
    return [sunk.get(box, depth) for box, depth in enumerate(depths)]


def _route(source: Cell, target: Cell, label: Size) -> list[Cell]:
    crossed = range(source.layer + 1, target.layer - 1)
    lane = [Cell(Size(4, 0), layer) for layer in crossed] if len(crossed) <= LONGEST_LANE else []
    route = [*lane, Cell(label, target.layer - 1)]
    for upper, lower in zip([source, *route], [*route, target], strict=True):
        upper.below.append(lower)
        lower.above.append(upper)
    return route


def _sweep(layers: list[list[Cell]], downwards: bool) -> None:
    """Each cell wants to be in line with its neighbours in the layer just placed."""
    for layer in layers if downwards else reversed(layers):
        wanted = {
            cell: fmean(
                other.centre for other in (cell.above if downwards else cell.below) or [cell]
            )
            for cell in layer
        }
        layer.sort(key=wanted.__getitem__)
        _place(layer, [wanted[cell] for cell in layer])


def _place(layer: list[Cell], wanted: list[float]) -> None:
    """As near the wanted centres as fits: cells that would overlap move as one block."""
    offsets, edge = [], 0.0
    for cell in layer:
        offsets.append(edge + cell.width / 2)
        edge += cell.width + GAP_BESIDE
    blocks: list[tuple[float, int]] = []  # the shift of a run of cells, and their number
    for centre, offset in zip(wanted, offsets, strict=True):
        shift, count = centre - offset, 1
        while blocks and blocks[-1][0] > shift:
            earlier, more = blocks.pop()
            shift, count = (shift * count + earlier * more) / (count + more), count + more
        blocks.append((shift, count))
    shifts = (shift for shift, count in blocks for _ in range(count))
    for cell, offset, shift in zip(layer, offsets, shifts, strict=True):
        cell.centre = offset + shift


def _settle(layers: list[list[Cell]]) -> Size:
    """Give each layer its height and move everything to the origin."""
    cells = [cell for layer in layers for cell in layer]
    left = min(cell.left for cell in cells)
    top = 0.0
    for layer in layers:
        height = max((cell.height for cell in layer), default=0)
        for cell in layer:
            cell.centre -= left
            cell.top = cell.layer_top = top
            cell.layer_bottom = top + height
        top += height + GAP_BELOW
    return Size(max(cell.left + cell.width for cell in cells), top - GAP_BELOW)
