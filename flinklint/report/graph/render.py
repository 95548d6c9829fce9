"""The forms in which `flinklint graph` shows a job."""

from collections.abc import Sequence

from flinklint.files import ProjectFiles
from flinklint.findings import Finding
from flinklint.job import JobFile


def render_graph(
    form: str,
    job_files: Sequence[JobFile],
    findings: Sequence[Finding],
    files: ProjectFiles,
    colour: bool,
) -> str:
    import json

    from flinklint.report.graph.json_form import describe_files

    return json.dumps(describe_files(job_files), indent=2)
