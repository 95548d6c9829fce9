"""A keyed `reduce` or aggregation loses its state on every restart.

## What it finds
`reduce`, `sum`, `min`, `max`, `min_by` and `max_by` on a keyed stream, in a streaming job. An
error when checkpointing is on, else one note for the job.

## Why it hurts
PyFlink gives their state a new random name each time the operator opens. After a failover or a
restore the job runs on without complaint, but every key starts again from nothing, with or without
a uid.

## Bad
```python
env.enable_checkpointing(60_000)
events.key_by(lambda event: event.user).reduce(max).uid("peak").print()
```

## Good
```python
env.enable_checkpointing(60_000)
events.key_by(lambda event: event.user).process(Total()).uid("total").print()
```

## When it stays silent
On the same functions in a window, whose state has a fixed name, and in BATCH mode.
"""

from flinklint.findings import Finding, Level
from flinklint.generator.operators import Trait
from flinklint.job import Job
from flinklint.rules.support.checkpointed import as_state_matters
from flinklint.rules.support.evidence import report
from flinklint.rules.support.reach import having
from flinklint.rules.support.wording import code

NAME = "volatile-state"


def check(job: Job) -> list[Finding]:
    findings = [
        report(
            job,
            NAME,
            Level.ERROR,
            f"Keyed {code(node.origin.label if node.parts else 'reduce')} loses its state on "
            "every restart, because PyFlink names that state at random.",
            [(node.origin, "starts from nothing after a restore")],
            cost="Every result after a failover or a restore is wrong, and Flink reports nothing.",
            remedy="Use `process` with a `KeyedProcessFunction` that keeps the value in a "
            "`ValueState` or `ReducingState`.",
            operators=[node],
        )
        for node in having(Trait.VOLATILE_STATE, job.graph.stream_graph.nodes)
    ]
    return as_state_matters(
        job, findings, "{} keyed aggregations lose their state on every restart."
    )
