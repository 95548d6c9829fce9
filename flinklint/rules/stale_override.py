"""A parallelism override matches no vertex, or makes a forward edge uneven.

## What it finds
An ID in `pipeline.jobvertex-parallelism-overrides` that no vertex of the script's jobs has, and an
override that gives the two ends of a forward edge different parallelism.

## Why it hurts
Flink ignores an unknown ID without a word, so the vertex that it once named is back at its old
parallelism. Generated IDs move whenever a chain changes. An uneven forward edge is no longer one
to one: Flink deals the records out in turn, which reorders them.

## Bad
```python
overrides = Configuration()
overrides.set_string("pipeline.jobvertex-parallelism-overrides", "0" * 32 + ":8")
env.configure(overrides)
events.uid("total").print()
```

## Good
```python
overrides = Configuration()
vertex = "c317a81df5d98fd8fa1cc70db8dda3ce"  # from `flinklint graph`
overrides.set_string("pipeline.jobvertex-parallelism-overrides", f"{vertex}:8")
env.configure(overrides)
events.uid("total").print()
```

## When it stays silent
When the job's IDs are not exact: with SQL, opaque code, or a chain that the cluster's default
parallelism decides.
"""

from collections.abc import Iterator

from flinklint.findings import Finding, Level
from flinklint.generator.job_graph import JobEdge, JobGraph, JobVertex
from flinklint.job import Job, JobFile
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import same
from flinklint.rules.support.evidence import report
from flinklint.rules.support.kept_state import ids_resting_on_default_parallelism
from flinklint.rules.support.variants import per_cause
from flinklint.rules.support.wording import joined, listed, title

NAME = "stale-override"


def check(job: Job) -> Iterator[Finding]:
    if job.graph.parallelism_overrides.value and _has_exact_ids(job.graph):
        for edge in job.graph.edges:
            yield from _uneven(job, edge)


def check_file(job_file: JobFile) -> list[Finding]:
    """The jobs of a script share their configuration, so an ID may be meant for any of them."""
    graphs = [job.graph for job in job_file.jobs]
    overridden = any(graph.parallelism_overrides.value for graph in graphs)
    if not overridden or job_file.failures or not all(map(_has_exact_ids, graphs)):
        return []
    vertex_ids = {vertex.id for graph in graphs for vertex in graph.vertices}
    return per_cause(job_file, lambda job: list(_unmatched(job, vertex_ids)))


def _has_exact_ids(graph: JobGraph) -> bool:
    resting = ids_resting_on_default_parallelism(graph)
    return not graph.id_doubt and all(v.id and v.head.node not in resting for v in graph.vertices)


def _unmatched(job: Job, vertex_ids: set[str | None]) -> Iterator[Finding]:
    overrides, origin = job.graph.parallelism_overrides
    if not (stale := [key for key in overrides if key not in vertex_ids]):
        return
    remedy = "Remove it, or take the current ID from `flinklint graph`."
    for operator in job.graph.operators.values():
        if operator.id == stale[0]:
            remedy = (
                f"That is the ID of {title(operator.node)}, which is chained into the vertex "
                f"`{operator.vertex.id}`: override that instead."
            )
    yield report(
        job,
        NAME,
        Level.WARNING,
        f"The parallelism override for {listed(stale)} matches no vertex.",
        [(origin, "ignored by Flink")],
        cost=f"No vertex gets the parallelism {joined(str(overrides[key]) for key in stale)}.",
        remedy=remedy,
    )


def _uneven(job: Job, edge: JobEdge) -> Iterator[Finding]:
    ends = (edge.source.producer, edge.target)
    before, after = (_overridden(job, vertex) for vertex in ends)
    was_even = ends[0].parallelism.value == ends[1].parallelism.value
    uneven = same(before.value, after.value) is False
    if not (edge.partitioner.is_forward and was_even and uneven):
        return
    source, target = edge.stream_edge.source, edge.stream_edge.target
    yield report(
        job,
        NAME,
        Level.WARNING,
        f"An override turns the forward edge from {title(source)} to {title(target)} uneven: "
        f"{before.value} → {after.value}.",
        [
            (job.graph.parallelism_overrides.origin, "overrides one end"),
            (target.origin, "reads a forward edge"),
        ],
        cost="Records no longer pass one to one, so they lose their order and partitioning.",
        remedy=f"Override {listed(vertex.id for vertex in ends)} with the same parallelism.",
        operators=[source, target],
        premises=[before, after],
    )


def _overridden(job: Job, vertex: JobVertex) -> Setting[object]:
    """Also on releases that apply overrides only when the job is submitted as a JobGraph."""
    overrides, origin = job.graph.parallelism_overrides
    width = overrides.get(vertex.id or "")
    return vertex.parallelism if width is None else Setting(width, origin)
