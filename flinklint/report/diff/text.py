"""A comparison for the terminal."""

from collections.abc import Iterator, Sequence

from flinklint.diff.results import DiffReport, JobDiff, Verdict
from flinklint.findings import Level
from flinklint.report.diff import rows
from flinklint.report.sources import Sources
from flinklint.report.terminal import COLUMNS, Style, printable, wrapped
from flinklint.report.text import render_findings

_LEVELS = {
    Verdict.FAILS: Level.ERROR,
    Verdict.REJECTED: Level.ERROR,
    Verdict.LOSES_STATE: Level.ERROR,
    Verdict.CANNOT_TELL: Level.WARNING,
}


def render_text(report: DiffReport, sources: Sources, colour: bool) -> str:
    style = Style(colour)
    blocks = ["\n".join(_job(job, style)) + "\n\n" for job in report.jobs]
    ending = [rows.summary(report), *([rows.SERIALIZERS] if report.jobs else [])]
    return "".join(blocks) + render_findings(report.findings, sources, colour) + "\n".join(ending)


def _job(job: JobDiff, style: Style) -> Iterator[str]:
    verdict = job.verdict.value
    if job.verdict is Verdict.RESTORES:
        verdict = style.good(verdict)
    else:
        verdict = style.level(_LEVELS.get(job.verdict, Level.NOTE), verdict)
    yield f"{style.bold(printable(' → '.join(rows.subject(job))))}: {verdict}"
    named = [("job", text)] if (text := rows.qualifiers(job)) else []
    states = [
        (f"state {fate}", f"{operator}: {ids}") for fate, operator, ids in rows.state_rows(job)
    ]
    changes = [(kind, f"{text} ({at})" if at else text) for kind, text, at in rows.change_rows(job)]
    yield from _listing([*named, *states, *changes], style)
    for note in rows.notes(job):
        yield from (f"  {line}" for line in wrapped(printable(note), COLUMNS - 2))


def _listing(entries: Sequence[tuple[str, str]], style: Style) -> Iterator[str]:
    margin = max((len(heading) for heading, _ in entries), default=0)
    for heading, text in entries:
        first, *rest = wrapped(printable(text), COLUMNS - margin - 4)
        yield f"  {style.bold(heading.ljust(margin))}  {first}"
        yield from (" " * (margin + 4) + line for line in rest)
