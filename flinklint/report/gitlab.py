"""GitLab's Code Quality report."""

import json
from collections.abc import Sequence

from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding, Level
from flinklint.report.fingerprints import fingerprints
from flinklint.report.prose import paragraph

_SEVERITIES = {Level.ERROR: "critical", Level.WARNING: "major", Level.NOTE: "info"}


def render_gitlab(findings: Sequence[Finding], workspace: Workspace) -> str:
    issues = [
        {
            "description": paragraph(finding),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.level],
            "location": {
                "path": workspace.repository_path(finding.primary.place.path),
                "lines": {
                    "begin": finding.primary.place.line,
                    "end": finding.primary.place.end_line,
                },
            },
        }
        for finding, fingerprint in zip(findings, fingerprints(findings, workspace), strict=True)
    ]
    return json.dumps(issues, indent=2)
