"""preValidate: what cannot be combined with checkpointing."""

from flinklint.generator import options, versions
from flinklint.generator.checkpointing import checkpointing_enabled, unaligned_requested
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph


def pre_validate(stream_graph: StreamGraph) -> None:
    enabled, origin = checkpointing_enabled(stream_graph)
    if not enabled:
        return
    if stream_graph.version.has(versions.UNALIGNED_CUSTOM_PARTITIONER_REJECTED):
        _reject_unaligned_custom_partitioners(stream_graph)
    for node in stream_graph.nodes:
        if Trait.INPUT_SELECTABLE in node.traits:
            raise JobRejected(
                f"`{node.name}` chooses which input to read, which checkpointing does not support.",
                node.origin,
                related=((origin, "checkpointing is on"),),
            )


def _reject_unaligned_custom_partitioners(stream_graph: StreamGraph) -> None:
    unaligned, origin = unaligned_requested(stream_graph)
    forced = options.FORCE_UNALIGNED_CHECKPOINTS
    if not unaligned or stream_graph.configuration.get(forced).value:
        return
    for edge in stream_graph.edges:
        if edge.partitioner.value is Partitioner.CUSTOM:
            raise JobRejected(
                "Unaligned checkpoints do not support a custom partitioner.",
                edge.partitioner.origin,
                f"Use `key_by`, use aligned checkpoints, or set `{forced.key}` to `true`.",
                ((origin, "unaligned checkpoints are on"),),
            )
