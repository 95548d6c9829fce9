"""A uid is different on every run.

## What it finds
A uid built from the time, randomness, `id()` or `hash()`, in a streaming job. An error when
checkpointing is on, else one note for the job.

## Why it hurts
The operator's ID is the hash of its uid, and generated IDs downstream are derived from it. No
savepoint or retained checkpoint of an earlier run can be restored.

## Bad
```python
import uuid

env.enable_checkpointing(60_000)
events.key_by(lambda event: event.user).process(Total()).uid(f"total-{uuid.uuid4()}").print()
```

## Good
```python
env.enable_checkpointing(60_000)
events.key_by(lambda event: event.user).process(Total()).uid("total").print()
```

## When it stays silent
On a uid that is merely unknown, such as one from an environment variable, and in BATCH mode.
"""

from flinklint.findings import Finding, Level
from flinklint.job import Job
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.unknown import Unknown
from flinklint.rules.support.checkpointed import as_state_matters
from flinklint.rules.support.evidence import report
from flinklint.rules.support.wording import title

NAME = "unstable-uid"


def check(job: Job) -> list[Finding]:
    findings = [
        report(
            job,
            NAME,
            Level.ERROR,
            f"The uid of {title(node)} depends on {uid.cause}, so it is different on every run.",
            [
                (node.uid.origin, "a new ID each time"),
                (Origin(Authority.JOB, uid.place), "changes"),
            ],
            cost="State saved under its ID, or under the generated IDs after it, never restores.",
            remedy="Use a fixed string.",
            operators=[node],
        )
        for node in job.graph.stream_graph.nodes
        if node.uid and isinstance(uid := node.uid.value, Unknown) and uid.volatile
    ]
    return as_state_matters(job, findings, "{} uids are different on every run.")
