"""getVerticesSortedTopologicallyFromSources: the order in which Flink lists vertices."""

from collections.abc import Iterator, Sequence

from flinklint.generator.job_graph import JobVertex


def sort_topologically(created: Sequence[JobVertex]) -> list[JobVertex]:
    """All sources, then depth first into each consumer whose producers are all listed."""
    listed: list[JobVertex] = []
    unlisted_inputs = {vertex: len(vertex.inputs) for vertex in created}

    def append(vertex: JobVertex) -> None:
        vertex.index = len(listed)
        listed.append(vertex)
        del unlisted_inputs[vertex]
        for consumer in _consumers(vertex):
            unlisted_inputs[consumer] -= 1

    sources = [vertex for vertex in created if not vertex.inputs]
    for source in sources:
        append(source)
    pending = [_consumers(source) for source in reversed(sources)]
    while pending:
        consumer = next(pending[-1], None)
        if consumer is None:
            pending.pop()
        elif unlisted_inputs.get(consumer) == 0:
            append(consumer)
            pending.append(_consumers(consumer))
    return listed


def _consumers(vertex: JobVertex) -> Iterator[JobVertex]:
    return (edge.target for result in vertex.results for edge in result.consumers)
