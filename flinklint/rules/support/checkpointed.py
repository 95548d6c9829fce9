"""State rules speak up in full only where the job is known to take checkpoints."""

from collections.abc import Sequence

from flinklint.findings import Finding, Level
from flinklint.job import Job
from flinklint.rules.support.evidence import MOST_LABELS


def as_state_matters(job: Job, findings: Sequence[Finding], summary: str) -> list[Finding]:
    """Nothing in BATCH; the findings where checkpointing is on; else one note for them all.

    `summary` is the message of a note that stands for several, with `{}` for their number.
    """
    if job.graph.stream_graph.batch or not findings:
        return []
    if job.graph.checkpointing.enabled:
        return list(findings)
    first, *others = {finding.primary.place: finding for finding in findings}.values()
    note = first._replace(
        level=Level.NOTE,
        message=summary.format(len(others) + 1) if others else first.message,
        related=tuple(each.primary for each in others[: MOST_LABELS - 1]) or first.related,
        fix=None,
        operators=tuple(dict.fromkeys(name for each in findings for name in each.operators)),
    )
    return [note]
