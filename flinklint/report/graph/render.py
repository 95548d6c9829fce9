"""The forms in which `flinklint graph` shows a job. Each is loaded when it is asked for."""

from collections.abc import Sequence

from flinklint.files import ProjectFiles
from flinklint.findings import Finding
from flinklint.job import JobFile
from flinklint.report.graph.picture import picture_of


def render_graph(
    form: str,
    job_files: Sequence[JobFile],
    findings: Sequence[Finding],
    files: ProjectFiles,
    colour: bool,
) -> str:
    """Only JSON has something to say where there is no job; the other forms are then empty."""
    if form == "json":
        import json

        from flinklint.report.graph.json_form import describe_files

        return json.dumps(describe_files(job_files), indent=2)
    pictures = [picture_of(job, findings) for job_file in job_files for job in job_file.jobs]
    if not pictures:
        return ""
    if form == "html":
        from flinklint.report.graph.html_form import as_html
        from flinklint.report.sources import Sources

        return as_html(pictures, Sources(files))
    if form == "dot":
        from flinklint.report.graph.dot_form import as_dot

        return "\n".join(as_dot(pictures))
    if form == "mermaid":
        from flinklint.report.graph.mermaid_form import as_mermaid

        return "\n".join(as_mermaid(pictures))
    from flinklint.report.graph.text_form import as_text
    from flinklint.report.terminal import Style

    return "\n\n".join("\n".join(as_text(picture, Style(colour))) for picture in pictures)
