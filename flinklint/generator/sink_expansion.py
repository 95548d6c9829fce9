"""Flink's SinkTransformationTranslator: one Sink V2 becomes its writer, committer and the rest."""

from flinklint.generator import versions
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import UNDECIDED
from flinklint.generator.partitioners import ExchangeMode, Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import (
    PartitionTransformation,
    PhysicalTransformation,
    SinkPart,
    SinkTransformation,
    Transformation,
)
from flinklint.generator.versions import FlinkVersion
from flinklint.provenance.origin import Authority, Setting
from flinklint.provenance.unknown import Unknown, UnknownText

WRITER = "Writer"
COMMITTER = "Committer"


def expand_sink(sink: SinkTransformation, version: FlinkVersion) -> list[PhysicalTransformation]:
    """The operators of a sink in order, each reading the one before."""
    forced = sink.origin._replace(authority=Authority.FLINK)
    operators: list[PhysicalTransformation] = []
    upstream: Transformation = sink.inputs[0]
    for part in sink.topology:
        if part.partitioner:
            upstream = PartitionTransformation(upstream, part.partitioner, forced)
        upstream = operator = _operator(sink, part, upstream, version)
        if operators:
            operator.traits |= Trait.INTERNAL
        operators.append(operator)
        if part.name == WRITER:
            # Flink ends the failover region after a writer, so that committables are replayable.
            upstream = PartitionTransformation(operator, Partitioner.FORWARD, forced)
            upstream.exchange_mode = ExchangeMode.BATCH
    return operators


def _operator(
    sink: SinkTransformation, part: SinkPart, upstream: Transformation, version: FlinkVersion
) -> PhysicalTransformation:
    if part.name == WRITER:
        traits = sink.traits | Trait.YIELDING
    else:
        traits = sink.traits & (Trait.PLANNED | Trait.GENERIC) | Trait.SINGLE_ATTEMPT
    operator = PhysicalTransformation(
        f"{sink.name}: {part.name}",
        sink.origin,
        [upstream],
        sink.parallelism,
        traits | part.traits | Trait.SINK,
    )
    operator.parallelism_configured = (
        sink.parallelism.value != UNDECIDED
        and not part.copies_parallelism
        and (
            sink.parallelism_configured or version.has(versions.SINK_PARALLELISM_ALWAYS_CONFIGURED)
        )
    )
    if part.non_parallel:
        operator.parallelism = Setting(1)
        operator.parallelism_configured = True
        operator.traits |= Trait.NON_PARALLEL
    operator.max_parallelism = sink.max_parallelism
    operator.slot_group = sink.slot_group
    operator.chaining = sink.chaining
    operator.uid = _uid(sink, part)
    keys = [key for key in (sink.co_location_group, part.co_location_group) if key is not None]
    operator.co_location_group = ": ".join(keys) if keys else None
    return operator


def _uid(sink: SinkTransformation, part: SinkPart) -> Setting[str | Unknown] | None:
    if part.uid and (sink.uid is None or sink.uid.value == ""):
        raise JobRejected(
            f"This sink needs a uid, because its `{part.name}` has one.",
            sink.origin,
            'Call `.uid("...")` on the sink.',
        )
    if sink.uid is None or part.name == WRITER:
        return sink.uid
    if part.name == COMMITTER:
        prefix, suffix = "Sink Committer: ", ""
    elif part.uid:
        prefix, suffix = "", f": {part.uid}"
    else:
        return None
    uid, origin = sink.uid
    if isinstance(uid, Unknown):
        return Setting(UnknownText((prefix, uid, suffix)), origin)
    return Setting(prefix + uid + suffix, origin)
