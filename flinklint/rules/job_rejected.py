"""Flink or PyFlink refuses the job.

## What it finds
Whatever makes a call, the building of the graph or the cluster fail: a forward edge across a
change of parallelism, a duplicate uid, an operator setting on a keyed or partitioned stream, a
union of different types, an unbounded source in BATCH mode, a parallelism above the max
parallelism, a `SourceFunction` or `SinkFunction` written in Python, and the like.

## Why it hurts
The job never starts. Some of these faults pass `get_execution_plan()` and show only on the cluster.

## Bad
```python
events.forward().map(parse).set_parallelism(2).rebalance().print()
```

## Good
```python
events.rescale().map(parse).set_parallelism(2).rebalance().print()
```

## When it stays silent
When the job would be accepted for some value of an unknown or of the cluster's default
parallelism.
"""

from collections.abc import Iterator
from pathlib import Path

from flinklint.findings import Finding, Level
from flinklint.generator.job_graph import JobVertex
from flinklint.generator.options import SCHEDULER_MODE
from flinklint.generator.rejection import JobRejected
from flinklint.job import Job, JobFile
from flinklint.provenance.place import Place
from flinklint.rules.support.evidence import labelled, report
from flinklint.rules.support.steps import is_own
from flinklint.rules.support.variants import Variant, merge_variants
from flinklint.rules.support.wording import sentence, title

NAME = "job-rejected"


def check_file(job_file: JobFile) -> list[Finding]:
    """The jobs that were built count as variants too, so that a rejection names its condition."""
    rejected = [
        (Variant(conditions), [finding(error, job_file.path)])
        for error, conditions in job_file.rejections
    ]
    built = ((Variant(job.conditions, job.position), ()) for job in job_file.jobs)
    return merge_variants([*rejected, *built])


def finding(error: JobRejected, path: Path) -> Finding:
    """For a job that does not get as far as a graph."""
    marks = [(error.origin, ""), *error.related]
    origin, labels = labelled(marks, error.origin, Place.at(path))
    assumptions = dict.fromkeys(each for origin, _ in marks for each in origin.assumptions)
    return Finding(
        NAME,
        Level.ERROR,
        error.reason,
        labels[0],
        labels[1:],
        remedy=error.remedy,
        stack=origin.stack,
        assumptions=tuple(assumptions),
        jobs=(path,),
    )


def check(job: Job) -> Iterator[Finding]:
    """What the client accepts and only the cluster refuses."""
    # Reactive mode ignores the parallelism that a job asks for.
    if job.graph.stream_graph.configuration.raw(SCHEDULER_MODE.key):
        return
    for vertex in job.graph.vertices:
        yield from _above_max_parallelism(job, vertex)


def _above_max_parallelism(job: Job, vertex: JobVertex) -> Iterator[Finding]:
    width, limit, head = vertex.running_parallelism, vertex.max_parallelism, vertex.head.node
    if not (limit and isinstance(limit.value, int) and isinstance(width.value, int)):
        return
    if width.value <= limit.value:
        return
    marks = [
        (limit.origin, f"max parallelism {limit.value}"),
        (width.origin, f"parallelism {width.value}"),
    ]
    if is_own(width) and not is_own(limit):
        marks.reverse()
    yield report(
        job,
        NAME,
        Level.ERROR,
        sentence(
            f"{title(head)} has parallelism {width.value}, above its max parallelism of "
            f"{limit.value}, so the cluster refuses the job."
        ),
        [*marks, (head.origin, "cannot be scheduled")],
        remedy=f"Lower the parallelism to {limit.value}. Raising the max parallelism works too, "
        "but earlier savepoints then no longer restore.",
        operators=[head],
    )
