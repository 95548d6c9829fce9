"""Merging the variants of a script that come to the same thing."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from flinklint.generator.stream_graph import StreamNode
from flinklint.generator.transformations import Transformation
from flinklint.job import Job, Rejection
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

Outcome = TypeVar("Outcome", Job, Rejection)


def merged_jobs(jobs: Sequence[Job]) -> list[Job]:
    return _merged(jobs, _job_outline)


def merged_rejections(rejections: Sequence[Rejection]) -> list[Rejection]:
    return _merged(rejections, lambda found: (found.error.reason, found.error.origin.place))


def _merged(outcomes: Sequence[Outcome], outline: Callable[[Outcome], Hashable]) -> list[Outcome]:
    """One of each, under the conditions that all of its kind share."""
    kept: dict[Hashable, Outcome] = {}
    for outcome in outcomes:
        first = kept.setdefault(key := outline(outcome), outcome)
        shared = tuple(each for each in first.conditions if each in outcome.conditions)
        kept[key] = first._replace(conditions=shared)
    return list(kept.values())


def _job_outline(job: Job) -> Hashable:
    graph = job.graph
    return (
        job.position,
        job.origin.place,
        graph.name,
        tuple(graph.job_configuration.items()),
        tuple(map(_node_outline, graph.stream_graph.nodes)),
        tuple((gap.cause, gap.origin.place) for gap in job.gaps),
        tuple((seen.event, seen.origin.place) for seen in job.observations),
    )


def _node_outline(node: StreamNode) -> Hashable:
    inputs = tuple((edge.source.number, _outline(edge.partitioner)) for edge in node.in_edges)
    return node.name, node.traits, inputs, tuple(map(_step_outline, node.parts))


def _step_outline(step: Transformation) -> Hashable:
    settings = (step.parallelism, step.max_parallelism, step.slot_group, step.uid, step.uid_hash)
    chaining = getattr(step, "chaining", None)
    return step.origin.place, step.origin.stack, *map(_outline, (*settings, chaining))


def _outline(setting: Setting[object] | None) -> Hashable:
    """Each variant has unknowns of its own, so they are compared by their cause."""
    if setting is None:
        return None
    value = setting.value
    return (value.cause if isinstance(value, Unknown) else repr(value)), setting.origin.place
