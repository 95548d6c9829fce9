"""Vertices that hang together: forward groups and pipelined regions."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def connected_groups(
    vertices: Sequence[Vertex], links: Sequence[tuple[Vertex, Vertex]]
) -> list[list[Vertex]]:
    """The connected components, with members in the order of `vertices`."""
    if not links:
        return [[vertex] for vertex in vertices]
    from networkx.utils import UnionFind  # slow to import, and most jobs never get here

    roots: UnionFind[Vertex] = UnionFind()
    for link in links:
        roots.union(*link)
    groups: dict[Vertex, list[Vertex]] = {}
    for vertex in vertices:
        groups.setdefault(roots[vertex], []).append(vertex)
    return list(groups.values())
