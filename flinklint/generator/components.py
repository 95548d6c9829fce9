"""Vertices that hang together: forward groups and pipelined regions."""

from collections.abc import Sequence

from flinklint.generator.job_graph import JobVertex


def connected_groups(
    vertices: Sequence[JobVertex], links: Sequence[tuple[JobVertex, JobVertex]]
) -> list[list[JobVertex]]:
    """The connected components, with members in the order of `vertices`."""
    if not links:
        return [[vertex] for vertex in vertices]
    from networkx.utils import UnionFind  # slow to import, and most jobs never get here

    roots: UnionFind[JobVertex] = UnionFind()
    for link in links:
        roots.union(*link)
    groups: dict[JobVertex, list[JobVertex]] = {}
    for vertex in vertices:
        groups.setdefault(roots[vertex], []).append(vertex)
    return list(groups.values())
