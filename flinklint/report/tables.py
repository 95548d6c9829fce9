"""Overviews of a run: the jobs of a folder of dumps, and the findings by rule."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from flinklint.analysis.results import Report
from flinklint.findings import Finding
from flinklint.report.paths import shown
from flinklint.report.summary import tally
from flinklint.report.terminal import Style, printable, shortened, width

_LONGEST_NAME = 32


def job_table(report: Report, style: Style) -> str:
    """Findings are counted by file, on the row of its first job."""
    findings: dict[Path, list[Finding]] = {}
    for finding in report.findings:
        for path in finding.jobs:
            findings.setdefault(path, []).append(finding)
    rows = [
        *(
            (job.path, shortened(job.name, _LONGEST_NAME), str(job.vertices), str(job.slots))
            for job in report.jobs
        ),
        *((path, "(no JobGraph)", "-", "-") for path in report.unbuilt),
    ]
    cells = [
        (shown(path), *facts, ", ".join(text for _, text in tally(findings.pop(path, ()))) or "-")
        for path, *facts in sorted(rows, key=lambda row: row[0])
    ]
    return table(("File", "Job", "Vertices", "Slots", "Findings"), cells, style, numbers=(2, 3))


def statistics_table(report: Report, style: Style) -> str:
    counts = Counter((finding.rule, finding.level) for finding in report.findings)
    ranked = sorted(counts.items(), key=lambda item: (-item[1], -item[0][1], item[0][0]))
    rows = [(str(count), str(level), rule) for (rule, level), count in ranked]
    return table(("Count", "Level", "Rule"), rows, style, numbers=(0,)) if rows else ""


def table(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    style: Style,
    numbers: Collection[int] = (),
) -> str:
    """Aligned columns, those in `numbers` to the right, and a blank line."""
    cells = [[printable(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - width(cell))
        return padding + cell if index in numbers else cell + padding

    head, *body = ("  ".join(padded(*item) for item in enumerate(row)).rstrip() for row in cells)
    return "\n".join([style.bold(head), *body]) + "\n\n"
