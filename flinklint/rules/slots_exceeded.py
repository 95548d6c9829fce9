"""The job needs more slots than the deployment has.

## What it finds
A streaming job whose slot sharing groups add up to more slots than the deployment declares, as
with the 6 slots of these examples.

## Why it hurts
The subtasks of a streaming job all run at once. Those that get no slot wait, fail the job with
`NoResourceAvailableException`, and do so again after each restart.

## Bad
```python
events.rebalance().map(parse).slot_sharing_group("heavy").print()
```

## Good
```python
events.rebalance().map(parse).print()
```

## When it stays silent
When the capacity is unknown or elastic, when the adaptive scheduler would scale the job down, in
BATCH mode, and when the job fits for some default parallelism.
"""

from collections.abc import Iterator

from flinklint.findings import Finding, Level
from flinklint.generator import options
from flinklint.generator.job_graph import JobVertex, SlotSharingGroup
from flinklint.job import Job
from flinklint.rules.support.evidence import Mark, report
from flinklint.rules.support.wording import code, counted, joined

NAME = "slots-exceeded"


def check(job: Job) -> Iterator[Finding]:
    capacity, graph = job.deployment.slots, job.graph
    if capacity is None or graph.stream_graph.batch or _scales_down(job):
        return
    if graph.slots.at_least <= capacity.value:
        return
    groups = sorted(graph.slot_sharing_groups, key=lambda group: -group.slots.at_least)
    widest = [_widest(group) for group in groups]
    widths: list[Mark] = [
        (vertex.running_parallelism.origin, f"parallelism {vertex.running_parallelism.value}")
        for vertex in widest
    ]
    declarations: list[Mark] = [
        (vertex.head.node.slot_group.origin, f"{group.slots} more")
        for group, vertex in zip(groups, widest, strict=True)
        if len(groups) > 1
    ]
    too_wide = groups[0].slots.at_least > capacity.value
    shares = joined(f"{group.slots} for {code(group.name)}" for group in groups)
    yield report(
        job,
        NAME,
        Level.ERROR,
        f"The job needs {graph.slots} slots, and the deployment has {capacity.value}.",
        [
            *(widths + declarations if too_wide else declarations + widths),
            (job.origin, "submitted here"),
            (capacity.origin, counted(capacity.value, "slot")),
        ],
        cost=f"The slot sharing groups take {shares}." if len(groups) > 1 else "",
        remedy=f"Lower the parallelism to {capacity.value}, or add slots."
        if len(groups) == 1
        else "Use fewer slot sharing groups, lower the parallelism, or add slots.",
        operators=[vertex.head.node for vertex in widest],
    )


def _scales_down(job: Job) -> bool:
    configuration = job.graph.stream_graph.configuration
    scheduler = configuration.raw(options.SCHEDULER.key)
    if configuration.raw(options.SCHEDULER_MODE.key):
        return True
    return scheduler is not None and str(scheduler.value).lower() in ("adaptive", "?")


def _widest(group: SlotSharingGroup) -> JobVertex:
    def width(vertex: JobVertex) -> int:
        value = vertex.running_parallelism.value
        return value if isinstance(value, int) else 1

    return max(group.vertices, key=width)
