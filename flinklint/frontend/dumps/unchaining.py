"""From recorded vertices back to a StreamGraph that the generator chains in the same way."""

from collections.abc import Mapping, Sequence

from flinklint.frontend.dumps.chain_text import Operator
from flinklint.frontend.dumps.edges import carries_committables, connect, partitioner_named
from flinklint.frontend.dumps.outlets import Outlets
from flinklint.frontend.dumps.recorded_vertices import RecordedInput, RecordedVertex
from flinklint.frontend.dumps.traits import infer_operators, is_planned
from flinklint.generator.breaks import Cause
from flinklint.generator.chainability import find_breaks
from flinklint.generator.job_graph import ResultPartitionType
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.partitioners import ExchangeMode, GlobalExchangeMode, Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.generator.traversal import connected_groups
from flinklint.provenance.origin import Authority, Origin, Setting

# Other edges take the graph's mode, since blocking alone is not why an edge is unchained.
_EXCHANGE_MODES = {
    ResultPartitionType.PIPELINED_BOUNDED: ExchangeMode.PIPELINED,
    ResultPartitionType.HYBRID_FULL: ExchangeMode.HYBRID_FULL,
    ResultPartitionType.HYBRID_SELECTIVE: ExchangeMode.HYBRID_SELECTIVE,
}


def unchain(graph: StreamGraph, vertices: Sequence[RecordedVertex]) -> None:
    """Fill an empty graph. Each chain's head has its inputs in the recorded order."""
    groups = _declared_groups(vertices, graph.batch)
    chains = {vertex.id: _add_chain(graph, vertex, groups.get(vertex.id)) for vertex in vertices}
    outlets = {key: Outlets(chain) for key, chain in chains.items()}
    crossings = {}
    for vertex in vertices:
        head = chains[vertex.id][0]
        for recorded in vertex.inputs:
            partitioner = partitioner_named(recorded.ship_strategy.text())
            source = outlets[recorded.producer].likeliest(partitioner, head)
            crossings[connect(source, head, recorded.ship_strategy)] = recorded
    infer_operators(graph)
    _set_exchanges(graph, crossings)
    for vertex in vertices:
        _hold_together(vertex, chains[vertex.id])
    _keep_apart(graph, [chain[0] for chain in chains.values()], crossings)
    _recognise_legacy_tables(graph, list(chains.values()))


def _declared_groups(vertices: Sequence[RecordedVertex], batch: bool) -> dict[str, Setting[str]]:
    """The dump has only random IDs. A group that Flink forms by itself is taken for `default`."""
    groups: dict[str, tuple[Origin, set[str]]] = {}
    for vertex in vertices:
        if group := vertex.slot_group:
            groups.setdefault(group.value, (group.origin, set()))[1].add(vertex.id)
    regions = [[vertex.id for vertex in vertices]]
    if batch and groups:
        pipelined = [
            (edge.producer, vertex.id)
            for vertex in vertices
            for edge in vertex.inputs
            if edge.result_type.is_pipelined
        ]
        regions = connected_groups(regions[0], pipelined)
    by_default = set(map(frozenset, regions))
    declared = [group for group in groups.values() if frozenset(group[1]) not in by_default]
    return {
        member: Setting(f"#{number}", origin)
        for number, (origin, members) in enumerate(declared, 1)
        for member in members
    }


def _add_chain(
    graph: StreamGraph, vertex: RecordedVertex, group: Setting[str] | None
) -> list[StreamNode]:
    def add(operator: Operator) -> StreamNode:
        node = StreamNode(len(graph.nodes) + 1, operator.name, vertex.origin, vertex.parallelism)
        node.description = operator.description
        node.parallelism_configured = vertex.parallelism.value > 0
        node.max_parallelism = vertex.max_parallelism
        node.slot_group = group or node.slot_group
        graph.nodes.append(node)
        return node

    sources = [add(source) for source in vertex.chain.sources]
    chain = [add(operator) for operator in vertex.chain.operators]
    chain[0].recorded_id = vertex.id
    for number, source in enumerate(sources, 1):
        StreamEdge(source, chain[0], Setting(Partitioner.FORWARD)).input_number = number
    for operator, node in zip(vertex.chain.operators, chain, strict=True):
        if operator.parent is not None:
            StreamEdge(chain[operator.parent], node, Setting(Partitioner.FORWARD))
    return chain


