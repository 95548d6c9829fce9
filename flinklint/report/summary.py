"""The closing lines of a check: what was read, under which Flink, and what was found."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from flinklint.analysis.results import Hidden, Release, Report
from flinklint.findings import Finding, Level
from flinklint.generator.slots import Slots
from flinklint.provenance.origin import Authority, Origin
from flinklint.report.paths import shown
from flinklint.report.terminal import COLUMNS, Style, printable, wrapped
from flinklint.rules.support.wording import counted, counted_slots, counted_vertices, joined


def render_summary(report: Report, style: Style) -> str:
    remarks = dict.fromkeys(remark for job in report.jobs for remark in job.remarks)
    context = [*remarks, *_versions(report.releases)]
    lines = [style.dim(line) for text in context for line in wrapped(printable(text), COLUMNS)]
    lines += wrapped(_what_was_read(report), COLUMNS)
    if report.files:
        lines.append(_what_was_found(report, style))
    return "\n".join(lines) + "\n"


def tally(findings: Sequence[Finding]) -> list[tuple[Level, str]]:
    """Such as "2 errors", for each level that has findings, the highest first."""
    counts = Counter(finding.level for finding in findings)
    return [(level, counted(counts[level], str(level))) for level in sorted(counts, reverse=True)]


def _versions(releases: Sequence[Release]) -> Iterator[str]:
    sources: dict[str, dict[str, None]] = {}
    for version, pinned in releases:
        if pinned is None:
            yield f"Flink {version}, the newest supported: no pin was found. See `--flink-version`."
            continue
        nearest = (
            "" if pinned.value == version else f", the supported release nearest to {pinned.value}"
        )
        sources.setdefault(f"Flink {version}{nearest}", {})[_source(pinned.origin)] = None
    for name, (first, *others) in sources.items():
        yield f"{name}, from {first}{f' and {len(others)} more' if others else ''}."


def _source(origin: Origin) -> str:
    if origin.authority is Authority.DUMP:
        return "the dump"
    return (
        f"{shown(origin.place.path)}:{origin.place.line}" if origin.place else f"`{origin.label}`"
    )


def _what_was_read(report: Report) -> str:
    jobs = report.jobs
    unbuilt = f"No JobGraph for {counted(len(report.unbuilt), 'file')}." if report.unbuilt else ""
    if not jobs:
        return unbuilt or "No Flink job found."
    vertices = sum(job.vertices for job in jobs)
    slots = reduce(Slots.plus, (job.slots for job in jobs))
    variants = sum(job.variants for job in jobs)
    return (
        f"Checked {counted(len(jobs), 'job')}"
        + (f" in {variants} variants" if variants > len(jobs) else "")
        + f": {counted_vertices(vertices)}, {counted_slots(slots)}"
        + (" (P is the cluster's default parallelism)" if slots.floors else "")
        + f". {unbuilt}"
    )


def _what_was_found(report: Report, style: Style) -> str:
    parts = [style.level(level, text) for level, text in tally(report.findings)]
    if parts:
        sentences = [f"Found {joined(parts)}."]
    elif report.faults:
        sentences = ["The check is incomplete."]
    else:
        sentences = [
            style.good("No new findings." if report.hidden.by_baseline else "No findings.")
        ]
    sentences.append(_fixes_on_offer(report.findings))
    if any(report.hidden):
        sentences.append(f"Hidden: {_hidden(report.hidden)}.")
    return " ".join(filter(None, sentences))


def _fixes_on_offer(findings: Sequence[Finding]) -> str:
    fixes = [finding.fix for finding in findings if finding.fix]
    unsafe = sum(1 for fix in fixes if fix.changes_results or fix.moved_state != ())
    counts = {"--fix": len(fixes) - unsafe, "--unsafe-fixes": unsafe}
    offers = [f"{count} with `{options}`" for options, count in counts.items() if count]
    return f"Fixable: {', '.join(offers)}." if offers else ""


def _hidden(hidden: Hidden) -> str:
    causes = ("comments", "settings", "the baseline")
    return ", ".join(f"{n} by {cause}" for n, cause in zip(hidden, causes, strict=True) if n)
