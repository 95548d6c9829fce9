"""`flinklint graph`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from flinklint.analysis.load import Loaded, job_files_in
from flinklint.analysis.policy import Policy
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.cli.inputs import PATH, open_inputs, stdin_filename_option
from flinklint.cli.job_options import job_options
from flinklint.cli.output import (
    complain,
    emit,
    output_option,
    refuse_to_overwrite,
    report_faults,
    use_colour,
)
from flinklint.errors import UnreadableInput
from flinklint.findings import Finding
from flinklint.job import Gap, JobFile
from flinklint.project.job_options import JobOptions
from flinklint.project.root import real_path
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.place import Place
from flinklint.report.paths import located

_EXAMPLES = """\b
Examples:
  flinklint graph job.py
  flinklint graph job.py --format html -o job.html
  flinklint graph job.py --format dot | dot -Tsvg > job.svg
  flinklint graph job.py --find cbc357ccb763df2852fee8c4fc7d55f2

The exit status is 1 if a job is rejected or cannot be built, or if --find finds nothing."""


@click.command(epilog=_EXAMPLES)
@click.argument("path", type=PATH)
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "dot", "mermaid", "html"]),
    default="text",
    help="[default: text]",
)
@output_option
@click.option(
    "--find", metavar="HASH", help="Name the operator behind an ID from one of Flink's messages."
)
@job_options
@stdin_filename_option
def graph(
    *,
    path: Path,
    form: str,
    output: Path | None,
    find: str | None,
    options: JobOptions,
    stdin_filename: Path | None,
) -> None:
    """Show the JobGraph, with the reason for every boundary.

    PATH is a PyFlink or SQL script, a JSON dump, a folder, or - for standard input.
    """
    (path,), workspace = open_inputs([path], stdin_filename, options)
    refuse_to_overwrite(output, [path])
    loaded = job_files_in(Request([path]), workspace)
    refuse_to_overwrite(output, [job_file.path for job_file in loaded.job_files])
    complaints = list(_complaints(loaded))
    for place, cause, remedy in complaints:
        complain(f"{located(place)}: {cause} {remedy}".rstrip())
    report_faults(loaded.faults)
    if not any(loaded):
        complain(f"{path}: There is no Flink job here.")
    if find is None:
        _draw(loaded, form, real_path(path), workspace, output)
        succeeded = bool(loaded.jobs) and not complaints
    else:
        succeeded = _find(loaded, find, output)
    sys.exit(2 if loaded.faults else int(not succeeded))


def _complaints(loaded: Loaded) -> Iterator[tuple[Place, str, str]]:
    """The place, cause and remedy for each job that cannot be drawn."""
    yield from ((problem.place, problem.cause, problem.remedy) for problem in loaded.problems)
    for job_file in loaded.job_files:
        top = Place.at(job_file.path)
        for error, conditions in job_file.rejections:
            condition = "".join(f" with {condition.text}" for condition in conditions)
            yield error.origin.place or top, f"Rejected{condition}: {error.reason}", error.remedy
        yield from ((gap.origin.place or top, gap.cause, gap.remedy) for gap in job_file.failures)


def _draw(loaded: Loaded, form: str, path: Path, workspace: Workspace, output: Path | None) -> None:
    from flinklint.report.graph.render import render_graph

    job_files, findings = loaded.job_files, []
    if form == "json":  # a program that reads this has to learn of every failure from it
        job_files = [*job_files, *map(_as_failure, loaded.problems)]
    else:
        findings = _findings(job_files, workspace)
    if loaded.jobs or (form == "json" and not loaded.faults):
        files = workspace.project_for(path).files
        emit(render_graph(form, job_files, findings, files, use_colour(output)), output)


def _find(loaded: Loaded, wanted: str, output: Path | None) -> bool:
    from flinklint.report.graph.find import render_found

    if found := render_found(loaded.job_files, wanted):
        emit(found, output)
    elif any(loaded):
        doubts = [job.graph.id_doubt for job in loaded.jobs if job.graph.id_doubt]
        hint = "IDs depend on the code, the Flink version and `-p`: use those of the failed job."
        if doubts:
            hint = f"Some IDs are not known here: {doubts[0].removesuffix('.')}."
        complain(f"No operator has the ID {wanted}. {hint}")
    return bool(found)


def _findings(job_files: Sequence[JobFile], workspace: Workspace) -> list[Finding]:
    from flinklint.analysis.filtering import visible
    from flinklint.rules.run import findings_in

    policy = Policy()
    findings = []
    for job_file in job_files:
        path = job_file.path
        rules = policy.rules_to_run(workspace.project_for(path).settings_for(path))
        findings += visible(findings_in(job_file, rules), path, workspace, policy)
    return findings


def _as_failure(problem: UnreadableInput) -> JobFile:
    gap = Gap(problem.cause, Origin(Authority.JOB, problem.place), problem.remedy)
    return JobFile(problem.place.path, failures=[gap])
