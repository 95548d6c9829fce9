"""A job cut into stretches of one parallelism, and the rebalances that Flink puts between them."""

from collections import Counter
from collections.abc import Iterator, Mapping

from flinklint.generator.breaks import Cause
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import P
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.generator.traversal import breadth_first
from flinklint.job import Job
from flinklint.provenance.origin import Authority
from flinklint.rules.support.evidence import grouped
from flinklint.rules.support.steps import Step, is_own, script_order, steps

_NOT_CHOSEN = Trait.NON_PARALLEL | Trait.OPAQUE
_GATHERING = (Partitioner.HASH, Partitioner.GLOBAL)


class Stretch:
    """Operators of one parallelism, joined by forward edges.

    It is `pinned` if none of them runs at the job's default, and `stranded` if it was left at the
    default between pinned ones.
    """

    stranded = False

    def __init__(self, nodes: list[StreamNode], pinned: bool) -> None:
        self.nodes = sorted(nodes, key=script_order)
        self.pinned = pinned
        self.parallelism = self.nodes[0].parallelism
        self.has_source = any(not node.in_edges for node in nodes)
        self.has_sink = any(map(_is_end, nodes))
        self._at_ends = {node.parallelism for node in nodes if not node.in_edges or _is_end(node)}
        self.before: list[StreamNode] = []  # what is rebalanced into it
        self.after: list[StreamNode] = []

    def is_inner(self, node: StreamNode) -> bool:
        """Whether its parallelism is other than the very setting of a source or an end."""
        return node.parallelism not in self._at_ends

    @property
    def steps(self) -> list[Step]:
        return [step for node in self.nodes for step in steps(node)]


def blame_rebalances(job: Job) -> dict[Stretch | None, list[StreamEdge]]:
    """The implicit rebalances by the stretch that causes them; None where two defaults differ."""
    edges = [edge for edge in job.graph.stream_graph.edges if _is_implicit_rebalance(job, edge)]
    edges.sort(key=lambda edge: script_order(edge.target))
    stretch_of = _stretches_around(job, edges) if edges else {}
    stretches = list(dict.fromkeys(stretch_of.values()))
    # One call in a helper or a loop pins many stretches.
    pinned = (stretch for stretch in stretches if stretch.pinned)
    alike = grouped(pinned, lambda s: (s.parallelism.origin.place, s.has_source, s.has_sink))
    absorbed_by = {stretch: same[0] for same in alike for stretch in same}
    for stretch in stretches:
        pins = [stretch_of[node] for node in (*stretch.before, *stretch.after)]
        if all(pin.pinned for pin in pins) and _is_stranded(stretch, stretch_of):
            stretch.stranded = True
            # Once it is aligned, it and the pins around it are one stretch, and so one cause.
            absorbed_by.update(dict.fromkeys(pins, stretch))
    blamed: dict[Stretch | None, list[StreamEdge]] = {}
    for edge in edges:
        culprit = _culprit(stretch_of[edge.source], stretch_of[edge.target])
        blamed.setdefault(culprit and absorbed_by.get(culprit, culprit), []).append(edge)
    return blamed


def _is_end(node: StreamNode) -> bool:
    """A sink, an operator that acts as one, or the last step of a control stream."""
    broadcast = (edge.partitioner.value is Partitioner.BROADCAST for edge in node.out_edges)
    return Trait.SINK in node.traits or all(broadcast)


def _culprit(before: Stretch, after: Stretch) -> Stretch | None:
    suspects = (
        (after, after.stranded),
        (before, before.stranded),
        (after, after.pinned and after.has_sink),
        (before, before.pinned and before.has_source),
        (after, after.pinned),
        (before, before.pinned),
    )
    return next((stretch for stretch, guilty in suspects if guilty), None)


def _is_stranded(stretch: Stretch, stretch_of: Mapping[StreamNode, Stretch]) -> bool:
    """Work at the default between a narrow source and sink is a design, not an oversight."""
    pins = [*stretch.before, *stretch.after]
    if stretch.pinned or stretch.has_source or stretch.has_sink:
        return False
    if not (stretch.before and stretch.after and all(is_own(pin.parallelism) for pin in pins)):
        return False
    written = sum(Trait.HIDDEN not in step.traits for step in stretch.steps)
    inner = [stretch_of[pin].is_inner(pin) for pin in pins]
    if len({pin.parallelism.value for pin in pins}) == 1:
        return written == 0 or any(inner)
    return written == 0 or (written == 1 and all(inner))


def _stretches_around(job: Job, edges: list[StreamEdge]) -> dict[StreamNode, Stretch]:
    widths = Counter(node.parallelism.value for node in job.graph.stream_graph.nodes)
    usual = max(widths, key=lambda width: (width != 1, widths[width]))

    def keeps_default(node: StreamNode) -> bool:
        if node.parallelism.origin.authority is Authority.DUMP:  # which does not say who set it
            return node.parallelism.value == usual
        return not (is_own(node.parallelism) or is_forced(node))

    stretch_of: dict[StreamNode, Stretch] = {}
    for edge in edges:
        for end in (edge.source, edge.target):
            if end not in stretch_of:
                nodes = breadth_first([end], _forward_neighbours)
                stretch = Stretch(nodes, pinned=not any(map(keeps_default, nodes)))
                stretch_of.update(dict.fromkeys(nodes, stretch))
        stretch_of[edge.source].after.append(edge.target)
        stretch_of[edge.target].before.append(edge.source)
    return stretch_of


def is_forced(node: StreamNode) -> bool:
    """Whether Flink, or a key that has one value, leaves no choice of parallelism."""
    width, origin = node.parallelism
    if node.traits & _NOT_CHOSEN or (origin.authority is Authority.FLINK and width is not P):
        return True
    if width != 1:
        return False
    if origin.authority is Authority.DUMP:  # most likely a non-parallel source, or `windowAll`
        return all(edge.partitioner.value in _GATHERING for edge in node.in_edges)
    return any(Trait.CONSTANT_KEY in edge.source.traits for edge in node.in_edges)


def _is_implicit_rebalance(job: Job, edge: StreamEdge) -> bool:
    partitioner, origin = edge.partitioner
    if partitioner is not Partitioner.REBALANCE:
        return False
    if origin.authority not in (Authority.FLINK, Authority.DUMP):
        return False
    certain = {reason.cause for reason in job.graph.breaks[edge] if reason.unknown is None}
    asked_for = Cause.TARGET_STARTS_CHAIN in certain and is_own(edge.target.chaining)
    return (
        Cause.PARALLELISM in certain
        and not asked_for
        and Trait.INTERNAL not in edge.target.traits
        and not (is_forced(edge.source) or is_forced(edge.target))
    )


def _forward_neighbours(node: StreamNode) -> Iterator[StreamNode]:
    for edge in (*node.in_edges, *node.out_edges):
        even = edge.source.parallelism.value == edge.target.parallelism.value
        if even and edge.partitioner.value.is_forward:
            yield edge.target if edge.source is node else edge.source
