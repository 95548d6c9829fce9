"""GitHub Actions workflow commands, which become annotations without code scanning."""

from collections.abc import Sequence

from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding, Level
from flinklint.report.prose import paragraph
from flinklint.report.terminal import printable

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render_github(findings: Sequence[Finding], workspace: Workspace) -> str:
    return "".join(_command(finding, workspace) + "\n" for finding in findings)


def _command(finding: Finding, workspace: Workspace) -> str:
    place = finding.primary.place
    properties: dict[str, object] = {
        "title": f"flinklint ({finding.rule})",
        "file": printable(workspace.repository_path(place.path)),
        "line": place.line,
        "endLine": place.end_line,
    }
    if place.line == place.end_line:  # GitHub refuses columns on a stretch of several lines
        properties |= {"col": place.column, "endColumn": place.end_column}
    related = (
        printable(f"{workspace.repository_path(where.path)}:{where.line}: {text}")
        for where, text in finding.related
        if text
    )
    listed = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items()
    )
    message = "\n".join([paragraph(finding), *related]).translate(_IN_MESSAGE)
    return f"::{_COMMANDS[finding.level]} {listed}::{message}"
