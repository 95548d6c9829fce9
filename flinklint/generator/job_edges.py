"""connect and setPhysicalEdges: the outputs that leave a chain become data sets and job edges."""

from collections.abc import Hashable, Mapping, Sequence

from flinklint.generator.chainability import Breaks
from flinklint.generator.dynamic_graph import converted_partitioner
from flinklint.generator.job_graph import (
    IntermediateDataSet,
    JobEdge,
    JobVertex,
    ResultPartitionType,
    StreamConfig,
)
from flinklint.generator.result_types import nodes_with_blocking_output, result_partition_type
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode


def connect_vertices(
    stream_graph: StreamGraph,
    vertices: Sequence[JobVertex],
    operators: Mapping[StreamNode, StreamConfig],
    breaks: Breaks,
) -> None:
    """`vertices` are in their order of creation, which becomes the order of each one's inputs."""
    for producer in vertices:
        blocking = nodes_with_blocking_output(producer)
        reusable: dict[Hashable, IntermediateDataSet] = {}
        for edge in producer.transitive_out_edges():
            consumer = operators[edge.target].vertex
            result_type = result_partition_type(stream_graph, edge, edge.source in blocking)
            key = _reuse_key(edge, consumer, result_type)
            # The edge to a cache joins no data set, but others may join a hybrid one that it made.
            if not edge.persistent and (data_set := reusable.get(key)):
                if data_set.result_type is ResultPartitionType.HYBRID_SELECTIVE:
                    data_set.result_type = ResultPartitionType.HYBRID_FULL
            else:
                data_set = IntermediateDataSet(producer, result_type)
                reusable.setdefault(key, data_set)
                producer.results.append(data_set)
            partitioner = converted_partitioner(edge)
            ship_strategy = edge.partitioner_name or partitioner.name
            job_edge = JobEdge(data_set, consumer, partitioner, ship_strategy, edge, breaks[edge])
            data_set.consumers.append(job_edge)
            consumer.inputs.append(job_edge)


def _reuse_key(edge: StreamEdge, consumer: JobVertex, result_type: ResultPartitionType) -> Hashable:
    """mayReuseNonChainedOutputs: outputs with equal keys share one data set."""
    if result_type.is_pipelined or result_type is ResultPartitionType.BLOCKING_PERSISTENT:
        return edge
    partitioner = converted_partitioner(edge)
    return (
        edge.source,
        result_type.is_hybrid,
        consumer.parallelism.value,
        consumer.max_parallelism.value if consumer.max_parallelism else None,
        edge.output_tag,
        partitioner,
        (edge.partitioner_identity or edge) if partitioner.is_by_function else None,
    )
