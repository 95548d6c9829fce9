"""Part of a job, or all of it, could not be worked out without running it.

## What it finds
A warning when a file submits a job and none could be built. A note when part of a graph is
opaque or approximate: a stream handed to code that cannot be read, a loop over an unknown list,
a chain that an unknown value decides.

## Why it hurts
What was not analysed was not checked, and the IDs that depend on it are not known. Supply the
missing value with `--env` or `--job-args`, or record the real graph with `flinklint capture`.

## Bad
```python
from vendor_pipelines import enrich  # not in the project

enrich(events).print()
```

## Good
```python
def enrich(stream):
    return stream.map(parse)


enrich(events).print()
```

## When it stays silent
On unknown values that have no bearing on the graph, such as a broker's address.
"""

from collections.abc import Iterable, Sequence

from flinklint.findings import Finding, Label, Level
from flinklint.job import Gap, Job, JobFile
from flinklint.provenance.place import Place
from flinklint.rules.support.evidence import grouped

NAME = "incomplete-analysis"


def check(job: Job) -> list[Finding]:
    found = findings(job.gaps, Level.NOTE, job.origin.place or Place.at(job.path))
    return [each._replace(jobs=(job.path,)) for each in found]


def check_file(job_file: JobFile) -> list[Finding]:
    return findings(job_file.failures, Level.WARNING, Place.at(job_file.path))


def findings(gaps: Iterable[Gap], level: Level, fallback: Place) -> list[Finding]:
    """One finding for each place; `fallback` is that of the gaps that have none."""
    by_place = grouped(gaps, lambda gap: gap.origin.place or fallback)
    return [finding(_combined(same), level, fallback) for same in by_place]


def finding(gap: Gap, level: Level, fallback: Place) -> Finding:
    return Finding(
        NAME,
        level,
        gap.cause,
        Label(gap.origin.place or fallback),
        remedy=gap.remedy,
        stack=gap.origin.stack,
        assumptions=gap.origin.assumptions,
        jobs=(fallback.path,),
    )


def _combined(gaps: Sequence[Gap]) -> Gap:
    causes = dict.fromkeys(gap.cause for gap in gaps)
    remedies = dict.fromkeys(gap.remedy for gap in gaps if gap.remedy)
    return Gap(" ".join(causes), gaps[0].origin, " ".join(remedies))
