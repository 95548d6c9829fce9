"""What a transformation declared becomes the effective settings of its stream node."""

from collections.abc import Sequence

from flinklint.generator import options
from flinklint.generator.operators import ChainingStrategy, MemoryUse, Trait
from flinklint.generator.parallelism import UNDECIDED
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph, StreamNode
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.provenance.origin import Setting


def create_node(
    graph: StreamGraph, transformation: PhysicalTransformation, inputs: Sequence[StreamNode]
) -> StreamNode:
    parallelism = transformation.parallelism
    is_cache = Trait.HIDDEN | Trait.INTERNAL in transformation.traits  # Flink forgets its default
    if parallelism.value == UNDECIDED and not is_cache:
        parallelism = graph.configuration.default_parallelism
    node = StreamNode(
        transformation.number,
        operator_name(transformation),
        transformation.origin,
        parallelism,
        transformation.traits,
    )
    node.parallelism_configured = transformation.parallelism_configured
    node.max_parallelism = transformation.max_parallelism
    node.co_location_group = transformation.co_location_group
    node.uid = transformation.uid
    node.uid_hash = transformation.uid_hash
    node.description = transformation.description
    node.buffer_timeout = _buffer_timeout(graph, transformation)
    node.parts = transformation.parts()
    node.unfused = transformation.unfused
    # A broadcast-state operator is created anew here, without the strategy it was given.
    if Trait.BROADCAST_STATE not in node.traits:
        node.chaining = transformation.chaining
    _determine_slot_sharing_group(node, transformation, inputs)
    _declare_managed_memory(node, transformation)
    if graph.batch and Trait.KEYED in node.traits:
        _apply_batch_execution_settings(graph, node)
    return node


def validate_uid(graph: StreamGraph, node: StreamNode) -> None:
    generated, origin = graph.configuration.get(options.AUTO_GENERATE_UIDS)
    if generated or node.uid or node.uid_hash or node.traits & (Trait.PLANNED | Trait.OPAQUE):
        return
    hidden = Trait.HIDDEN in node.parts[0].traits
    raise JobRejected(
        f"`{node.name}` has no uid, and generated uids are switched off.",
        node.origin,
        "PyFlink adds this operator itself: let it fuse with one that has a uid, or allow "
        "generated uids."
        if hidden
        else 'Call `.uid("...")` on it.',
        ((origin, "generated uids are switched off"),),
    )


def operator_name(transformation: PhysicalTransformation) -> str:
    if Trait.SOURCE in transformation.traits:
        return f"Source: {transformation.name}"
    if Trait.SINK | Trait.LEGACY in transformation.traits:
        return f"Sink: {transformation.name}"
    return transformation.name


def _buffer_timeout(graph: StreamGraph, transformation: PhysicalTransformation) -> Setting[int]:
    if transformation.buffer_timeout and transformation.buffer_timeout.value >= 0:
        return transformation.buffer_timeout
    if graph.batch or not graph.configuration.get(options.BUFFER_TIMEOUT_ENABLED).value:
        return Setting(-1)
    return graph.configuration.get(options.BUFFER_TIMEOUT)


def _determine_slot_sharing_group(
    node: StreamNode, transformation: PhysicalTransformation, inputs: Sequence[StreamNode]
) -> None:
    """The declared group, else the one that all inputs share, else `default`."""
    if declared := transformation.slot_group:
        node.slot_group = Setting(declared.value.name, declared.origin)
        node.slot_group_declared = True
    elif len({upstream.slot_group.value for upstream in inputs}) == 1:
        node.slot_group = inputs[0].slot_group


def _declare_managed_memory(node: StreamNode, transformation: PhysicalTransformation) -> None:
    node.operator_memory_weight = transformation.operator_memory_weight
    node.slot_memory = transformation.slot_memory
    if Trait.PYTHON in node.traits:
        node.slot_memory |= {MemoryUse.PYTHON}
    if Trait.KEYED in node.traits:
        node.slot_memory |= {MemoryUse.STATE_BACKEND}


def _apply_batch_execution_settings(graph: StreamGraph, node: StreamNode) -> None:
    """A keyed operator sorts its input in BATCH, which takes memory and the head of a chain."""
    if node.chaining.value in (ChainingStrategy.ALWAYS, ChainingStrategy.HEAD_WITH_SOURCES):
        node.chaining = Setting(ChainingStrategy.HEAD)
    if graph.configuration.get(options.SORTED_INPUTS).value:
        sort_memory = graph.configuration.get(options.SORTED_INPUTS_MEMORY).value
        node.operator_memory_weight = max(1, sort_memory >> 20)
