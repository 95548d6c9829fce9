"""A comparison in the format that was asked for. Each format loads only when it is used."""

from flinklint.analysis.workspace import Workspace
from flinklint.diff.results import DiffReport

FORMATS = ("text", "json", "sarif", "markdown")


def render_diff(report: DiffReport, workspace: Workspace, form: str, colour: bool) -> str:
    if form == "json":
        from flinklint.report.diff.json_form import render_json

        return render_json(report)
    if form == "sarif":
        from flinklint.report.sarif import render_sarif

        findings = [*report.findings, *(fault.finding for fault in report.faults)]
        return render_sarif(findings, workspace, successful=not report.faults)
    if form == "markdown":
        from flinklint.report.diff.markdown import render_markdown

        return render_markdown(report)
    from flinklint.report.diff.text import render_text
    from flinklint.report.sources import Sources

    return render_text(report, Sources(workspace), colour)
