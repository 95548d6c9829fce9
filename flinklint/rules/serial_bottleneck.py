"""Every record goes to one subtask.

## What it finds
A warning for a key selector that returns a constant, ahead of an operator with a parallelism above
1. A note for `window_all`, a global partitioner or a SQL aggregate without a key, when nothing has
aggregated the input before.

## Why it hurts
One subtask does all the work and holds all the state, while the others take slots and stand idle.
Raising the parallelism does not help.

## Bad
```python
events.key_by(lambda event: "all").process(Total()).uid("total").print()
```

## Good
```python
events.key_by(lambda event: event.user).process(Total()).uid("total").print()
```

## When it stays silent
At parallelism 1, on the committers of a sink, and on control streams: those that are broadcast
afterwards, or connected to a stream with a real key.
"""

from collections.abc import Iterator, Sequence

from flinklint.findings import Finding, Level
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import P
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Job
from flinklint.provenance.origin import Origin
from flinklint.rules.support.evidence import grouped, report
from flinklint.rules.support.keys import has_real_key, is_funnel
from flinklint.rules.support.reach import downstream, upstream
from flinklint.rules.support.steps import steps
from flinklint.rules.support.wording import counted, title

NAME = "serial-bottleneck"


def check(job: Job) -> Iterator[Finding]:
    graph = job.graph.stream_graph
    funnels = [edge for edge in graph.edges if is_funnel(edge)]
    if not funnels:
        return
    ends = [node for node in graph.nodes if not node.out_edges]
    data = upstream(ends, lambda edge: edge.partitioner.value is not Partitioner.BROADCAST)
    raw = downstream(graph.sources, lambda edge: Trait.AGGREGATE not in edge.target.traits)
    for edges in grouped(funnels, lambda edge: edge.target):
        target = edges[0].target
        if target not in data or Trait.INTERNAL in target.traits or has_real_key(target):
            continue
        unaggregated = [edge.source for edge in edges if edge.source in raw]
        if edges[0].partitioner.value is Partitioner.HASH and _call(edges[0]).label != "window_all":
            if _is_parallel(target):
                yield _constant_key(job, edges)
        elif unaggregated and any(map(_is_parallel, (target, *unaggregated))):
            yield _gathered(job, edges)


def _is_parallel(node: StreamNode) -> bool:
    width = node.parallelism.value
    return width is P or (isinstance(width, int) and width > 1)


def _call(edge: StreamEdge) -> Origin:
    """The `key_by`, `window_all` or clause that gathers the records."""
    if edge.partitioner.value is Partitioner.HASH:
        return steps(edge.source)[-1].origin
    return edge.partitioner.origin if edge.partitioner.origin.place else edge.target.origin


def _constant_key(job: Job, edges: Sequence[StreamEdge]) -> Finding:
    target = edges[0].target
    width = target.parallelism.value
    idle = f"{width - 1}" if isinstance(width, int) else f"{width} - 1"
    return report(
        job,
        NAME,
        Level.WARNING,
        f"The key is a constant, so one subtask of {title(target)} gets every record.",
        [
            *((_call(edge), "the same key for every record") for edge in edges),
            (target.origin, f"runs at parallelism {width}"),
        ],
        cost=f"{idle} of its {width} subtasks stand idle.",
        remedy="Key by a field of the record. For one overall result, aggregate per key first and "
        "give the last step `.set_parallelism(1)`.",
        operators=[target],
        premises=[target.parallelism],
    )


def _gathered(job: Job, edges: Sequence[StreamEdge]) -> Finding:
    source, target = edges[0].source, edges[0].target
    cost = f"1 subtask has to keep up with {source.parallelism.value}."
    if _is_parallel(target):
        cost = f"Only 1 of its {target.parallelism.value} subtasks works."
    elif after := downstream([target], _stays_serial) - {target}:
        cost += f" That also holds {counted(len(after), 'operator')} after it at parallelism 1."
    return report(
        job,
        NAME,
        Level.NOTE,
        f"Every record goes unaggregated to one subtask of {title(target)}.",
        [(_call(edges[0]), "has no key"), (target.origin, "gets every record")],
        cost=cost,
        remedy="Aggregate by a key first, and combine only the partial results here.",
        operators=[target],
        premises=[source.parallelism],
    )


def _stays_serial(edge: StreamEdge) -> bool:
    return edge.partitioner.value.is_forward and len(edge.target.in_edges) == 1
