"""Comparing two revisions of a file, which may hold several jobs in several variants."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.workspace import Workspace
from flinklint.diff.acknowledgements import Acknowledgements
from flinklint.diff.code import Code
from flinklint.diff.jobs import compare_jobs
from flinklint.diff.results import JobDiff, Verdict
from flinklint.diff.revisions import Revision
from flinklint.errors import UnreadableInput
from flinklint.findings import Finding, Level
from flinklint.job import Gap, Job, JobFile
from flinklint.provenance.origin import FLINK
from flinklint.provenance.place import Place
from flinklint.rules import incomplete_analysis, job_rejected, unreadable_input
from flinklint.rules.support.evidence import grouped


class Reading(NamedTuple):
    """What came of reading a file in one revision."""

    path: Path
    result: JobFile | UnreadableInput
    workspace: Workspace

    @property
    def jobs(self) -> Sequence[Job]:
        return self.result.jobs if isinstance(self.result, JobFile) else ()


def compare_files(
    old: Reading | None, new: Reading | None, drops: Collection[str]
) -> Iterator[JobDiff]:
    """None stands for a revision that has no such file."""
    if obstacle := new and _obstacle(old, new):
        yield obstacle
    pairs = _paired(old.jobs if old else (), new.jobs if new else ())
    both = [(before, after) for before, after in pairs if before and after]
    if old and new and isinstance(old.result, JobFile) and isinstance(new.result, JobFile):
        old_files, new_files = (side.workspace.project_for(side.path).files for side in (old, new))
        acknowledged = Acknowledgements(drops, old.result, old_files, new.result, new.workspace)
        old_code, new_code = Code(old_files), Code(new_files)
        for before, after in both:
            revisions = (
                Revision(before, old.result, old_code),
                Revision(after, new.result, new_code),
            )
            yield compare_jobs(*revisions, acknowledged)
    if not obstacle:
        yield from _without_counterpart(pairs)


def _without_counterpart(pairs: Sequence[tuple[Job | None, Job | None]]) -> Iterator[JobDiff]:
    for old, new in pairs:
        if old and not new:
            yield JobDiff(old.path, None, Verdict.REMOVED_JOB, old.graph.name)
        elif new and not old:
            yield JobDiff(None, new.path, Verdict.NEW_JOB, new.graph.name)


def _obstacle(old: Reading | None, new: Reading) -> JobDiff | None:
    """A job that could not be built, in either revision. A new one has no state to lose."""
    if old is None and isinstance(new.result, JobFile):
        return None if new.jobs else JobDiff(None, new.path, Verdict.NEW_JOB)
    findings = [*_unbuilt(new)]
    if old and old.workspace is new.workspace and isinstance(old.result, UnreadableInput):
        findings.append(unreadable_input.finding(old.result))  # its place is on disk too
    elif old and (reasons := [*_why_unbuilt(old)]):
        cause = f"Cannot tell what the old revision saved. {reasons[0]}"
        gap = Gap(cause, FLINK, "Compare with a dump of the job that is running.")
        findings.append(incomplete_analysis.finding(gap, Level.WARNING, Place.at(new.path)))
    if not findings:
        return None
    rejected = any(finding.rule == job_rejected.NAME for finding in findings)
    verdict = Verdict.REJECTED if rejected else Verdict.CANNOT_TELL
    return JobDiff(old.path if old else None, new.path, verdict, findings=findings)


def _unbuilt(reading: Reading) -> Iterator[Finding]:
    result = reading.result
    if isinstance(result, UnreadableInput):
        yield unreadable_input.finding(result)
        return
    for error, conditions in result.rejections:
        finding = job_rejected.finding(error, reading.path)
        yield finding._replace(assumptions=(*conditions, *finding.assumptions))
    gaps = [gap._replace(cause=f"Cannot tell. {gap.cause}") for gap in result.failures]
    yield from incomplete_analysis.findings(gaps, Level.WARNING, Place.at(reading.path))


def _why_unbuilt(reading: Reading) -> Iterator[str]:
    """A variant that Flink rejected never ran, which matters only if no other did."""
    result = reading.result
    if isinstance(result, UnreadableInput):
        yield f"{result.place.path.name}:{result.place.line}: {result.cause}"
        return
    yield from (gap.cause for gap in result.failures)
    if not result.jobs:
        yield from (f"Flink rejects it. {error.reason}" for error, _ in result.rejections)


def _paired(old: Sequence[Job], new: Sequence[Job]) -> list[tuple[Job | None, Job | None]]:
    """Submissions go by their names, then by their order."""
    before, after = (grouped(jobs, lambda job: job.position) for jobs in (old, new))
    matches = []
    for variants in list(after):
        namesakes = (other for other in before if other[0].graph.name == variants[0].graph.name)
        if (match := next(namesakes, None)) is not None:
            matches.append((match, variants))
            before = [other for other in before if other is not match]
            after = [other for other in after if other is not variants]
    matches += zip(before, after, strict=False)
    return [
        *(pair for match in matches for pair in _variant_pairs(*match)),
        *((variants[0], None) for variants in before[len(after) :]),
        *((None, variants[0]) for variants in after[len(before) :]),
    ]


def _variant_pairs(old: Sequence[Job], new: Sequence[Job]) -> list[tuple[Job, Job]]:
    """A job is deployed under the same conditions before and after. Each variant gets a say."""
    pairs = {(id(a), id(b)): (a, b) for b in new for a in _compatible(b, old)}
    pairs |= {(id(a), id(b)): (a, b) for a in old for b in _compatible(a, new)}
    return list(pairs.values())


def _compatible(job: Job, others: Sequence[Job]) -> Sequence[Job]:
    own = _conditions(job)
    same = [other for other in others if _conditions(other) == own]
    nested = [other for other in others if _conditions(other) <= own or own <= _conditions(other)]
    return same or nested or others


def _conditions(job: Job) -> set[str]:
    return {condition.text for condition in job.conditions}
