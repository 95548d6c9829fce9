"""The key groups of a keyed operator are spread unevenly over its subtasks.

## What it finds
A parallelism at which the busiest subtask holds 1.25 times the mean number of key groups, or more.

## Why it hurts
Keys are hashed into as many key groups as the max parallelism, and each subtask gets whole groups.
At parallelism 85 with the default of 128, some subtasks get two groups and the others one. The
job is no faster than at 64.

## Bad
```python
events.key_by(lambda event: event.user).process(Total()).uid("total").set_parallelism(85)
```

## Good
```python
events.key_by(lambda event: event.user).process(Total()).uid("total").set_parallelism(64)
```

## When it stays silent
When the parallelism merely does not divide the max parallelism (43 on 128 is 1.01 times the
mean), and when either is unknown, as the max parallelism is in an execution plan.
"""

from collections.abc import Iterator, Sequence

from flinklint.edits import Action
from flinklint.findings import Finding, Level
from flinklint.generator.job_graph import JobVertex
from flinklint.generator.parallelism import derived_max_parallelism
from flinklint.job import Job
from flinklint.provenance.origin import Authority
from flinklint.rules.support.evidence import Mark, advice, grouped, report
from flinklint.rules.support.keys import has_real_key
from flinklint.rules.support.wording import counted, title

NAME = "key-group-skew"

_TOLERATED_RATIO = 1.25


def check(job: Job) -> Iterator[Finding]:
    # The scheduler of a dynamic graph hands out ranges of its own.
    if job.graph.stream_graph.dynamic:
        return
    keyed = (vertex for vertex in job.graph.vertices if has_real_key(vertex.head.node))
    skewed = {v: layout for v in keyed if (layout := _layout(job, v)) and _is_skewed(*layout)}
    for vertices in grouped(skewed, lambda vertex: (skewed[vertex], _chosen_by(vertex))):
        yield _skew(job, vertices, *skewed[vertices[0]])


def _layout(job: Job, vertex: JobVertex) -> tuple[int, int] | None:
    """The numbers of subtasks and of key groups, where both are known."""
    width, limit = vertex.running_parallelism.value, vertex.max_parallelism
    if not isinstance(width, int) or width < 1:
        return None
    if limit is None:
        return (width, derived_max_parallelism(width)) if job.form.has_settings else None
    return (width, limit.value) if isinstance(limit.value, int) else None


def _is_skewed(width: int, key_groups: int) -> bool:
    return (
        width < key_groups and _busiest(width, key_groups) * width >= _TOLERATED_RATIO * key_groups
    )


def _busiest(width: int, key_groups: int) -> int:
    return -(-key_groups // width)


def _chosen_by(vertex: JobVertex) -> object:
    origin = vertex.running_parallelism.origin
    return None if origin.authority is Authority.DUMP else origin


def _skew(job: Job, vertices: Sequence[JobVertex], width: int, key_groups: int) -> Finding:
    first, busiest = vertices[0], _busiest(width, key_groups)
    divisors = (number for number in range(key_groups, 0, -1) if key_groups % number == 0)
    nearest = min(divisors, key=lambda divisor: abs(divisor - width))
    chosen = first.running_parallelism.origin
    by_call = chosen.label == "set_parallelism"
    marks: list[Mark] = [(chosen, f"parallelism {width}")]
    if first.max_parallelism:
        marks.append((first.max_parallelism.origin, f"{key_groups} key groups"))
    heads = [vertex.head.node for vertex in vertices]
    return report(
        job,
        NAME,
        Level.WARNING,
        f"The {width} subtasks of {title(heads[0])} share {key_groups} key groups unevenly.",
        [
            *marks,
            *((head.origin, "keyed") for head in heads),
            *((edge.partitioner.origin, "hashes the keys") for edge in heads[0].in_edges),
        ],
        cost=f"The busiest hold {counted(busiest, 'key group')} and others {busiest - 1}: "
        f"{busiest * width / key_groups:.2f} times the mean load.",
        remedy=f"Use parallelism {nearest}, the nearest at which all hold equally many.",
        fix=advice(Action.REPLACE, chosen, f"set_parallelism({nearest})") if by_call else None,
        operators=heads,
    )