def _set_exchanges(graph: StreamGraph, crossings: Mapping[StreamEdge, RecordedInput]) -> None:
    for edge, recorded in crossings.items():
        result_type = recorded.result_type
        edge.exchange_mode = _EXCHANGE_MODES.get(result_type, ExchangeMode.UNDEFINED)
        edge.persistent = result_type is ResultPartitionType.BLOCKING_PERSISTENT
        if result_type is ResultPartitionType.PIPELINED_APPROXIMATE:
            graph.exchange_mode = GlobalExchangeMode.ALL_EDGES_PIPELINED_APPROXIMATE
        elif edge.exchange_mode is ExchangeMode.UNDEFINED:
            graph.exchange_mode = GlobalExchangeMode.ALL_EDGES_BLOCKING
            if carries_committables(edge):
                edge.exchange_mode = ExchangeMode.BATCH


def _hold_together(vertex: RecordedVertex, chain: Sequence[StreamNode]) -> None:
    """What was inferred from names gives way to the chain that Flink really built."""
    head, *followers = chain
    for node in followers:
        node.chaining = Setting(ChainingStrategy.ALWAYS)
        if Trait.YIELDING in node.traits:
            head.traits &= ~Trait.LEGACY
    if vertex.chain.sources:
        head.chaining = Setting(ChainingStrategy.HEAD_WITH_SOURCES)
        for edge in head.in_edges[: len(vertex.chain.sources)]:
            edge.source.traits = Trait.SOURCE | Trait.STATEFUL
    elif followers and head.chaining.value is ChainingStrategy.NEVER:
        head.chaining = Setting(ChainingStrategy.ALWAYS)
    if vertex.max_parallelism and vertex.max_parallelism.value == 1:
        head.traits |= Trait.NON_PARALLEL


def _keep_apart(
    graph: StreamGraph, heads: Sequence[StreamNode], crossings: Mapping[StreamEdge, RecordedInput]
) -> None:
    """Where nothing in the dump explains a boundary, its head starts a chain for reasons untold."""
    free = [head for head in heads if head.chaining.value is ChainingStrategy.ALWAYS]
    for head in free:
        head.chaining = Setting(ChainingStrategy.HEAD, head.origin)
    breaks = find_breaks(graph)
    for head in free:
        if all(breaks[edge][0].cause is not Cause.UNEXPLAINED for edge in head.in_edges):
            head.chaining = Setting(ChainingStrategy.ALWAYS)
    for edge in crossings:
        if not breaks[edge]:  # of all sources, only a legacy one is not chained to such a head
            edge.source.traits |= Trait.LEGACY


def _recognise_legacy_tables(graph: StreamGraph, chains: Sequence[Sequence[StreamNode]]) -> None:
    """SQL has no chaining calls, so only a legacy source keeps a writer out of a source's chain."""
    if all(len(chain) == 1 for chain in chains) and len(graph.nodes) > 2:
        return  # chaining may be off for the whole job
    for head, *followers in chains:
        nodes = (head, *followers)
        if Trait.SOURCE not in head.traits or not all(map(is_planned, nodes)):
            continue
        if any(Trait.YIELDING in node.traits for node in followers):
            continue
        for writer in (edge.target for node in nodes for edge in node.out_edges):
            unexplained = writer.chaining.origin.authority is Authority.DUMP
            if unexplained and Trait.YIELDING in writer.traits and is_planned(writer):
                head.traits |= Trait.LEGACY
                writer.chaining = Setting(ChainingStrategy.ALWAYS)
