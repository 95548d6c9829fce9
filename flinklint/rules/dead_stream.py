"""Part of the script never runs, or runs for nothing.

## What it finds
- A source that nothing consumes.
- A sink that `execute_and_collect` drops.
- Streams that are never submitted, or that are added after the last `execute`.
- A `key_by` whose result nothing reads, as when another `key_by` follows it directly.

## Why it hurts
The script looks as if it reads or writes something that it does not, and Flink says nothing. A
key extractor without a consumer still runs in Python for every record.

## Bad
```python
events.key_by(lambda event: event.user)
events.map(parse).print()
```

## Good
```python
events.map(parse).print()
```

## When it stays silent
On a last `map` or `process` that acts as the sink: Flink runs it.
"""

from collections.abc import Iterator

from flinklint.findings import Finding, Level
from flinklint.generator.operators import KEY_EXTRACTOR, Trait
from flinklint.generator.stream_graph import StreamNode
from flinklint.generator.transformations import reachable
from flinklint.job import Event, Job, Observation
from flinklint.rules.support.evidence import Mark, report
from flinklint.rules.support.reach import having
from flinklint.rules.support.steps import steps

NAME = "dead-stream"

# The message, the label of the related call, and the remedy.
_EVENTS = {
    Event.SOURCE_UNUSED: (
        "Nothing consumes this source, so Flink leaves it out of the job.",
        "",
        "Give it an operator or a sink, or remove it.",
    ),
    Event.SINK_DROPPED_BY_COLLECT: (
        "This sink never runs: `execute_and_collect` keeps only what feeds its own stream.",
        "drops every other sink",
        "Submit the job with `env.execute()`, or remove the sink.",
    ),
    Event.NEVER_SUBMITTED: (
        "These streams never run, because the script does not submit them.",
        "",
        "Call `env.execute()` once the job is built.",
    ),
    Event.ADDED_AFTER_EXECUTE: (
        "This stream never runs: it is added after the last submission.",
        "the job is submitted here",
        "Move it before that call, or submit again after it.",
    ),
}


def check(job: Job) -> Iterator[Finding]:
    for observation in job.observations:
        if observation.event in _EVENTS:
            yield _never_runs(job, observation)
    nodes = job.graph.stream_graph.nodes
    if having(Trait.OPAQUE, nodes):  # which may read any keyed stream
        return
    keys = [node for node in nodes if node.name.endswith(KEY_EXTRACTOR)]
    in_use = {edge.source: node for node in keys if node.out_edges for edge in node.in_edges}
    for node in keys:
        if not node.out_edges:
            siblings = (in_use[edge.source] for edge in node.in_edges if edge.source in in_use)
            yield _unread_key(job, node, next(siblings, None))


def _never_runs(job: Job, observation: Observation) -> Finding:
    message, related, remedy = _EVENTS[observation.event]
    marks: list[Mark] = [(observation.origin, "never runs")]
    if observation.related:
        marks.append((observation.related, related))
    if observation.event is Event.ADDED_AFTER_EXECUTE and observation.subject:
        submitted = {part for node in job.graph.stream_graph.nodes for part in node.parts}
        late = (step for step in reachable([observation.subject]) if step not in submitted)
        marks += [(step.origin, "never runs") for step in late]
    if observation.event is Event.NEVER_SUBMITTED:
        nodes = job.graph.stream_graph.nodes
        marks += [
            (node.origin, "never runs") for node in nodes if not (node.in_edges and node.out_edges)
        ]
    return report(job, NAME, Level.WARNING, message, marks, remedy=remedy)


def _unread_key(job: Job, node: StreamNode, sibling: StreamNode | None) -> Finding:
    marks: list[Mark] = [(steps(node)[-1].origin, "has no consumer")]
    if sibling:
        marks.append((steps(sibling)[-1].origin, "keys the same stream"))
    return report(
        job,
        NAME,
        Level.WARNING,
        "Nothing reads the result of this `key_by`, but its key extractor still runs.",
        marks,
        cost="One wasted Python call for every record.",
        remedy="Remove it, or give the keyed stream an operator. A second `key_by` or a "
        "`window_all` starts again from the unkeyed stream.",
        operators=[node],
    )
