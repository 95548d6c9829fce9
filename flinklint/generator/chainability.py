"""isChainable, except that it does not stop at the first reason against."""

from collections import Counter
from collections.abc import Iterator

from flinklint.generator import options, versions
from flinklint.generator.breaks import Break, Cause
from flinklint.generator.differences import difference, strategy_breaks
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.partitioners import ExchangeMode, Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.provenance.origin import Authority

Breaks = dict[StreamEdge, tuple[Break, ...]]


def find_breaks(stream_graph: StreamGraph) -> Breaks:
    """Why each edge is not chained. One with no reason is chained, perhaps as a chained source."""
    test = _ChainabilityTest(stream_graph)
    breaks: Breaks = {}
    # An operator's chain is settled by its only input, so heads can be handed down.
    pending = [(node, node) for node in stream_graph.nodes if len(node.in_edges) != 1]
    while pending:
        node, head = pending.pop()
        for edge in node.out_edges:
            reasons = tuple(test.reasons(edge, head))
            explained = tuple(reason for reason in reasons if reason.cause is not Cause.UNEXPLAINED)
            breaks[edge] = explained or reasons
            if len(edge.target.in_edges) == 1:
                pending.append((edge.target, edge.target if breaks[edge] else head))
    return breaks


def is_chainable(edge: StreamEdge, breaks: Breaks) -> bool:
    return not breaks[edge] and len(edge.target.in_edges) == 1


def is_chained_source(edge: StreamEdge, breaks: Breaks) -> bool:
    return not breaks[edge] and _could_be_chained_source(edge)


def _could_be_chained_source(edge: StreamEdge) -> bool:
    return (
        edge.target.chaining.value is ChainingStrategy.HEAD_WITH_SOURCES
        and _is_new_source(edge.source)
        and len(edge.source.out_edges) == 1
    )


def _is_new_source(node: StreamNode) -> bool:
    return Trait.SOURCE in node.traits and Trait.LEGACY not in node.traits


class _ChainabilityTest:
    def __init__(self, stream_graph: StreamGraph) -> None:
        configuration, version = stream_graph.configuration, stream_graph.version
        self.enabled = configuration.get(options.CHAINING)
        self.chains_sources = version.has(versions.CHAINED_SOURCES)
        self.yields = version.has(versions.YIELDING_OPERATORS_LEAVE_LEGACY_SOURCES)
        self.compares_max_parallelism = (
            version.has(versions.MAX_PARALLELISM_MAY_BREAK_CHAINS)
            and not configuration.get(options.CHAIN_DIFFERENT_MAX_PARALLELISM).value
        )
        self.edges_per_input = Counter(
            (edge.target, edge.input_number) for edge in stream_graph.edges
        )

    def reasons(self, edge: StreamEdge, head: StreamNode) -> Iterator[Break]:
        """`head` starts the chain of the edge's source."""
        source, target = edge.source, edge.target
        uneven = list(difference(Cause.PARALLELISM, source.parallelism, target.parallelism))
        yield from _partitioner_breaks(edge, uneven)
        yield from uneven
        if len(target.in_edges) > 1 and not self._is_whole_input_from_source(edge):
            yield Break(Cause.SEVERAL_INPUTS, edge.union or target.origin)
        yield from difference(Cause.SLOT_SHARING_GROUP, source.slot_group, target.slot_group)
        if self.compares_max_parallelism:
            yield from difference(
                Cause.MAX_PARALLELISM, source.max_parallelism, target.max_parallelism
            )
        after_source = self.chains_sources and _is_new_source(source)
        yield from strategy_breaks(source.chaining, target.chaining, after_source)
        legacy_head = Trait.SOURCE | Trait.LEGACY in head.traits
        if self.yields and legacy_head and Trait.YIELDING in target.traits:
            yield Break(Cause.LEGACY_SOURCE, head.origin)
        if not self.enabled.value:
            yield Break(Cause.CHAINING_DISABLED, self.enabled.origin)

    def _is_whole_input_from_source(self, edge: StreamEdge) -> bool:
        return (
            self.chains_sources
            and _could_be_chained_source(edge)
            and self.edges_per_input[edge.target, edge.input_number] == 1
        )


def _partitioner_breaks(edge: StreamEdge, uneven: list[Break]) -> Iterator[Break]:
    partitioner, origin = edge.partitioner
    if not partitioner.is_forward:
        implicit = partitioner is Partitioner.REBALANCE and origin.authority is Authority.FLINK
        # A rebalance that nobody asked for is as certain as the difference behind it.
        basis = uneven[0] if implicit and uneven else Break(Cause.PARTITIONER)
        yield basis._replace(cause=Cause.PARTITIONER, origin=origin, detail=partitioner.name)
    elif (
        edge.exchange_mode is ExchangeMode.BATCH
        and partitioner is not Partitioner.FORWARD_FOR_CONSECUTIVE_HASH
    ):
        yield Break(Cause.BATCH_EXCHANGE, origin)
