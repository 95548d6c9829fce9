"""What the formats for people say about a comparison, as plain rows and sentences."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from flinklint.diff.results import DiffReport, JobDiff
from flinklint.provenance.place import Place
from flinklint.report.paths import shown
from flinklint.report.summary import tally
from flinklint.rules.support.wording import code, counted

if TYPE_CHECKING:
    from flinklint.diff.states import State

Row = tuple[str, ...]

SERIALIZERS = "Serializers are not compared: a changed state type or state name is not noticed."
STATE_HEADINGS = ("State", "Operator", "ID")
CHANGE_HEADINGS = ("Change", "What", "Where")

_MOST_ROWS = 30


def subject(job: JobDiff) -> list[str]:
    """The job's file, or both files if they differ."""
    return [shown(path) for path in dict.fromkeys((job.old_path, job.new_path)) if path]


def qualifiers(job: JobDiff) -> str:
    """What tells this job from others in its file."""
    conditions = " and ".join(condition.text for condition in job.conditions)
    return ", ".join(
        filter(None, (job.name and code(job.name), conditions and f"with {conditions}"))
    )


def state_rows(job: JobDiff) -> list[Row]:
    return _capped([(state.fate.value, _operator(state), _ids(state)) for state in job.states])


def change_rows(job: JobDiff) -> list[Row]:
    rows: list[Row] = [(kind, text, _where(place)) for kind, text, place in job.changes]
    return [*_capped(rows), *_capped(list(_vertex_rows(job)))]


def notes(job: JobDiff) -> Iterator[str]:
    if job.slots:
        before, after = job.slots
        yield f"Slots: {before}, as before." if before == after else f"Slots: {before} → {after}."
    yield from job.remarks


def summary(report: DiffReport) -> str:
    if not report.jobs:
        return "No job could be compared." if report.faults else "No job is affected."
    counts = [text for _, text in tally(report.findings)]
    return f"Compared {counted(len(report.jobs), 'job')}: {', '.join(counts) or 'no findings'}."


def _operator(state: "State") -> str:
    return state.part.title + (f", to {state.heir.title}" if state.heir else "")


def _ids(state: "State") -> str:
    ids = dict.fromkeys(part.id for part in (state.old, state.new) if part)
    return " → ".join(f"`{known}`" if known else "an unknown ID" for known in ids)


def _vertex_rows(job: JobDiff) -> Iterator[Row]:
    for name, old_id, new_id, overridden in job.moved_vertices:
        ids = f"`{old_id}` → `{new_id}`" if new_id else f"`{old_id}`"
        warning = ", which a parallelism override still names" if overridden else ""
        yield "vertex ID moved" if new_id else "vertex ID gone", f"{code(name)}: {ids}{warning}", ""


def _where(place: Place | None) -> str:
    return f"{place.path.name}:{place.line}" if place else ""


def _capped(rows: Sequence[Row]) -> list[Row]:
    if len(rows) <= _MOST_ROWS:
        return list(rows)
    return [*rows[:_MOST_ROWS], ("...", f"{len(rows) - _MOST_ROWS} more in `--format json`", "")]
