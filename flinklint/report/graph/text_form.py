"""`graph --format text`: each vertex with its inputs and its chain, within 100 columns."""

from collections import defaultdict
from collections.abc import Iterator

from flinklint.provenance.origin import Origin
from flinklint.report.graph.picture import Box, Link, Picture, Row, group_label
from flinklint.report.paths import shown
from flinklint.report.terminal import COLUMNS, Style, printable, width, wrapped

PLACE_COLUMNS = 28


def as_text(picture: Picture, style: Style) -> Iterator[str]:
    heading = f"{printable(shown(picture.job.path))}: {picture.title}"
    yield from map(style.bold, wrapped(heading, COLUMNS))
    yield from wrapped(picture.summary, COLUMNS)
    inputs: defaultdict[int, list[Link]] = defaultdict(list)
    for link in picture.links:
        inputs[link.target].append(link)
    for box in picture.boxes:
        yield ""
        yield from _heading(box, style)
        for link in inputs[box.number]:
            yield from _input(picture, link, style)
        for row in box.rows:
            yield from _row(picture, row, style)
    footer = list(picture.caveats)
    if len(picture.groups) > 1:
        footer.insert(0, f"Slot groups: {', '.join(map(group_label, picture.groups))}.")
    if footer:
        yield ""
    for sentence in footer:
        yield from wrapped(sentence, COLUMNS)


def _heading(box: Box, style: Style) -> Iterator[str]:
    for line, beside in _columns(
        f"Vertex {box.number} · {box.facts}", box.vertex.id or "", "", "  "
    ):
        yield style.bold(line) + style.dim(beside)


def _input(picture: Picture, link: Link, style: Style) -> Iterator[str]:
    lead = f"from {link.source} by {link.strategy}: "
    for position, reason in enumerate(link.reasons):
        text, indent = (f"also, {reason.text}", "    ") if position else (lead + reason.text, "  ")
        for line, beside in _columns(text, _place(picture, reason.origin), indent, "    "):
            yield style.accent(line) + style.dim(beside)


def _row(picture: Picture, row: Row, style: Style) -> Iterator[str]:
    indent = f"  │ {row.branch}"
    below = "  │ " + " " * width(row.branch)
    name = f"{row.name} (hidden)" if row.hidden else row.name
    for line, beside in _columns(name, _place(picture, row.origin), indent, below):
        yield (style.dim(line) if row.hidden else line) + style.dim(beside)
    for finding in row.findings:
        yield below + style.level(finding.level, f"^ {finding.level}: {finding.rule}")


def _columns(text: str, aside: str, indent: str, below: str) -> Iterator[tuple[str, str]]:
    """The lines of `text`, the first with `aside` set against the right margin."""
    room = COLUMNS - width(indent) - max(width(aside) + 2, len(below) - len(indent))
    for position, line in enumerate(wrapped(text, room)):
        if position:
            yield below + line, ""
        else:
            padding = " " * (COLUMNS - width(indent + line + aside))
            yield indent + line, padding + aside if aside else ""


def _place(picture: Picture, origin: Origin) -> str:
    if origin.place is None:
        return ""
    if origin.place.path == picture.job.path:
        return f"line {origin.place.line}"
    text = f"{printable(origin.place.path.name)}:{origin.place.line}"
    return text if len(text) <= PLACE_COLUMNS else "…" + text[1 - PLACE_COLUMNS :]
