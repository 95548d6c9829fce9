"""A physical plan becomes transformations, as in Flink's `translateToPlan`."""

from collections.abc import Iterator, Sequence

from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.planner.exec_nodes import (
    Exchange,
    ExecNode,
    Sink,
    TableSourceScan,
    traits_of,
)
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.planner.sink_lowering import lower_sink
from flinklint.frontend.table.planner.streams import (
    DEFAULT,
    Stream,
    as_singleton,
    declared_parallelism,
)
from flinklint.generator import versions
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import (
    PartitionTransformation,
    PhysicalTransformation,
    Transformation,
    UnionTransformation,
)
from flinklint.provenance.origin import Setting

_SOURCE = Trait.SOURCE | Trait.PLANNED


def lower(sinks: Sequence[ExecNode], settings: Settings) -> list[Transformation]:
    """The last transformation of each sink. Raises JobRejected."""
    streams: dict[ExecNode, Stream] = {}
    for node in _inputs_first(sinks):
        streams[node] = _lower(node, [streams[source] for source in node.inputs], settings)
    return [streams[sink].transformation for sink in sinks]


def _inputs_first(sinks: Sequence[ExecNode]) -> Iterator[ExecNode]:
    seen: set[ExecNode] = set()
    pending = [(sink, False) for sink in reversed(sinks)]
    while pending:
        node, inputs_done = pending.pop()
        if inputs_done:
            yield node
        elif node not in seen:
            seen.add(node)
            pending += [(node, True), *((source, False) for source in reversed(node.inputs))]


def _lower(node: ExecNode, inputs: Sequence[Stream], settings: Settings) -> Stream:
    if isinstance(node, TableSourceScan):
        return _scan(node, settings)
    if isinstance(node, Sink):
        return lower_sink(node, inputs[0], settings)
    if isinstance(node, Exchange):
        return _exchange(node, inputs[0])
    if node.kind == "Union":
        union = UnionTransformation([stream.transformation for stream in inputs], node.origin)
        return Stream(union, inputs[0].parallelism)
    if not inputs:
        traits = _SOURCE | Trait.LEGACY | Trait.INPUT_FORMAT
        values = PhysicalTransformation(node.named(node.kind), node.origin, [], DEFAULT, traits)
        as_singleton(values, node.origin)
        return Stream.of(values)
    return _operator(node, inputs, settings)


def _exchange(node: Exchange, source: Stream) -> Stream:
    stream = source.partitioned(node.partitioner, node.origin)
    if node.keys and isinstance(stream.transformation, PartitionTransformation):
        stream.transformation.partitioner_name = f"HASH[{', '.join(node.keys)}]"
    return stream


def _operator(node: ExecNode, inputs: Sequence[Stream], settings: Settings) -> Stream:
    traits = traits_of(node)
    if settings.batch:
        traits &= ~(Trait.KEYED | Trait.STATEFUL)
    if node.kind == "Match" and node.event_time:
        inputs = [inputs[0].then("StreamRecordTimestampInserter", node.origin)]
    sources = [stream.transformation for stream in inputs]
    name = node.named(node.kind)
    operator = PhysicalTransformation(name, node.origin, sources, inputs[0].parallelism, traits)
    if node.kind == "Match" and settings.version.has(versions.MATCH_HEADS_CHAIN):
        operator.chaining = Setting(ChainingStrategy.HEAD)
    exchanges = [source for source in node.inputs if isinstance(source, Exchange)]
    if any(exchange.partitioner is Partitioner.GLOBAL for exchange in exchanges):
        as_singleton(operator, node.origin)
        if node.kind in ("TemporalSort", "IntervalJoin", "Match"):
            operator.max_parallelism = None
    return Stream.of(operator)


def _scan(node: TableSourceScan, settings: Settings) -> Stream:
    table, connector = node.table, node.table.connector
    if table.stream is not None:
        return Stream.of(table.stream).then(node.named("DataStreamToTable"), node.origin)
    traits = _SOURCE | Trait.STATEFUL | connector.source
    traits |= Trait.NONE if Trait.LEGACY in traits else Trait.COORDINATED
    traits |= Trait.GENERIC if connector.generic else Trait.NONE
    traits |= Trait.ASSIGNS_TIMESTAMPS if table.source_time else Trait.NONE
    declared = declared_parallelism(table, "scan.parallelism", connector.scan_parallelism, settings)
    parallelism = declared or settings.environment_parallelism
    source = PhysicalTransformation(node.named(table.name), node.origin, [], parallelism, traits)
    if declared is None:
        return Stream.of(source)
    source.parallelism_configured = True
    stream = Stream(source, DEFAULT)
    if table.gives is Changes.INSERTS:
        return stream
    if not table.schema.primary_key:
        error = JobRejected(
            f"The table `{table.name}` gives updates and has `scan.parallelism`, but no primary "
            "key by which to keep them in order.",
            declared.origin,
            "Declare a primary key, or leave the option out.",
        )
        settings.refuse(error)
    return stream.partitioned(Partitioner.HASH, declared.origin)
