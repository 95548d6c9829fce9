"""What every drawing of a job shows, so that text, DOT, Mermaid and HTML carry the same facts."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from flinklint.findings import Finding
from flinklint.generator.breaks import Break, Cause
from flinklint.generator.job_graph import JobEdge, JobVertex, SlotSharingGroup, StreamConfig
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import UNDECIDED
from flinklint.generator.stream_graph import StreamNode
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.job import Job
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.place import Place
from flinklint.report.terminal import printable
from flinklint.rules.support.wording import counted_slots, counted_vertices

DEEPEST_INDENT = 24
GROUP_COLOURS = ("#2f7ed8", "#d9822b", "#2a9d6f", "#a158c9", "#1a9fb5", "#c9578c", "#8a8f2a")
_DOUBTS = {Trait.OPAQUE: "unreadable code", Trait.GENERIC: "unknown connector"}


class Row(NamedTuple):
    """One step of the script in its chain. `branch` draws how it follows the step before."""

    branch: str
    name: str
    hidden: bool
    origin: Origin
    operator: StreamConfig
    findings: list[Finding]


class Box(NamedTuple):
    vertex: JobVertex
    number: int
    facts: str
    colour: str
    rows: list[Row]


class Reason(NamedTuple):
    text: str
    origin: Origin


class Link(NamedTuple):
    edge: JobEdge
    source: int
    target: int
    strategy: str
    reasons: list[Reason]  # the deciding one first


class Picture(NamedTuple):
    job: Job
    title: str
    summary: str
    caveats: list[str]
    groups: dict[SlotSharingGroup, str]  # with the colour of each
    boxes: list[Box]
    links: list[Link]
    findings: list[Finding]


def picture_of(job: Job, findings: Sequence[Finding]) -> Picture:
    graph = job.graph
    own = [finding for finding in findings if _concerns(finding, job)]
    own.sort(key=lambda finding: -finding.level)
    colours = {
        group: GROUP_COLOURS[number % len(GROUP_COLOURS)]
        for number, group in enumerate(graph.slot_sharing_groups)
    }
    boxes = [
        Box(
            vertex,
            vertex.index + 1,
            _facts(vertex, len(colours) > 1),
            colours[vertex.slot_sharing_group],
            [*_rows(vertex)],
        )
        for vertex in graph.vertices
    ]
    _mark(boxes, own)
    summary = (
        f"{graph.job_type} · Flink {graph.stream_graph.version} · "
        f"{counted_vertices(len(boxes))} · {counted_slots(graph.slots)}"
    )
    links = [_link(edge) for edge in graph.edges]
    caveats = list(map(printable, _caveats(job)))
    return Picture(job, printable(graph.name), summary, caveats, colours, boxes, links, own)


def group_label(group: SlotSharingGroup) -> str:
    return f"{printable(str(group.name))}: {counted_slots(group.slots)}"


def row_label(row: Row) -> str:
    """The row for forms that can neither dim nor decorate."""
    marks = "".join(f"  [{finding.level}: {finding.rule}]" for finding in row.findings)
    return f"{row.branch}{row.name}{' (hidden)' if row.hidden else ''}{marks}"


def _concerns(finding: Finding, job: Job) -> bool:
    """A finding belongs to the variants whose conditions it does not contradict."""
    sides = {condition.place: condition for condition in job.conditions if condition.place}
    return (not finding.jobs or job.path in finding.jobs) and all(
        sides.get(assumption.place, assumption) == assumption
        for assumption in finding.assumptions
        if assumption.place
    )


def _caveats(job: Job) -> Iterator[str]:
    graph = job.graph
    if job.conditions:
        yield f"With {' and '.join(condition.text for condition in job.conditions)}."
    yield from (f"Incomplete: {gap.cause}" for gap in job.gaps)
    yield from job.remarks
    if graph.slots.floors:
        yield "P is the cluster's default parallelism; set it with -p." + (
            " These chains and IDs hold if P differs from every parallelism that the job states."
            if graph.assumes_default_parallelism
            else ""
        )
    if graph.id_doubt:
        yield f"Generated IDs are not claimed: {graph.id_doubt}."


def _facts(vertex: JobVertex, several_groups: bool) -> str:
    parallelism = vertex.parallelism.value
    text = "parallelism " + ("auto" if parallelism == UNDECIDED else str(parallelism))
    if vertex.parallelism_override:
        text += f", overridden to {vertex.parallelism_override.value}"
    if vertex.max_parallelism:
        text += f" (max {vertex.max_parallelism.value})"
    if several_groups:
        text += f" · slot group {printable(str(vertex.slot_sharing_group.name))}"
    return text


def _rows(vertex: JobVertex) -> Iterator[Row]:
    """A straight chain stays at one indent; only a fork moves its branches to the right."""
    for source in vertex.operators:
        if not source.chain_index:
            yield from _operator_rows(source, "", "")
    pending = [(vertex.head, "" if vertex.head is vertex.operators[0] else "→ ", "")]
    while pending:
        operator, branch, indent = pending.pop()
        yield from _operator_rows(operator, branch[-DEEPEST_INDENT:], indent)
        if len(operator.followers) == 1:
            pending.append((operator.followers[0], indent + "→ ", indent))
            continue
        for position, follower in enumerate(reversed(operator.followers)):
            fork, below = ("├→ ", "│  ") if position else ("└→ ", "   ")
            pending.append((follower, indent + fork, (indent + below)[-DEEPEST_INDENT:]))


def _steps(node: StreamNode) -> Sequence[StreamNode | PhysicalTransformation]:
    return node.parts if len(node.parts) > 1 else [node]


def _operator_rows(operator: StreamConfig, branch: str, indent: str) -> Iterator[Row]:
    for position, step in enumerate(_steps(operator.node)):
        doubts = "".join(f" ({text})" for trait, text in _DOUBTS.items() if trait in step.traits)
        name = printable(step.name) + doubts
        hidden = Trait.HIDDEN in step.traits
        yield Row(indent + "+ " if position else branch, name, hidden, step.origin, operator, [])


def _mark(boxes: Sequence[Box], findings: Sequence[Finding]) -> None:
    """A finding goes on a step that was made or configured at the first place it labels."""
    row_at: dict[tuple[Place | None, str | None], Row] = {}
    rows = [row for box in boxes for row in box.rows]
    for row in sorted(rows, key=lambda row: row.hidden):
        for origin in (row.origin, *_own_settings(row)):
            for name in (row.operator.node.name, None):
                row_at.setdefault((origin.place, name), row)
    for finding in findings:
        places = (label.place for label in finding.labels)
        keys = product(places, (*finding.operators[:1], None))
        if found := next((row_at[key] for key in keys if key in row_at), None):
            found.findings.append(finding)


def _own_settings(row: Row) -> Iterator[Origin]:
    node = row.operator.node
    if row.branch.endswith("+ "):
        return
    declared_group = node.slot_group if node.slot_group_declared else None
    declared_width = node.parallelism if node.parallelism_configured or node.parts[1:] else None
    for setting in (declared_width, node.max_parallelism, declared_group, node.chaining, node.uid):
        if setting and setting.origin.authority is Authority.OPERATOR:
            yield setting.origin


def _link(edge: JobEdge) -> Link:
    strategy = printable(edge.ship_strategy)
    if not edge.source.result_type.is_pipelined:
        strategy += f", {edge.source.result_type.name}"
    if (tag := edge.stream_edge.output_tag) is not None:
        strategy += f", side output {printable(str(tag))}"
    if (source := edge.stream_edge.source) is not edge.source.producer.operators[-1].node:
        strategy += f", after {printable(_steps(source)[-1].name)}"
    breaks = [reason for reason in edge.breaks if not _goes_without_saying(reason, edge)]
    reasons = [Reason(printable(_reason_text(reason)), reason.origin) for reason in breaks]
    return Link(edge, edge.source.producer.index + 1, edge.target.index + 1, strategy, reasons)


def _goes_without_saying(reason: Break, edge: JobEdge) -> bool:
    """Flink's own rebalance is explained by the parallelism, and a keyed head by its shuffle."""
    if reason.origin.authority is not Authority.FLINK:
        return False
    causes = {other.cause for other in edge.breaks}
    if reason.cause is Cause.PARTITIONER:
        return edge.ship_strategy == "REBALANCE" and Cause.PARALLELISM in causes
    return reason.cause is Cause.TARGET_STARTS_CHAIN and Cause.PARTITIONER in causes


def _reason_text(reason: Break) -> str:
    if reason.cause is not Cause.PARTITIONER:
        return str(reason)
    asked = reason.origin.authority is Authority.OPERATOR and reason.origin.label
    return f"asked for by {reason.origin.label}" if asked else reason.cause.value
