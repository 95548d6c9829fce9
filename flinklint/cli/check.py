"""`flinklint check`."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import click

from flinklint.analysis.check import run_check
from flinklint.analysis.policy import Policy
from flinklint.analysis.results import Report
from flinklint.analysis.survey import Request
from flinklint.analysis.workers import available_cores
from flinklint.analysis.workspace import Workspace
from flinklint.cli.inputs import PATH, open_inputs, stdin_filename_option
from flinklint.cli.job_options import job_options
from flinklint.cli.output import emit, output_option, publish, refuse_to_overwrite, report_faults
from flinklint.cli.progress import progress_line
from flinklint.project.job_options import JobOptions
from flinklint.project.names import LEVELS, rule_names
from flinklint.project.root import real_path
from flinklint.report.formats import FOR_PEOPLE, FORMATS, render_report
from flinklint.rules.registry import RULES

_EXAMPLES = """\b
Examples:
  flinklint check                                  every job under this folder
  flinklint check job.py -p 8 --env MODE=live      as it will be deployed
  flinklint check common/sources.py                the jobs that import a helper
  curl -s HOST:8081/jobs/ID | flinklint check -    a running job
  flinklint check --format sarif -o flinklint.sarif

\b
Exit status:
  0  nothing at or above --fail-on
  1  findings
  2  a usage error, a missing path, bad settings, or a fault in flinklint"""
_FILE = click.Path(dir_okay=False, path_type=Path)


def _rules(
    ctx: click.Context, option: click.Parameter, texts: Sequence[str]
) -> frozenset[str] | None:
    return rule_names(texts) if texts else None


def _rules_option(name: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    complete = click.Choice(RULES).shell_complete
    return click.option(
        name, metavar="RULES", multiple=True, callback=_rules, shell_complete=complete, help=help
    )


@click.command(epilog=_EXAMPLES)
@click.argument("paths", nargs=-1, type=PATH)
@click.option(
    "--format", "form", type=click.Choice(FORMATS), default="text", help="[default: text]"
)
@output_option
@click.option(
    "--statistics", is_flag=True, help="Count the findings by rule instead of listing them."
)
@_rules_option("--select", "Only these rules, separated by commas.")
@_rules_option("--ignore", "All but these rules.")
@click.option(
    "--fail-on", type=click.Choice(LEVELS), help="The lowest level that fails. [default: warning]"
)
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if there are findings.")
@click.option("--baseline", type=_FILE, help="Hide the findings that this file lists.")
@click.option("--write-baseline", type=_FILE, help="List today's findings in this file.")
@click.option(
    "--fix", is_flag=True, help="Edit the scripts to remove findings, where that is safe."
)
@click.option("--diff", is_flag=True, help="Print the edits as a patch, and change nothing.")
@click.option(
    "--unsafe-fixes", is_flag=True, help="Also make edits that move state or change results."
)
@click.option("--add-ignores", is_flag=True, help="Write an ignore comment for each finding.")
@job_options
@stdin_filename_option
@click.option("--force-exclude", is_flag=True, help="Apply `exclude` to named paths too.")
@click.option("--skip-unrelated", is_flag=True, help="Pass over named files that bear on no job.")
@click.option(
    "--workers",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes to use. [default: all cores]",
)
def check(
    *,
    paths: Sequence[Path],
    form: str,
    output: Path | None,
    statistics: bool,
    select: frozenset[str] | None,
    ignore: frozenset[str] | None,
    fail_on: str | None,
    exit_zero: bool,
    baseline: Path | None,
    write_baseline: Path | None,
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
    add_ignores: bool,
    options: JobOptions,
    stdin_filename: Path | None,
    force_exclude: bool,
    skip_unrelated: bool,
    workers: int | None,
) -> None:
    """Report what is wrong with the topology of each job.

    PATHS are PyFlink or SQL scripts, JSON dumps, folders, or - for standard input. For a helper
    module or a file that jobs read, those jobs are checked. Nothing is imported or run.
    """
    _refuse_conflicts(form, statistics, fix, add_ignores, diff, write_baseline)
    paths, workspace = open_inputs(paths, stdin_filename, options)
    refuse_to_overwrite(output, paths)
    request = Request(paths, force_exclude, skip_unrelated)
    policy = Policy(
        select,
        ignore or (),
        LEVELS[fail_on] if fail_on else None,
        baseline and real_path(baseline),
        use_baseline=write_baseline is None,
    )
    if fix or diff or add_ignores:
        from flinklint.cli.editing import edit_scripts

        changed = edit_scripts(request, workspace, policy, add_ignores, unsafe_fixes, diff)
        if diff:
            sys.exit(int(changed and not exit_zero))
        workspace = Workspace(options)
    with progress_line() as progress:
        report = run_check(request, workspace, policy, workers or available_cores(), progress)
    if write_baseline:
        report = _record(report, write_baseline, request, workspace)
    refuse_to_overwrite(output, [*report.files, *filter(None, [report.baseline])])
    publish(form, partial(render_report, report, workspace, statistics), output)
    report_faults(report.faults)
    sys.exit(2 if report.faults else int(report.failed and not exit_zero))


def _refuse_conflicts(
    form: str, statistics: bool, fix: bool, add_ignores: bool, diff: bool, baseline: Path | None
) -> None:
    if statistics and form not in FOR_PEOPLE:
        raise click.UsageError(f"--statistics does not go with --format {form}.")
    if fix and add_ignores:
        raise click.UsageError("Run --fix first, and --add-ignores for what is left.")
    if diff and baseline:
        raise click.UsageError("--diff changes nothing, so it does not go with --write-baseline.")


def _record(report: Report, path: Path, request: Request, workspace: Workspace) -> Report:
    """Write the baseline, and give the report as it is under that baseline."""
    from flinklint.analysis.baseline import baseline_text, without_baseline

    if report.faults:  # the entries of those files would be lost
        return report
    emit(baseline_text(report, path, [real_path(path) for path in request.paths], workspace), path)
    click.echo(f"Wrote the baseline {path}.", err=True)
    return without_baseline(report, path, workspace)
