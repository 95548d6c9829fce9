"""Comparing two revisions of one job."""

from collections.abc import Iterator

from flinklint.diff.acknowledgements import Acknowledgements
from flinklint.diff.changes import list_changes, moved_vertices
from flinklint.diff.default_parallelism import dependence_of, uses_default_parallelism
from flinklint.diff.doubts import doubts_about
from flinklint.diff.findings import Findings
from flinklint.diff.restore import Restore
from flinklint.diff.results import JobDiff, Verdict
from flinklint.diff.revisions import Revision
from flinklint.diff.states import Fate
from flinklint.findings import Finding
from flinklint.generator.operators import Trait
from flinklint.job import Job
from flinklint.provenance.unknown import Unknown
from flinklint.rules import job_rejected
from flinklint.rules.support.wording import joined


def compare_jobs(old: Revision, new: Revision, acknowledged: Acknowledgements) -> JobDiff:
    restore, errors = _judged(Restore(old, new), acknowledged)
    states, doubts = restore.states, list(doubts_about(restore))
    verdict = _verdict(restore, in_doubt=bool(doubts))
    if dependence := dependence_of(restore):
        worst, possible = _judged(dependence.restore, acknowledged)
        if possible:
            states = [s._replace(fate=Fate.UNKNOWN) if s.is_loss else s for s in worst.states]
            doubts += map(dependence.hedged, possible)
            errors, verdict = [], Verdict.CANNOT_TELL
    rejections = list(job_rejected.check(new.job))
    return JobDiff(
        old.job.path,
        new.job.path,
        Verdict.REJECTED if rejections and not errors else verdict,
        new.job.graph.name,
        new.job.conditions or old.job.conditions,
        [*errors, *acknowledged.unacknowledged([*rejections, *doubts])],
        sorted(states, key=lambda state: list(Fate).index(state.fate)),
        list_changes(restore.pairing),
        list(moved_vertices(restore.pairing)),
        (old.job.graph.slots, new.job.graph.slots),
        list(_remarks(restore)),
    )


def _judged(restore: Restore, acknowledged: Acknowledgements) -> tuple[Restore, list[Finding]]:
    """The restore with its acknowledged losses dropped, and the errors that remain."""
    findings = Findings(restore)
    losses = list(findings.of_losses())
    errors = acknowledged.unacknowledged([*(loss for loss, _ in losses), *findings.of_conflicts()])
    standing = {(error.rule, error.primary.place) for error in errors}
    dropped = {
        state.old.position
        for loss, states in losses
        for state in states
        if state.old
        and (acknowledged.drops(state) or (loss.rule, loss.primary.place) not in standing)
    }
    if dropped:  # the remedies for the others must not bring these back
        return _judged(Restore(restore.old, restore.new, restore.dropped | dropped), acknowledged)
    return restore, errors


def _verdict(restore: Restore, in_doubt: bool) -> Verdict:
    states, old = restore.states, restore.pairing.old
    refused = [] if restore.allows_unclaimed_state else [s for s in states if s.refused]
    if any(c.is_certain for c in restore.conflicts) or any(state.is_loss for state in refused):
        return Verdict.FAILS
    if restore.losses:
        return Verdict.LOSES_STATE
    if in_doubt:
        return Verdict.CANNOT_TELL
    if any(state.fate is Fate.DROPPED for state in states):
        return Verdict.NEEDS_FLAG if refused else Verdict.DROPS_STATE
    if old.graph.stream_graph.batch:
        return Verdict.BATCH
    exact = all(part.id for part in old.leaders if old.holds_state(part) is not False)
    return Verdict.RESTORES if restore.changed or exact else Verdict.UNCHANGED


def _remarks(restore: Restore) -> Iterator[str]:
    kept = [state.part for state in restore.states if state.fate is Fate.KEPT]
    if volatile := [part.title for part in kept if Trait.VOLATILE_STATE in part.traits]:
        yield (
            f"PyFlink never reads the state of {joined(volatile)} back, whatever its ID: "
            "see `flinklint rule volatile-state`."
        )
    if not restore.changed and not restore.new.job.form.has_settings:
        yield "This kind of dump does not show every uid, so a changed one may go unnoticed."
    if kept and any(uses_default_parallelism(side.job) for side in (restore.old, restore.new)):
        yield "The default parallelism P is taken to be the same in both runs, and at most 85."
    if kept and any(_has_unknown_parallelism(side.job) for side in (restore.old, restore.new)):
        yield "A parallelism that is not known here is taken to fit the saved max parallelism."


def _has_unknown_parallelism(job: Job) -> bool:
    widths = (vertex.parallelism.value for vertex in job.graph.vertices)
    return any(isinstance(width, Unknown) for width in widths)
