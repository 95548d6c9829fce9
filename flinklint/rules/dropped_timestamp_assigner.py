"""PyFlink never runs a timestamp assigner that the script provides.

## What it finds
A Python `TimestampAssigner` in a strategy that is given to `from_source`, or that is followed by
`with_idleness` or `with_watermark_alignment`. An error when event time is used downstream, else a
warning.

## Why it hurts
Records keep the source's own timestamps, such as Kafka's, or have none. Event-time windows and
timers then fire at the wrong time, or never.

## Bad
```python
strategy = WatermarkStrategy.for_monotonous_timestamps().with_timestamp_assigner(EventTime())
events.assign_timestamps_and_watermarks(strategy.with_idleness(Duration.of_minutes(1))).print()
```

## Good
```python
strategy = WatermarkStrategy.for_monotonous_timestamps().with_idleness(Duration.of_minutes(1))
events.assign_timestamps_and_watermarks(strategy.with_timestamp_assigner(EventTime())).print()
```

## When it stays silent
When a working assigner follows before event time is used.
"""

from collections.abc import Iterator, Sequence

from flinklint.edits import Action, CallEdit
from flinklint.findings import Finding, Fix, Level
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Event, Job, Observation
from flinklint.rules.support.evidence import Mark, grouped, report
from flinklint.rules.support.reach import having, upstream
from flinklint.rules.support.wording import title

NAME = "dropped-timestamp-assigner"

_LABELS = {
    Event.ASSIGNER_IGNORED_BY_SOURCE: "ignores a Python assigner",
    Event.ASSIGNER_DISCARDED: "returns a strategy without the assigner",
}


def check(job: Job) -> Iterator[Finding]:
    # Where both apply, the source comes first: no order of the calls would help.
    dropped = [seen for event in _LABELS for seen in job.observations if seen.event is event]
    if not dropped:
        return
    nodes = job.graph.stream_graph.nodes
    node_of = {part: node for node in nodes for part in node.parts}
    reassigned = upstream(having(Trait.ASSIGNS_TIMESTAMPS, nodes))
    users = _users_of_event_time(nodes)
    for observations in grouped(dropped, lambda seen: seen.subject):
        node = next((node_of[s.subject] for s in observations if s.subject in node_of), None)
        if node and (node in users or node not in reassigned):
            yield _dropped(job, observations, node, users.get(node))


def _users_of_event_time(nodes: Sequence[StreamNode]) -> dict[StreamNode, StreamNode]:
    """For each operator, one downstream that relies on the timestamps that it sends."""
    users: dict[StreamNode, StreamNode] = {}

    def passes_timestamps(edge: StreamEdge) -> bool:
        return edge.source not in users and Trait.ASSIGNS_TIMESTAMPS not in edge.source.traits

    for user in having(Trait.EVENT_TIME, nodes):
        users.update(dict.fromkeys(upstream([user], passes_timestamps), user))
    return users


def _dropped(
    job: Job, observations: Sequence[Observation], node: StreamNode, user: StreamNode | None
) -> Finding:
    call, assigner = observations[0].origin, observations[0].related
    marks: list[Mark] = [(seen.origin, _LABELS[seen.event]) for seen in observations]
    marks += [(seen.related, "never runs") for seen in observations if seen.related]
    marks.append((node.origin, "the strategy is used here"))
    cost = "Records keep the timestamps of their source, or have none."
    if user:
        marks.append((user.origin, "uses event time"))
        cost = f"{title(user)} works on the timestamps of the source, or on none."
    fix = None
    if observations[0].event is Event.ASSIGNER_IGNORED_BY_SOURCE:
        message = "`from_source` never runs a Python timestamp assigner."
        remedy = (
            "Give it `WatermarkStrategy.no_watermarks()`, and call "
            "`.assign_timestamps_and_watermarks(strategy)` on the stream."
        )
        if len({seen.event for seen in observations}) > 1:
            remedy += " In the strategy, call `with_timestamp_assigner` last."
    else:
        message = f"`{call.label}` discards the timestamp assigner that was set before it."
        remedy = "Call `with_timestamp_assigner` last."
        if assigner and assigner.place and call.place:
            move = CallEdit(Action.MOVE, assigner.place, target=call.place)
            fix = Fix((move,), changes_results=True)
    level = Level.ERROR if user else Level.WARNING
    return report(
        job, NAME, level, message, marks, cost=cost, remedy=remedy, fix=fix, operators=[node]
    )
