"""getResultPartitionType, and the checks on what it gives."""

from collections.abc import Sequence

from flinklint.generator.dynamic_graph import converted_partitioner
from flinklint.generator.job_graph import JobVertex, ResultPartitionType
from flinklint.generator.operators import DEFAULT_SLOT_SHARING_GROUP, Trait
from flinklint.generator.partitioners import ExchangeMode, GlobalExchangeMode, Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode

_PIPELINED, _BLOCKING = ResultPartitionType.PIPELINED_BOUNDED, ResultPartitionType.BLOCKING

_BY_EXCHANGE_MODE = {
    ExchangeMode.PIPELINED: _PIPELINED,
    ExchangeMode.BATCH: _BLOCKING,
    ExchangeMode.HYBRID_FULL: ResultPartitionType.HYBRID_FULL,
    ExchangeMode.HYBRID_SELECTIVE: ResultPartitionType.HYBRID_SELECTIVE,
    GlobalExchangeMode.ALL_EDGES_PIPELINED: _PIPELINED,
    GlobalExchangeMode.ALL_EDGES_PIPELINED_APPROXIMATE: ResultPartitionType.PIPELINED_APPROXIMATE,
    GlobalExchangeMode.ALL_EDGES_BLOCKING: _BLOCKING,
    GlobalExchangeMode.ALL_EDGES_HYBRID_FULL: ResultPartitionType.HYBRID_FULL,
    GlobalExchangeMode.ALL_EDGES_HYBRID_SELECTIVE: ResultPartitionType.HYBRID_SELECTIVE,
}


def result_partition_type(
    stream_graph: StreamGraph, edge: StreamEdge, output_blocks: bool
) -> ResultPartitionType:
    partitioner = converted_partitioner(edge)
    if edge.exchange_mode is not ExchangeMode.UNDEFINED:
        result_type = _BY_EXCHANGE_MODE[edge.exchange_mode]
    elif output_blocks:
        return _BLOCKING  # Flink drops this edge's buffer timeout
    else:
        result_type = _undefined_type(stream_graph.exchange_mode, partitioner)
    if result_type is _BLOCKING:
        _check_buffer_timeout(edge)
        return ResultPartitionType.BLOCKING_PERSISTENT if edge.persistent else _BLOCKING
    if result_type.is_hybrid and partitioner is Partitioner.BROADCAST:
        return ResultPartitionType.HYBRID_FULL
    return result_type


def nodes_with_blocking_output(vertex: JobVertex) -> set[StreamNode]:
    """Operators that emit only at the end of input, their direct followers, and all before them."""
    blocking: set[StreamNode] = set()
    for operator in reversed(vertex.operators):
        followers = [follower.node for follower in operator.followers]
        if Trait.OUTPUT_AT_END in operator.node.traits:
            blocking.update((operator.node, *followers))
        elif not blocking.isdisjoint(followers):
            blocking.add(operator.node)
    return blocking


def validate_hybrid_shuffle(stream_graph: StreamGraph, vertices: Sequence[JobVertex]) -> None:
    hybrid = [
        edge for vertex in vertices for edge in vertex.inputs if edge.source.result_type.is_hybrid
    ]
    if not hybrid:
        return
    if not stream_graph.batch:
        raise JobRejected(
            "Hybrid shuffles work only in BATCH mode.", hybrid[0].stream_edge.target.origin
        )
    for vertex in vertices:
        name, origin = vertex.head.node.slot_group
        if isinstance(name, str) and name != DEFAULT_SLOT_SHARING_GROUP:
            raise JobRejected(
                f"Hybrid shuffles do not support a named slot sharing group such as `{name}`.",
                origin,
                "Remove the group, or use blocking shuffles.",
            )


def _undefined_type(mode: GlobalExchangeMode, partitioner: Partitioner) -> ResultPartitionType:
    if mode is GlobalExchangeMode.FORWARD_EDGES_PIPELINED:
        return _PIPELINED if partitioner.is_forward else _BLOCKING
    if mode is GlobalExchangeMode.POINTWISE_EDGES_PIPELINED:
        return _PIPELINED if partitioner.is_pointwise else _BLOCKING
    return _BY_EXCHANGE_MODE[mode]


def _check_buffer_timeout(edge: StreamEdge) -> None:
    timeout, origin = edge.source.buffer_timeout
    if timeout != -1:
        raise JobRejected(
            f"`{edge.source.name}` has a buffer timeout, but its output is blocking.",
            origin if origin.place else edge.source.origin,
            "Remove the buffer timeout.",
        )
