"""A finding as sentences, for the formats that have no room for an excerpt."""

from flinklint.findings import Finding
from flinklint.report.terminal import printable


def assumed(finding: Finding) -> str:
    """What the finding rests on, to follow "with"; empty if nothing."""
    return ", ".join(dict.fromkeys(assumption.text for assumption in finding.assumptions))


def paragraph(finding: Finding) -> str:
    """What happens, what that costs, what it rests on, and the edit."""
    condition = f"This holds with {assumed(finding)}." if finding.assumptions else ""
    shared = f"It is in {len(finding.jobs)} jobs." if len(finding.jobs) > 1 else ""
    parts = (finding.message, finding.cost, condition, shared, finding.remedy)
    return printable(" ".join(filter(None, parts)))
