"""What lies upstream or downstream of some operators, each in one pass over the graph."""

from collections.abc import Callable, Iterable

from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.generator.traversal import breadth_first

EdgeTest = Callable[[StreamEdge], bool]


def having(trait: Trait, nodes: Iterable[StreamNode]) -> list[StreamNode]:
    return [node for node in nodes if trait in node.traits]


def upstream(nodes: Iterable[StreamNode], along: EdgeTest = lambda _: True) -> set[StreamNode]:
    """These operators, and all that feed them along edges that pass the test."""
    return set(breadth_first(nodes, lambda node: (e.source for e in node.in_edges if along(e))))


def downstream(nodes: Iterable[StreamNode], along: EdgeTest = lambda _: True) -> set[StreamNode]:
    """These operators, and all that they feed along edges that pass the test."""
    return set(breadth_first(nodes, lambda node: (e.target for e in node.out_edges if along(e))))
