"""Findings for people: each with its source, its cost and the edit that removes it."""

from collections.abc import Iterator, Sequence

from flinklint.findings import Finding, Level
from flinklint.provenance.place import Place
from flinklint.report.excerpt import Excerpt
from flinklint.report.paths import located, shown
from flinklint.report.prose import assumed, paragraph
from flinklint.report.sources import Sources
from flinklint.report.terminal import COLUMNS, Style, printable, wrapped

_MOST_LABELS = 8
_MOST_CALLS = 5
_MOST_JOBS = 3


def render_findings(findings: Sequence[Finding], sources: Sources, colour: bool) -> str:
    """Errors and warnings in full, then notes in one line each. A blank line ends each block."""
    style = Style(colour)
    blocks = [list(_block(found, sources, style)) for found in findings if found.level > Level.NOTE]
    blocks.append([one_line(found, style) for found in findings if found.level is Level.NOTE])
    return "".join("\n".join(block) + "\n\n" for block in blocks if block)


def one_line(finding: Finding, style: Style) -> str:
    details = paragraph(finding).removeprefix(message := printable(finding.message))
    place = printable(located(finding.primary.place))
    return f"{place}: {style.level(finding.level, _tag(finding))}: {message}{style.dim(details)}"


def _tag(finding: Finding) -> str:
    return f"{finding.level}[{finding.rule}]"


def _block(finding: Finding, sources: Sources, style: Style) -> Iterator[str]:
    tag = _tag(finding)
    first, *rest = wrapped(f"{tag}: {printable(finding.message)}", COLUMNS - 2)
    yield style.level(finding.level, tag) + style.bold(first.removeprefix(tag))
    yield from (f"  {style.bold(line)}" for line in rest)
    excerpt = Excerpt(finding.labels[:_MOST_LABELS], finding.level, sources, style)
    yield from excerpt.lines()
    for heading, text in _facts(finding, sources):
        lead = f"{' ' * excerpt.gutter} = {heading}: "
        first, *rest = wrapped(printable(text), COLUMNS - len(lead))
        yield f"{' ' * excerpt.gutter} {style.accent('=')} {style.bold(heading)}: {first}"
        yield from (" " * len(lead) + line for line in rest)


def _facts(finding: Finding, sources: Sources) -> Iterator[tuple[str, str]]:
    if len(finding.labels) > _MOST_LABELS:
        yield "and", f"{len(finding.labels) - _MOST_LABELS} more, which `--format json` lists"
    if any(_tells_something(call, finding, sources) for call in finding.stack):
        yield "called from", _calls(finding.stack)
    named = {finding.primary.place.path, *(place.path for place in finding.stack)}
    if len(finding.jobs) > 1 or not named.issuperset(finding.jobs):
        names = ", ".join(map(shown, finding.jobs[:_MOST_JOBS]))
        more = len(finding.jobs) - _MOST_JOBS
        yield "jobs" if finding.jobs[1:] else "job", names + (f" and {more} more" * (more > 0))
    if finding.assumptions:
        yield "with", assumed(finding)
    if finding.cost:
        yield "cost", finding.cost
    if finding.remedy:
        yield "help", finding.remedy


def _tells_something(call: Place, finding: Finding, sources: Sources) -> bool:
    """That a script's `main()` was called is no news."""
    is_main = (sources.quotable_line(call.path, call.line) or "").strip() == "main()"
    return not is_main or call.path != finding.primary.place.path


def _calls(stack: Sequence[Place]) -> str:
    """Innermost first. Of a deep stack, the middle is left out."""
    calls = [f"{shown(place.path)}:{place.line}" for place in reversed(stack)]
    if len(calls) > _MOST_CALLS:
        calls[_MOST_CALLS - 2 : -1] = [f"{len(calls) - _MOST_CALLS + 1} more calls"]
    return ", from ".join(calls)
