"""Comparing two revisions of one job."""

from collections.abc import Hashable, Iterator, Sequence

from flinklint.diff.acknowledgements import Acknowledgements
from flinklint.diff.advice import Advice
from flinklint.diff.changes import list_changes, moved_vertices
from flinklint.diff.default_parallelism import dependence_of, uses_default_parallelism
from flinklint.diff.doubts import doubts_about
from flinklint.diff.findings import Findings
from flinklint.diff.restore import Restore
from flinklint.diff.results import JobDiff, Verdict
from flinklint.diff.revisions import Revision
from flinklint.diff.states import Fate, State
from flinklint.findings import Finding
from flinklint.generator.operators import Trait
from flinklint.rules import job_rejected
from flinklint.rules.wording import joined


def compare_jobs(old: Revision, new: Revision, acknowledged: Acknowledgements) -> JobDiff:
    restore = Restore(old, new)
    states, errors = _judged(restore, acknowledged)
    dropped = {_identity(state) for state in states if state.fate is Fate.DROPPED}
    dependence = dependence_of(restore, lambda state: _identity(state) not in dropped)
    worst = dependence.restore if dependence else restore
    if worst is not restore:
        states, errors = _judged(worst, acknowledged)
    doubts = [
        *doubts_about(restore, Advice(restore)),
        *(map(dependence.hedged, errors) if dependence else ()),
    ]
    rejections = list(job_rejected.check(new.job))
    if dependence and errors:
        states = [s._replace(fate=Fate.UNKNOWN) if s.is_loss else s for s in states]
        errors, verdict = [], Verdict.CANNOT_TELL
    else:
        verdict = _verdict(worst, states, bool(doubts))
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


def _identity(state: State) -> Hashable:
    """The same in every build of a revision."""
    return state.old and (state.old.origin, state.old.name)


def _judged(restore: Restore, acknowledged: Acknowledgements) -> tuple[list[State], list[Finding]]:
    """The states, with acknowledged losses as dropped, and the errors that remain."""
    findings = Findings(restore, Advice(restore))
    losses = list(findings.of_losses([s for s in restore.losses if not acknowledged.drops(s)]))
    errors = acknowledged.unacknowledged([*(f for f, _ in losses), *findings.of_conflicts()])
    standing = {(error.rule, error.primary.place) for error in errors}
    lost = {s for f, own in losses if (f.rule, f.primary.place) in standing for s in own}
    return [
        state._replace(fate=Fate.DROPPED) if state.is_loss and state not in lost else state
        for state in restore.states
    ], errors


def _verdict(restore: Restore, states: Sequence[State], in_doubt: bool) -> Verdict:
    refused = [] if restore.allows_unclaimed_state else [s for s in states if s.refused]
    if any(c.is_certain for c in restore.conflicts) or any(state.is_loss for state in refused):
        return Verdict.FAILS
    if any(state.is_loss for state in states):
        return Verdict.LOSES_STATE
    if in_doubt:
        return Verdict.CANNOT_TELL
    if any(state.fate is Fate.DROPPED for state in states):
        return Verdict.NEEDS_FLAG if refused else Verdict.DROPS_STATE
    if restore.old.job.graph.stream_graph.batch:
        return Verdict.BATCH
    old = restore.pairing.old
    exact = all(part.id for part in old.leaders if old.holds_state(part) is not False)
    return Verdict.RESTORES if restore.changed or exact else Verdict.UNCHANGED


def _remarks(restore: Restore) -> Iterator[str]:
    kept = [state.part for state in restore.states if state.fate is Fate.KEPT]
    if volatile := [part.title for part in kept if Trait.VOLATILE_STATE in part.traits]:
        yield (
            f"PyFlink never reads the state of {joined(volatile)} back, whatever its ID: "
            "see `flinklint rule volatile-state`."
        )
    if kept and any(uses_default_parallelism(side.job) for side in (restore.old, restore.new)):
        yield "The default parallelism P is taken to be the same in both runs, and at most 85."
