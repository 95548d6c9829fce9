"""What hangs together in a graph, in an order that does not vary from run to run."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def breadth_first(
    starts: Iterable[Vertex], neighbours: Callable[[Vertex], Iterable[Vertex]]
) -> list[Vertex]:
    """The starts and all that they lead to, each once."""
    reached = list(dict.fromkeys(starts))
    seen = set(reached)
    for vertex in reached:
        for neighbour in neighbours(vertex):
            if neighbour not in seen:
                seen.add(neighbour)
                reached.append(neighbour)
    return reached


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
