"""The names and descriptions of vertices."""

from collections.abc import Callable, Iterator, Sequence

from flinklint.generator import options
from flinklint.generator.job_graph import JobGraph, JobVertex, StreamConfig
from flinklint.generator.stream_graph import StreamGraph, StreamNode

Label = Callable[[StreamConfig], str]


def chained_name(head: StreamConfig, operators: Sequence[StreamConfig]) -> str:
    """createChainedName: `a -> (b, c -> d)`."""
    return _cascade(head, _labels(operators, lambda node: node.name), ", ")


def add_vertex_index_prefix(stream_graph: StreamGraph, vertices: Sequence[JobVertex]) -> None:
    if stream_graph.configuration.get(options.VERTEX_INDEX_PREFIX).value:
        for vertex in vertices:
            vertex.name = f"[vertex-{vertex.index}]{vertex.name}"


def vertex_description(graph: JobGraph, vertex: JobVertex) -> str:
    """setVertexDescription. Made on demand, since a tree grows with the square of its depth."""
    label = _labels(vertex.operators, _description)
    if graph.stream_graph.configuration.get(options.VERTEX_DESCRIPTION_MODE).value == "CASCADING":
        return _cascade(vertex.head, label, " , ")
    return "".join(f"{branch}{label(config)}\n" for branch, config in _tree(vertex.head))


def _tree(head: StreamConfig) -> Iterator[tuple[str, StreamConfig]]:
    """Each operator of a chain with the branches drawn before it."""
    pending = [("", "", head)]
    while pending:
        branch, indent, config = pending.pop()
        yield branch, config
        for position, follower in enumerate(reversed(config.followers)):
            own, below = (":- ", ":  ") if position else ("+- ", "   ")
            pending.append((indent + own, indent + below, follower))


def _description(node: StreamNode) -> str:
    return node.name if node.description is None else node.description


def _labels(operators: Sequence[StreamConfig], text: Callable[[StreamNode], str]) -> Label:
    """The head is labelled with its chained sources: `Join [Source: a, Source: b]`."""
    sources = ", ".join(text(config.node) for config in operators if not config.chain_index)
    suffix = f" [{sources}]" if sources else ""
    return lambda config: text(config.node) + (suffix if config.is_chain_start else "")


def _cascade(head: StreamConfig, label: Label, separator: str) -> str:
    pieces = []
    pending: list[StreamConfig | str] = [head]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        pieces.append(label(item))
        if len(item.followers) == 1:
            pending += (item.followers[0], " -> ")
        elif item.followers:
            pending.append(")")
            for follower in reversed(item.followers):
                pending += (follower, separator)
            pending[-1] = " -> ("
    return "".join(pieces)
