"""What the page's side panel shows for a job, a vertex, an operator, an edge and a finding."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from flinklint.findings import Finding
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.provenance.place import Place
from flinklint.report.graph.markup import element, prose
from flinklint.report.graph.picture import Box, Link, Picture, Row, group_label
from flinklint.report.paths import shown
from flinklint.report.sources import Sources
from flinklint.report.terminal import printable

LONGEST_LINE = 400


def job_details(picture: Picture, sources: Sources, anchors: dict[int, str]) -> Iterator[Element]:
    """`anchors` has, by the identity of a finding, the row that it is marked on."""
    yield element("h2", "", picture.title)
    yield element("p", "quiet", picture.summary)
    for caveat in picture.caveats:
        yield prose("p", "caveat", caveat)
    yield element("h3", "", "Slot sharing groups")
    for group, colour in picture.groups.items():
        yield element("p", "group", group_label(group), style=f"--group:{colour}")
    yield element("h3", "", "Findings" if picture.findings else "No findings")
    for finding in picture.findings:
        card = _finding(finding, sources)
        if anchor := anchors.get(id(finding)):
            card.append(element("button", "", "Show in the graph", data_show=anchor))
        yield card


def vertex_details(box: Box) -> Iterator[Element]:
    vertex = box.vertex
    yield element("h2", "", f"Vertex {box.number}")
    yield element("p", "quiet", printable(vertex.name))
    yield _facts(
        ("Vertex ID", vertex.id or "not known"),
        ("Parallelism", vertex.running_parallelism),
        ("Max parallelism", vertex.max_parallelism or "derived from the parallelism"),
        ("Slot group", vertex.head.node.slot_group),
    )


def row_details(row: Row, sources: Sources) -> Iterator[Element]:
    operator, node = row.operator, row.operator.node
    yield element("h2", "", row.name)
    if row.hidden:
        yield prose("p", "quiet", f"PyFlink adds this operator for `{row.origin.label}`.")
    if len(node.parts) > 1:
        yield element(
            "p", "quiet", f"One of {len(node.parts)} Python steps fused into one operator."
        )
    for place in (row.origin.place, *reversed(row.origin.stack)):
        yield from _excerpt(place, sources)
    chaining = node.chaining if node.chaining.value is not ChainingStrategy.ALWAYS else None
    yield _facts(
        ("Operator ID", operator.id or "not known"),
        ("uid", node.uid or "none"),
        ("uid hash", node.uid_hash),
        ("Holds state", "yes" if Trait.STATEFUL in node.traits else None),
        ("Parallelism", node.parallelism),
        ("Max parallelism", node.max_parallelism),
        ("Slot group", node.slot_group),
        ("Chaining", chaining and Setting(chaining.value.name, chaining.origin)),
        ("Not fused", "; ".join(map(str, node.unfused))),
        ("Memory", ", ".join(use.name for use in operator.managed_memory)),
    )
    for finding in row.findings:
        yield _finding(finding, sources)


def link_details(link: Link, sources: Sources) -> Iterator[Element]:
    yield element("h2", "", f"Vertex {link.source} → vertex {link.target}")
    yield _facts(
        ("Ship strategy", link.strategy),
        ("Distribution", link.edge.distribution),
        ("Result type", link.edge.source.result_type.name),
    )
    yield element("h3", "", "Why the chain ends here")
    for reason in link.reasons:
        yield element("p", "", reason.text)
        yield from _excerpt(reason.origin.place, sources)


def _finding(finding: Finding, sources: Sources) -> Element:
    parts = [
        element("strong", "", f"{finding.level}: {finding.rule}"),
        prose("p", "", finding.message),
        *_excerpt(finding.primary.place, sources),
        *(prose("p", "quiet", text) for text in (finding.cost, finding.remedy) if text),
    ]
    return element("div", f"finding {finding.level}", parts)


def _facts(*facts: tuple[str, Setting[object] | str | None]) -> Element:
    table = element("dl")
    for name, fact in facts:
        if not fact:
            continue
        value = element("dd", "", printable(fact if isinstance(fact, str) else str(fact.value)))
        if not isinstance(fact, str):
            value.append(element("small", "", printable(_origin(fact.origin))))
        table.extend((element("dt", "", name), value))
    return table


def _origin(origin: Origin) -> str:
    if origin.authority is Authority.FLINK:
        return "decided by Flink"
    who = f"from {origin.label}" if origin.label else "as given"
    where = f" at {shown(origin.place.path)}:{origin.place.line}" if origin.place else ""
    return who + where + "".join(f", with {assumed.text}" for assumed in origin.assumptions)


def _excerpt(place: Place | None, sources: Sources) -> Iterator[Element]:
    if place is None:
        return
    parts = [element("figcaption", "", printable(f"{shown(place.path)}:{place.line}"))]
    if line := sources.quotable_line(place.path, place.line):
        start, end = (
            place.column - 1,
            place.end_column - 1 if place.end_line == place.line else None,
        )
        before, marked = line[:start].lstrip()[-LONGEST_LINE:], line[start:end][:LONGEST_LINE]
        after = line[start + len(marked) :][:LONGEST_LINE]
        pieces = (("span", before), ("mark", marked), ("span", after))
        parts.append(
            element("pre", "", (element(tag, "", printable(text)) for tag, text in pieces))
        )
    yield element("figure", "", parts)
