"""`graph --format html`: one page that needs no network."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from importlib import resources
from xml.etree.ElementTree import Element, tostring

from flinklint.report.graph import html_details
from flinklint.report.graph.layout import Cell, Layout, Size, lay_out
from flinklint.report.graph.markup import element
from flinklint.report.graph.picture import Box, Link, Picture, Row
from flinklint.report.sources import Sources
from flinklint.report.terminal import width

# In pixels; page.css draws boxes and labels to these measures.
CHARACTER, ROW, HEADING, LABEL_LINE = 7.3, 22, 28, 16
NARROWEST, WIDEST = 190, 400
LONGEST_BOX = 24  # rows, beyond which a box scrolls


def as_html(pictures: Sequence[Picture], sources: Sources) -> str:
    assets = resources.files(__package__)
    script = assets.joinpath("page.js").read_text("utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = [
        Element("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": policy}),
        Element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", "", f"{pictures[0].title} · flinklint"),
        element("style", "", assets.joinpath("page.css").read_text("utf-8")),
    ]
    body = [
        _toolbar(pictures),
        *(_job(picture, f"job{number}", sources) for number, picture in enumerate(pictures)),
        element("script", "", script),
    ]
    page = element("html", "", [element("head", "", head), element("body", "", body)], lang="en")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}"


def _toolbar(pictures: Sequence[Picture]) -> Element:
    names = (
        ", ".join([picture.title, *(condition.text for condition in picture.job.conditions)])
        for picture in pictures
    )
    buttons = {
        "overview": "Overview",
        "out": "Zoom out",
        "in": "Zoom in",
        "fit": "Fit",
        "theme": "Theme",
    }
    controls = [
        element("select", "", (element("option", "", name) for name in names), aria_label="Job"),
        element("input", type="search", placeholder="Find a name or an ID", aria_label="Find"),
        *(element("button", "", text, data_action=action) for action, text in buttons.items()),
    ]
    return element("header", "", controls)


def _job(picture: Picture, key: str, sources: Sources) -> Element:
    layout = lay_out(
        [_box_size(box) for box in picture.boxes],
        [(link.source - 1, link.target - 1, _label_size(link)) for link in picture.links],
    )
    anchors: dict[int, str] = {}
    drawing = [_edges(picture, layout, key)]
    for link, route in zip(picture.links, layout.routes, strict=True):
        lines = [element("b", "", link.strategy), *(element("i", "", r.text) for r in link.reasons)]
        label = _clickable("label", lines, html_details.link_details(link, sources))
        drawing.append(_positioned(label, route[-1]))
    for box, cell in zip(picture.boxes, layout.boxes, strict=True):
        rows = []
        for position, row in enumerate(box.rows):
            rows.append(_row(row, anchor := f"{key}-{box.number}-{position}", sources))
            anchors.update((id(finding), anchor) for finding in row.findings)
        drawing.append(_positioned(_box(box, rows), cell, f"--group:{box.colour}"))
    extent = f"width:{layout.size.width:.0f}px;height:{layout.size.height:.0f}px"
    parts = [
        element("main", "", [element("div", "drawing", drawing, style=extent)]),
        element("aside", aria_live="polite"),
        element("template", "overview", html_details.job_details(picture, sources, anchors)),
    ]
    return element("section", "job", parts)


def _box(box: Box, rows: list[Element]) -> Element:
    facts = [element("b", "", str(box.number)), element("span", "", box.facts)]
    heading = _clickable("heading", facts, html_details.vertex_details(box))
    return element("div", "box", [heading, element("div", "rows", rows)])


def _row(row: Row, anchor: str, sources: Sources) -> Element:
    content = [element("span", "branch", row.branch), element("span", "name", row.name)]
    kind = "row hidden" if row.hidden else "row"
    if row.findings:
        kind += f" {max(finding.level for finding in row.findings)}"
        content.append(element("span", "badge", str(len(row.findings))))
    button = _clickable(kind, content, html_details.row_details(row, sources))
    button.set("id", anchor)
    button.set("data-find", f"{row.name} {row.operator.id or ''}".lower())
    return button


def _clickable(kind: str, content: list[Element], details: Iterable[Element]) -> Element:
    return element("button", kind, [*content, element("template", "", details)])


def _positioned(node: Element, cell: Cell, more: str = "") -> Element:
    measures = {"left": cell.left, "top": cell.top, "width": cell.width, "height": cell.height}
    node.set("style", "".join(f"{name}:{value:.0f}px;" for name, value in measures.items()) + more)
    return node


def _box_size(box: Box) -> Size:
    longest = max(len(box.facts) + 4, *(width(row.branch + row.name) + 3 for row in box.rows))
    height = HEADING + ROW * min(len(box.rows), LONGEST_BOX) + 10
    return Size(min(max(longest * CHARACTER + 24, NARROWEST), WIDEST), height)


def _label_size(link: Link) -> Size:
    longest = max(map(width, [link.strategy, *(reason.text for reason in link.reasons)]))
    return Size(
        min(longest * CHARACTER * 0.92 + 16, WIDEST), LABEL_LINE * (1 + len(link.reasons)) + 6
    )


def _edges(picture: Picture, layout: Layout, key: str) -> Element:
    tip = [element("path", d="M0 0L8 4L0 8z")]
    shape = {
        "refX": 7,
        "refY": 4,
        "markerWidth": 8,
        "markerHeight": 8,
        "markerUnits": "userSpaceOnUse",
    }
    svg = element("svg", "", [element("marker", "", tip, id=f"{key}-tip", orient="auto", **shape)])
    for link, route in zip(picture.links, layout.routes, strict=True):
        path = _path(layout.boxes[link.source - 1], route, layout.boxes[link.target - 1])
        kind = "edge pointwise" if link.edge.partitioner.is_pointwise else "edge"
        svg.append(element("path", kind, d=path, marker_end=f"url(#{key}-tip)"))
    return svg


def _path(source: Cell, route: list[Cell], target: Cell) -> str:
    """Straight down through each layer, bending only in the gaps between layers."""
    x, y = source.centre, source.layer_bottom
    steps = [f"M{x:.0f} {source.top + source.height:.0f}V{y:.0f}"]
    for cell in route:
        steps.append(f"{_bend(x, y, cell.centre, cell.layer_top)}V{cell.layer_bottom:.0f}")
        x, y = cell.centre, cell.layer_bottom
    entry = min(max(x, target.left + 24), target.left + target.width - 24)
    return "".join([*steps, _bend(x, y, entry, target.top - 8), "v8"])


def _bend(x: float, y: float, to_x: float, to_y: float) -> str:
    middle = (y + to_y) / 2
    return f"C{x:.0f} {middle:.0f} {to_x:.0f} {middle:.0f} {to_x:.0f} {to_y:.0f}"
