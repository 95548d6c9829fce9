"""What changes when the adaptive batch scheduler decides parallelism at run time."""

from collections.abc import Mapping, Sequence

from flinklint.generator import options
from flinklint.generator.job_graph import JobVertex, StreamConfig
from flinklint.generator.parallelism import UNDECIDED
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.generator.traversal import connected_groups
from flinklint.provenance.origin import Setting

_UNCHAINED = {
    Partitioner.FORWARD_FOR_UNSPECIFIED: Partitioner.RESCALE,
    Partitioner.FORWARD_FOR_CONSECUTIVE_HASH: Partitioner.HASH,
}


def converted_partitioner(edge: StreamEdge) -> Partitioner:
    """tryConvertPartitionerForDynamicGraph, for an edge that was not chained."""
    return _UNCHAINED.get(edge.partitioner.value, edge.partitioner.value)


def set_vertex_parallelisms_for_dynamic_graph(
    stream_graph: StreamGraph,
    vertices: Sequence[JobVertex],
    operators: Mapping[StreamNode, StreamConfig],
) -> None:
    if not stream_graph.dynamic:
        return
    if stream_graph.configuration.get(options.AUTO_PARALLELISM).value:
        for vertex in vertices:
            if not vertex.parallelism_configured:
                vertex.parallelism = Setting(UNDECIDED)
    forward_links = [
        (vertex, operators[edge.target].vertex)
        for vertex in vertices
        for edge in vertex.transitive_out_edges()
        if converted_partitioner(edge) is Partitioner.FORWARD
    ]
    for forward_group in connected_groups(vertices, forward_links):
        if len(forward_group) > 1:
            _unify(forward_group)


def _unify(forward_group: list[JobVertex]) -> None:
    """The group shares any parallelism that a member has, and the smallest max parallelism."""
    decided = [v.parallelism for v in forward_group if v.parallelism.value != UNDECIDED]
    limits = [
        Setting(limit.value, limit.origin)
        for vertex in forward_group
        if (limit := vertex.max_parallelism) and isinstance(limit.value, int)
    ]
    lowest = min(limits, key=lambda limit: limit.value, default=None)
    width = decided[0].value if decided else None
    if lowest and isinstance(width, int) and width > lowest.value:
        raise JobRejected(
            f"Vertices joined by forward edges run at parallelism {width}, but one of them has "
            f"max parallelism {lowest.value}.",
            lowest.origin,
            f"Raise the max parallelism to {width} or more.",
            ((decided[0].origin, f"parallelism {width}"),),
        )
    for vertex in forward_group:
        vertex.max_parallelism = lowest or vertex.max_parallelism
        if decided:
            vertex.parallelism = decided[0]
            vertex.parallelism_configured = True
