"""`flinklint capture`."""

from pathlib import Path

import click

from flinklint.cli.job_options import job_options
from flinklint.cli.output import complain, emit, output_option, refuse_to_overwrite
from flinklint.findings import Level
from flinklint.project.job_options import JobOptions
from flinklint.rules.support.wording import counted

_EXAMPLES = """\b
Examples:
  flinklint capture job.py --python .venv/bin/python -o job.json
  flinklint capture job.py -p 8 --jar kafka.jar -- --topic orders | flinklint check -
"""
_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command(
    short_help="Run a script under real PyFlink, and dump the job that it builds.", epilog=_EXAMPLES
)
@click.argument("script", type=_FILE)
@click.argument("arguments", nargs=-1, metavar="[-- JOB_ARGS...]")
@click.option(
    "--python",
    metavar="PATH",
    help="The job's interpreter. [default: flinklint's own if it has PyFlink, else `python`]",
)
@click.option(
    "--jar", "jars", type=_FILE, multiple=True, help="A connector, as for `flink run --jarfile`."
)
@output_option
@job_options
def capture(
    script: Path,
    arguments: tuple[str, ...],
    python: str | None,
    jars: tuple[Path, ...],
    output: Path | None,
    options: JobOptions,
) -> None:
    """RUNS the script, with all its side effects, under real PyFlink and Java.

    No Flink job starts: each submission is written to a dump, which check, graph and diff read,
    and the script goes on as if the job had ended without output.
    """
    from flinklint.analysis.workspace import Workspace
    from flinklint.capture.script import capture_script, default_python

    refuse_to_overwrite(output, [script, *jars, *options.flink_conf])
    if arguments:
        options = options._replace(job_args=arguments)
    deployment = Workspace(options).project_for(script).deployment_for(script)
    folder = output.resolve().parent if output else Path.cwd()
    captured = capture_script(script, python or default_python(), deployment, jars, folder)
    emit(captured.dump, output)
    for warning in captured.warnings:
        complain(warning, Level.WARNING)
    jobs = counted(captured.jobs, "job")
    click.echo(f"Captured {jobs} with Flink {captured.flink_version}. None was started.", err=True)
