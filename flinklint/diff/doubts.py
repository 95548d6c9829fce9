"""Where no verdict can be given, and why."""

from collections.abc import Iterator, Sequence

from flinklint.diff.key_groups import Conflict, is_stated
from flinklint.diff.restore import Restore
from flinklint.diff.states import Fate
from flinklint.findings import Finding, Level
from flinklint.frontend.gaps import graph_gaps
from flinklint.job import Form, Gap, Job
from flinklint.rules import incomplete_analysis
from flinklint.rules.support.evidence import Mark, report
from flinklint.rules.support.wording import joined, title

_TRY = "Try the restore on a test cluster before you deploy."
_CAPTURE = "Compare dumps from `flinklint capture`, or try the restore on a test cluster."


def doubts_about(restore: Restore) -> Iterator[Finding]:
    job = restore.new.job
    unknown = [state for state in restore.states if state.fate is Fate.UNKNOWN]
    if unknown:
        owners = joined(state.part.title for state in unknown)
        marks = [(state.new.origin, "") for state in unknown[:1] if state.new]
        text = f"whether the state of {owners} restores: {_why_unknown(restore)}"
        yield _cannot_tell(job, text, marks, _way_out(job))
    elif restore.changed and (gap := next(_gaps_that_matter(restore), None)):
        marks = [(gap.origin, "")] if gap in job.gaps else []
        cause = gap.cause.removesuffix(".")
        text = f"whether all state restores: the graph changed, and is incomplete. {cause}"
        yield _cannot_tell(job, text, marks, gap.remedy or _TRY)
    for conflict in restore.conflicts:
        if not conflict.is_certain:
            yield _about_key_groups(restore, conflict)


def _cannot_tell(job: Job, what: str, marks: Sequence[Mark], remedy: str) -> Finding:
    message = f"Cannot tell {what}."
    return report(job, incomplete_analysis.NAME, Level.WARNING, message, marks, remedy=remedy)


def _why_unknown(restore: Restore) -> str:
    doubt = restore.new.job.graph.id_doubt or restore.old.job.graph.id_doubt
    if doubt:
        return f"the graph may have changed, and IDs are not exact, since {doubt}"
    return "an ID moved, and it is not known whether that operator holds state"


def _way_out(job: Job) -> str:
    if job.form is not Form.SCRIPT:
        return _CAPTURE if not job.form.has_settings else _TRY
    return next((gap.remedy for gap in job.gaps if gap.remedy), _CAPTURE)


def _gaps_that_matter(restore: Restore) -> Iterator[Gap]:
    """How operators chain does not matter where each one with state has a uid."""
    pinned = all(state.part.node.uid for state in restore.states)
    for job in (restore.new.job, restore.old.job):
        if not job.graph.stream_graph.batch:
            harmless = graph_gaps(job.graph) if pinned else ()
            yield from (gap for gap in job.gaps if gap not in harmless)


def _about_key_groups(restore: Restore, conflict: Conflict) -> Finding:
    head, limit = conflict.vertex.head.node, conflict.vertex.max_parallelism
    why, remedy = "that depends on an unknown value", "Supply it with `--env` or `--job-args`."
    if not is_stated(restore.pairing.old, conflict.saved):
        why, remedy = "the old dump does not show it", "Compare with Flink's `/jobs/:id` answer."
    text = f"whether {title(head)} fits its saved max parallelism: {why}"
    return _cannot_tell(restore.new.job, text, [((limit or head).origin, "")], remedy)
