"""setSlotSharing and setCoLocation."""

from collections.abc import Sequence

from flinklint.generator.job_graph import JobVertex, SlotSharingGroup
from flinklint.generator.operators import DEFAULT_SLOT_SHARING_GROUP
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph
from flinklint.generator.traversal import connected_groups
from flinklint.provenance.unknown import Unknown


def set_slot_sharing(
    stream_graph: StreamGraph, vertices: Sequence[JobVertex]
) -> list[SlotSharingGroup]:
    """One name is one group, except that BATCH has a `default` for each pipelined region."""
    regions = _pipelined_regions(vertices) if stream_graph.batch else [list(vertices)]
    region_of = {vertex: number for number, region in enumerate(regions) for vertex in region}
    groups: dict[tuple[str | Unknown, int | None], SlotSharingGroup] = {}
    for vertex in vertices:
        name = vertex.head.node.slot_group.value
        key = (name, region_of[vertex] if name == DEFAULT_SLOT_SHARING_GROUP else None)
        if key not in groups:
            groups[key] = SlotSharingGroup(name, stream_graph.slot_group_resources.get(name))
        vertex.slot_sharing_group = groups[key]
        groups[key].vertices.append(vertex)
    return list(groups.values())


def set_co_location(vertices: Sequence[JobVertex]) -> None:
    groups: dict[str, list[JobVertex]] = {}
    for vertex in vertices:
        node = vertex.head.node
        if node.co_location_group is None:
            continue
        vertex.co_location_group = group = groups.setdefault(node.co_location_group, [])
        group.append(vertex)
        if group[0].slot_sharing_group is not vertex.slot_sharing_group:
            raise JobRejected(
                f"`{node.name}` must run beside `{group[0].head.node.name}`, but they are in "
                "different slot sharing groups.",
                node.origin,
                "Put both in one named slot sharing group.",
            )


def _pipelined_regions(vertices: Sequence[JobVertex]) -> list[list[JobVertex]]:
    links = [
        (edge.source.producer, vertex)
        for vertex in vertices
        for edge in vertex.inputs
        if edge.source.result_type.is_pipelined
    ]
    return connected_groups(vertices, links)
