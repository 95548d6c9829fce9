"""`graph --format mermaid`, which GitHub draws in Markdown."""

from collections.abc import Iterator, Sequence

from flinklint.report.graph.picture import Picture, Row, group_label, row_label

_PLAIN = frozenset(" ,.()+-/·→├└│")


def as_mermaid(pictures: Sequence[Picture]) -> Iterator[str]:
    yield '%%{init: {"flowchart": {"wrappingWidth": 480}}}%%'
    yield "flowchart TB"
    for number, picture in enumerate(pictures, 1):
        yield from _job(picture, f"job{number}")


def _job(picture: Picture, key: str) -> Iterator[str]:
    groups = (_text(group_label(group)) for group in picture.groups)
    caveats = map(_text, picture.caveats)
    heading = [f"<b>{_text(picture.title)}</b>", _text(picture.summary), *groups, *caveats]
    yield f'  {key}["{"<br>".join(heading)}"]'
    yield f"  style {key} fill:none,stroke:none"
    yield f"  {key} ~~~ {key}_1"
    for box in picture.boxes:
        lines = [f"<b>{box.number} · {_text(box.facts)}</b>", *map(_row, box.rows)]
        yield f'  {key}_{box.number}["{"<br>".join(lines)}"]'
    for number, (group, colour) in enumerate(picture.groups.items(), 1):
        members = ",".join(f"{key}_{vertex.index + 1}" for vertex in group.vertices)
        yield f"  classDef {key}group{number} fill:{colour}1a,stroke:{colour}"
        yield f"  class {members} {key}group{number}"
    for link in picture.links:
        lines = [f"<b>{_text(link.strategy)}</b>", *(_text(why.text) for why in link.reasons)]
        yield f'  {key}_{link.source} -->|"{"<br>".join(lines)}"| {key}_{link.target}'


def _row(row: Row) -> str:
    text = _text(row_label(row))
    if row.findings:
        return f"<b>{text}</b>"
    return f"<i>{text}</i>" if row.hidden else text


def _text(text: str) -> str:
    """Entity codes keep text from being read as HTML, Markdown, an icon or Mermaid's own syntax."""
    return "".join(char if char.isalnum() or char in _PLAIN else f"#{ord(char)};" for char in text)
