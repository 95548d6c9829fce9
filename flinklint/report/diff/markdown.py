"""A comparison for a pull-request comment or a job summary."""

import re
from collections.abc import Iterator, Sequence

from flinklint.diff.results import DiffReport, JobDiff, Verdict
from flinklint.findings import Finding
from flinklint.report.diff import rows
from flinklint.report.paths import located
from flinklint.report.prose import paragraph
from flinklint.report.terminal import printable

_LONGEST = 60_000  # GitHub refuses a comment of more than 65,536 characters
_MOST_FINDINGS = 20
_MARKUP = r"[\\`*~\[\]<>&|$]|\b_|_\b"
_LINK_STARTS = r"@|(?<!&)#|:(?=//)|www(?=\.)"  # a zero-width space after each breaks the link


def render_markdown(report: DiffReport) -> str:
    head = ["## flinklint diff", rows.summary(report)]
    head += (f"flinklint failed on {_code(fault.path.name)}." for fault in report.faults)
    room = _LONGEST
    jobs = sorted(report.jobs, key=lambda job: list(Verdict).index(job.verdict))
    for index, job in enumerate(jobs):
        section = "\n\n".join(_job(job))
        room -= len(section)
        if room < 0:
            head.append(f"{len(jobs) - index} more: run `flinklint diff` to see them.")
            break
        head.append(section)
    return "\n\n".join([*head, *([rows.SERIALIZERS] if report.jobs else [])])


def _job(job: JobDiff) -> Iterator[str]:
    qualifiers = f" ({_inline(text)})" if (text := rows.qualifiers(job)) else ""
    yield f"### {' → '.join(map(_code, rows.subject(job)))}{qualifiers}: {job.verdict.value}"
    if job.findings:
        yield "\n".join(map(_finding, job.findings[:_MOST_FINDINGS]))
    if len(job.findings) > _MOST_FINDINGS:
        yield f"And {len(job.findings) - _MOST_FINDINGS} more findings."
    if job.states:
        yield _table(rows.STATE_HEADINGS, rows.state_rows(job))
    if changes := rows.change_rows(job):
        yield _table(rows.CHANGE_HEADINGS, changes)
    yield from map(_inline, rows.notes(job))


def _finding(finding: Finding) -> str:
    place = _code(located(finding.primary.place))
    return f"- **{finding.level}** `{finding.rule}` at {place}: {_inline(paragraph(finding))}"


def _table(headings: rows.Row, body: Sequence[rows.Row]) -> str:
    lines = [headings, ("---",) * len(headings), *(tuple(map(_inline, row)) for row in body)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _inline(text: str) -> str:
    """What is in backticks stays code. In the rest, nothing is markup, a link or a mention."""
    pieces = re.split(r"`([^`]+)`", printable(text))
    return "".join(_code(piece) if i % 2 else _plain(piece) for i, piece in enumerate(pieces))


def _plain(text: str) -> str:
    text = re.sub(_MARKUP, lambda match: f"&#{ord(match[0])};", text)
    return re.sub(_LINK_STARTS, "\\g<0>&#8203;", text)


def _code(text: str) -> str:
    """Backticks do not keep a pipe from ending a cell, and viewers differ on HTML inside them."""
    text = printable(text)
    return f"<code>{_plain(text)}</code>" if re.search(r"[`|<\\]|\]\(", text) else f"`{text}`"
