"""`flinklint graph`."""

import sys
from pathlib import Path

import click

from flinklint.analysis.reading import read_job_file
from flinklint.cli.job_options import job_options
from flinklint.errors import UsageError
from flinklint.files import ProjectFiles
from flinklint.project.job_options import JobOptions
from flinklint.project.project import Project
from flinklint.project.root import project_root
from flinklint.report.graph.render import render_graph


@click.command()
@click.argument("path", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "dot", "mermaid", "html"]),
    default="text",
)
@job_options
def graph(path: Path, form: str, options: JobOptions) -> None:
    """Show the JobGraph, with the reason for every boundary."""
    project = Project(ProjectFiles(project_root(path)), options)
    job_file = read_job_file(path, project)
    if job_file is None:
        raise UsageError(f"{path} is no script and no known dump.")
    click.echo(render_graph(form, [job_file], [], project.files, sys.stdout.isatty()))
    sys.exit(1 if job_file.rejections or job_file.failures else 0)
