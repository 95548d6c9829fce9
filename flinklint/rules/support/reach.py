"""What lies upstream or downstream of some operators, each in one pass over the graph."""

from collections.abc import Callable, Iterable

from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamEdge, StreamNode

EdgeTest = Callable[[StreamEdge], bool]


def having(trait: Trait, nodes: Iterable[StreamNode]) -> list[StreamNode]:
    return [node for node in nodes if trait in node.traits]


def upstream(nodes: Iterable[StreamNode], along: EdgeTest = lambda _: True) -> set[StreamNode]:
    """These operators, and all that feed them along edges that pass the test."""
    return set(spread(nodes, lambda node: (e.source for e in node.in_edges if along(e))))


def downstream(nodes: Iterable[StreamNode], along: EdgeTest = lambda _: True) -> set[StreamNode]:
    """These operators, and all that they feed along edges that pass the test."""
    return set(spread(nodes, lambda node: (e.target for e in node.out_edges if along(e))))


def spread(
    nodes: Iterable[StreamNode], neighbours: Callable[[StreamNode], Iterable[StreamNode]]
) -> list[StreamNode]:
    """Breadth first, each operator once."""
    reached = list(dict.fromkeys(nodes))
    seen = set(reached)
    for node in reached:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                reached.append(neighbour)
    return reached
