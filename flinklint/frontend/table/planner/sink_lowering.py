"""The operators that stand for one sink, as in Flink's CommonExecSink."""

from flinklint.frontend.table import options
from flinklint.frontend.table.connectors import CONNECTORS, Connector, Writer
from flinklint.frontend.table.planner.exec_nodes import Sink
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.planner.streams import Stream, as_singleton, declared_parallelism, one
from flinklint.generator import versions
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import PhysicalTransformation, SinkPart, SinkTransformation
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown

_FUNCTION = Trait.SINK | Trait.LEGACY
_PART = Trait.SINK | Trait.INTERNAL
_STAMPED = (Writer.WRITER, Writer.COMMITTING, Writer.FILES)
_COMMITTING = (SinkPart("Writer", Trait.STATEFUL), SinkPart("Committer", Trait.STATEFUL))


def lower_sink(node: Sink, stream: Stream, settings: Settings) -> Stream:
    table = node.table
    writer, supported = _writer(table.connector, settings), table.connector.sink_parallelism
    declared = declared_parallelism(table, "sink.parallelism", supported, settings)
    # The filesystem connector sets the parallelism itself, out of the planner's sight.
    seen = None if writer is Writer.FILES else declared
    parallelism = seen or stream.parallelism
    resized = parallelism.value != stream.parallelism.value
    if resized and node.updating and not table.schema.primary_key:
        _refuse_to_reorder(node, stream, parallelism, settings)
    if not all(column.nullable for column in table.schema.columns(written=True)):
        stream = stream.then(node.named("ConstraintEnforcer"), node.origin)
    shuffle = settings.get(options.KEYED_SHUFFLE)
    by_key = parallelism.value != 1 and (shuffle == "FORCE" or (shuffle == "AUTO" and resized))
    if table.schema.primary_key and (by_key or node.materialize):
        origin = seen.origin if seen else node.origin
        stream = stream.partitioned(Partitioner.HASH, origin)._replace(parallelism=parallelism)
    if node.materialize:
        traits = Trait.KEYED | Trait.STATEFUL
        stream = stream.then(node.named("SinkMaterializer"), node.origin, traits, seen)
    if node.event_time and writer in _STAMPED:
        stream = stream.then(node.named("StreamRecordTimestampInserter"), node.origin, pinned=seen)
    return _write(node, stream, declared, settings)


def _writer(connector: Connector, settings: Settings) -> Writer:
    if connector.writer is not Writer.DISCARDING:
        return connector.writer
    return Writer.WRITER if settings.version.has(versions.DISCARDING_SINK_V2) else Writer.FUNCTION


def _refuse_to_reorder(
    node: Sink, stream: Stream, parallelism: Setting[Parallelism], settings: Settings
) -> None:
    """Unless the input may run at that very parallelism, for all that is known."""
    known = isinstance(stream.parallelism.value, int) and not isinstance(parallelism.value, Unknown)
    if known:
        error = JobRejected(
            f"The table `{node.table.name}` takes updates at a `sink.parallelism` of its own, but "
            "has no primary key by which to keep them in order.",
            parallelism.origin,
            "Declare a primary key, or leave the option out.",
            ((node.origin, "this query gives updates"),),
        )
        settings.refuse(error)


def _write(
    node: Sink, stream: Stream, declared: Setting[Parallelism] | None, settings: Settings
) -> Stream:
    table, origin = node.table, node.origin
    name, writer = node.named(table.name), _writer(table.connector, settings)
    if writer is Writer.DATA_STREAM:
        return stream.then("TableToDataStream", origin)
    if writer is Writer.COLLECT:
        return stream.then("Collect table sink", origin, _FUNCTION | Trait.PRINT, one(origin))
    if writer is Writer.FUNCTION:
        prints = Trait.PRINT if table.connector is CONNECTORS["print"] else Trait.NONE
        return stream.then(name, origin, _FUNCTION | prints, declared)
    if writer is Writer.FILES:
        return _write_files(node, stream, declared, settings)
    if "sink.buffer-flush.max-rows" in table.options and writer is Writer.COMMITTING:
        stream = stream._replace(parallelism=settings.environment_parallelism)
    sink = _sink_v2(name, origin, stream, declared)
    sink.topology = _COMMITTING if writer is Writer.COMMITTING else sink.topology
    sink.traits |= Trait.GENERIC if table.connector.generic else Trait.NONE
    return Stream.of(sink)


def _sink_v2(
    name: str, origin: Origin, stream: Stream, pinned: Setting[Parallelism] | None
) -> SinkTransformation:
    parallelism = pinned or stream.parallelism
    sink = SinkTransformation(name, origin, [stream.transformation], parallelism, Trait.PLANNED)
    sink.parallelism_configured = pinned is not None
    return sink


def _write_files(
    node: Sink, stream: Stream, declared: Setting[Parallelism] | None, settings: Settings
) -> Stream:
    table, origin = node.table, node.origin
    compacts = table.is_on("auto-compaction")
    if settings.batch:
        if compacts:
            settings.doubt("The compaction of files in a batch job is not predicted.", origin)
        return stream.then("Filesystem", origin, _FUNCTION | Trait.OUTPUT_FORMAT, declared)
    name = "streaming-writer" if compacts else "StreamingFileWriter"
    stream = writer = stream.then(name, origin, Trait.SINK | Trait.STATEFUL, declared)
    if compacts:
        stream = _coordinator(stream, "compact-coordinator", origin, settings)
        stream = stream.partitioned(Partitioner.BROADCAST, origin)
        stream = stream._replace(parallelism=writer.parallelism)
        stream = stream.then("compact-operator", origin, _PART | Trait.STATEFUL, declared)
    if table.partition_keys and "sink.partition-commit.policy.kind" in table.options:
        stream = _coordinator(stream, "PartitionCommitter", origin, settings)
    if not settings.version.has(versions.DISCARDING_SINK_V2):
        return stream.then("end", origin, _FUNCTION | Trait.INTERNAL, one(origin))
    end = _sink_v2("end", origin, stream, one(origin))
    end.traits |= Trait.INTERNAL
    return Stream.of(end)


def _coordinator(stream: Stream, name: str, origin: Origin, settings: Settings) -> Stream:
    traits = _PART | Trait.STATEFUL | Trait.PLANNED
    operator = PhysicalTransformation(name, origin, [stream.transformation], one(origin), traits)
    as_singleton(operator, origin)
    if settings.version.has(versions.FILE_COMMITTERS_HEAD_CHAINS):
        operator.chaining = Setting(ChainingStrategy.HEAD)
    return Stream.of(operator)
