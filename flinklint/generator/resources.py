"""createChainedMinResources and createChainedPreferredResources."""

from collections import defaultdict

from flinklint.generator.job_graph import JobVertex
from flinklint.generator.operators import Resources
from flinklint.generator.rejection import JobRejected


def merge_chained_resources(vertex: JobVertex) -> None:
    """Chained sources do not count: Flink adds up from the head along chained outputs."""
    nodes = [operator.node for operator in vertex.operators if operator.chain_index]
    vertex.min_resources = _merge(vertex, [node.min_resources for node in nodes])
    vertex.preferred_resources = _merge(vertex, [node.preferred_resources for node in nodes])


def _merge(vertex: JobVertex, specs: list[Resources | None]) -> Resources | None:
    known = [spec for spec in specs if spec]
    if not known:
        return None
    if len(known) < len(specs):
        raise JobRejected(
            f"Only some operators of the chain `{vertex.name}` declare resources.",
            vertex.head.node.origin,
            "Declare them for every operator of the chain, or for none.",
        )
    external: defaultdict[str, float] = defaultdict(float)
    for spec in known:
        for name, amount in spec.external:
            external[name] += amount
    return Resources(
        cpu_cores=sum(spec.cpu_cores for spec in known),
        task_heap=sum(spec.task_heap for spec in known),
        task_off_heap=sum(spec.task_off_heap for spec in known),
        managed=sum(spec.managed for spec in known),
        external=tuple(sorted(external.items())),
    )
