"""Whether the graph may have changed. If it has not, unknown IDs are the same unknown IDs."""

from collections.abc import Hashable

from flinklint.diff.pairing import Pairing
from flinklint.diff.revisions import Revision
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamNode
from flinklint.job import Form, Job
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

_APPROXIMATE = Trait.PLANNED | Trait.OPAQUE


def may_have_changed(old: Revision, new: Revision, pairing: Pairing) -> bool:
    """Where the graph is only approximate, any edit may change it without our seeing that."""
    if old.job.form is not new.job.form or not _same_graph(pairing):
        return True
    if not (_is_approximate(old.job) or _is_approximate(new.job)):
        return False
    return _inputs(old) != _inputs(new)


def _is_approximate(job: Job) -> bool:
    graph = job.graph.stream_graph
    return not graph.recorded and any(node.traits & _APPROXIMATE for node in graph.nodes)


def comparable(setting: Setting[object] | None) -> Hashable:
    """Unknowns of two revisions count as equal when they have the same cause."""
    value = setting and setting.value
    return (str(value), value.cause) if isinstance(value, Unknown) else value


def _same_graph(pairing: Pairing) -> bool:
    old, new = pairing.old, pairing.new
    in_order = [pairing.partner.get(part) for part in old.leaders] == new.leaders
    old_nodes, new_nodes = ([part.node for part in side.leaders] for side in (old, new))
    return in_order and _shape(old.job, old_nodes) == _shape(new.job, new_nodes)


def _shape(job: Job, nodes: list[StreamNode]) -> list[Hashable]:
    """All that IDs are made from. Without uids and chains to go by, all that a dump says."""
    numbers = {node: number for number, node in enumerate(nodes)}
    return [
        (
            comparable(node.uid),
            job.graph.operators[node].id,
            tuple(numbers[edge.source] for edge in node.in_edges),
            tuple(numbers[edge.target] for edge in node.out_edges),
            _boundaries(node, job.graph),
            None if job.form.has_settings else (node.name, node.description),
            comparable(node.parallelism) if job.form is Form.STREAM_PLAN else None,
        )
        for node in nodes
    ]


def _boundaries(node: StreamNode, graph: JobGraph) -> Hashable:
    """For each way into the node: that it is surely cut, or the unknowns that may cut it."""
    return tuple(
        any(reason.unknown is None for reason in reasons)
        or tuple(
            (str(reason), reason.unknown.cause) for reason in reasons if reason.unknown is not None
        )
        for reasons in (node.unfused, *(graph.breaks[edge] for edge in node.in_edges))
    )


def _inputs(revision: Revision) -> object:
    deployment = revision.job.deployment
    return (
        revision.code.essence({revision.file.path, *revision.file.dependencies}),
        deployment.version,
        {key: comparable(entry) for key, entry in deployment.configuration.entries.items()},
        dict(deployment.environment),
        deployment.arguments,
    )
