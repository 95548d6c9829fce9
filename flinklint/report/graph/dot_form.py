"""`graph --format dot`, for Graphviz."""

from collections.abc import Iterator, Sequence
from html import escape

from flinklint.findings import Level
from flinklint.report.graph.picture import Box, Picture, Row, group_label, row_label

_LEVEL_COLOURS = {Level.NOTE: "#1f6feb", Level.WARNING: "#9a6700", Level.ERROR: "#cf222e"}
# Graphviz refuses a label that is much longer than this in one piece.
_LONGEST_TEXT = 2000


def as_dot(pictures: Sequence[Picture]) -> Iterator[str]:
    yield "digraph flinklint {"
    yield '  graph [fontname="Helvetica", labelloc=t];'
    yield '  node [fontname="Helvetica", fontsize=11, shape=plain];'
    yield '  edge [fontname="Helvetica", fontsize=10];'
    for number, picture in enumerate(pictures, 1):
        yield from _job(picture, f"job{number}")
    yield "}"


def _job(picture: Picture, key: str) -> Iterator[str]:
    groups = (
        f'<font color="{colour}">■ {_text(group_label(group))}</font>'
        for group, colour in picture.groups.items()
    )
    caveats = map(_text, picture.caveats)
    heading = [f"<b>{_text(picture.title)} </b>", _text(picture.summary), *groups, *caveats]
    yield f"  subgraph cluster_{key} {{"
    yield f'    color="#d0d7de"; label=<{"<br/>".join(heading)}>;'
    for box in picture.boxes:
        yield f"    {key}_{box.number} [label=<{_table(box)}>];"
    for link in picture.links:
        lines = [f"<b>{_text(link.strategy)}</b>", *(_text(why.text) for why in link.reasons)]
        label = "".join(f' {line}<br align="left"/>' for line in lines)
        yield f"    {key}_{link.source} -> {key}_{link.target} [label=<{label}>];"
    yield "  }"


def _table(box: Box) -> str:
    heading = f'<font color="white"><b>{box.number}</b> · {_text(box.facts)}</font>'
    return (
        f'<table color="{box.colour}" cellborder="0" cellspacing="0" cellpadding="3">'
        f'<tr><td align="left" bgcolor="{box.colour}">{heading}</td></tr>'
        f"{''.join(map(_row, box.rows))}</table>"
    )


def _row(row: Row) -> str:
    colour = "#8c959f" if row.hidden else "black"
    if row.findings:
        colour = _LEVEL_COLOURS[max(finding.level for finding in row.findings)]
    return f'<tr><td align="left"><font color="{colour}">{_text(row_label(row))} </font></td></tr>'


def _text(text: str) -> str:
    """Graphviz expands `\\N` and the like even inside an HTML label."""
    return escape(text[:_LONGEST_TEXT]).replace("\\", "\\\\")
