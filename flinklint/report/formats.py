"""A check's report in each format. A format's code is loaded only when it is asked for."""

from flinklint.analysis.results import Report
from flinklint.analysis.workspace import Workspace
from flinklint.job import Form
from flinklint.report.summary import render_summary
from flinklint.report.terminal import Style

FOR_PEOPLE = ("text", "concise")
FORMATS = (*FOR_PEOPLE, "json", "sarif", "github", "gitlab")


def render_report(
    report: Report, workspace: Workspace, statistics: bool, form: str, colour: bool
) -> str:
    """`statistics` counts findings by rule instead of listing them, in the formats for people."""
    if form in FOR_PEOPLE:
        style = Style(colour)
        body = (
            _statistics(report, style) if statistics else _listing(form, report, workspace, colour)
        )
        return body + _overview(report, style) + render_summary(report, style)
    if form == "json":
        from flinklint.report.json_report import render_json

        return render_json(report)
    findings = [*report.findings, *(fault.finding for fault in report.faults)]
    if form == "sarif":
        from flinklint.report.sarif import render_sarif

        return render_sarif(findings, workspace, successful=not report.faults)
    if form == "github":
        from flinklint.report.github import render_github

        return render_github(findings, workspace)
    from flinklint.report.gitlab import render_gitlab

    return render_gitlab(findings, workspace)


def _listing(form: str, report: Report, workspace: Workspace, colour: bool) -> str:
    if not report.findings:
        return ""
    from flinklint.report.sources import Sources
    from flinklint.report.text import one_line, render_findings

    if form == "concise":
        return "".join(one_line(finding, Style(colour)) + "\n" for finding in report.findings)
    return render_findings(report.findings, Sources(workspace), colour)


def _statistics(report: Report, style: Style) -> str:
    from flinklint.report.tables import statistics_table

    return statistics_table(report, style)


def _overview(report: Report, style: Style) -> str:
    """Several dumps get a table: their findings point at nothing that tells the jobs apart."""
    if sum(job.form not in (Form.SCRIPT, Form.SQL_SCRIPT) for job in report.jobs) < 2:
        return ""
    from flinklint.report.tables import job_table

    return job_table(report, style)
