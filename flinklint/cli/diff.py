"""`flinklint diff`."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from flinklint.analysis.workspace import Workspace
from flinklint.cli.inputs import PATH, open_inputs
from flinklint.cli.job_options import job_options
from flinklint.cli.output import output_option, publish, refuse_to_overwrite, report_faults
from flinklint.project.job_options import JobOptions
from flinklint.report.diff.render import FORMATS, render_diff

_EXAMPLES = """\b
Examples:
  flinklint diff old.py new.py                  two scripts, or two dumps
  flinklint diff --against origin/main          every job that the working tree changes
  flinklint diff --against v1.4 jobs/ -p 8      as they are deployed
  flinklint diff --against HEAD --allow-drop totals

\b
Exit status:
  0  all state restores, or its loss is acknowledged
  1  state would be lost, the restore would fail, or that cannot be told
  2  a usage error, a missing path, bad settings, or a fault in flinklint"""


@click.command(epilog=_EXAMPLES)
@click.argument("paths", nargs=-1, type=PATH, metavar="OLD NEW | --against REF [PATHS]...")
@click.option("--against", metavar="REF", help="Compare the working tree with a git revision.")
@click.option(
    "--allow-drop",
    "drops",
    metavar="OPERATOR",
    multiple=True,
    help="Accept the loss of this operator's state. Give its old uid, ID or name.",
)
@click.option(
    "--format", "form", type=click.Choice(FORMATS), default="text", help="[default: text]"
)
@output_option
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if there are findings.")
@job_options
def diff(
    *,
    paths: Sequence[Path],
    against: str | None,
    drops: Sequence[str],
    form: str,
    output: Path | None,
    exit_zero: bool,
    options: JobOptions,
) -> None:
    """Tell whether a changed job restores from a savepoint of the old one.

    It also lists what else changed: chains, shuffles, slots and vertex IDs. Serializers are not
    compared. Nothing is imported or run, and the checkout is not touched.
    """
    refuse_to_overwrite(output, paths)
    if against is not None:
        from flinklint.diff.against import diff_against

        workspace = Workspace(options)
        report = diff_against(against, paths or [Path()], workspace, drops)
    elif len(paths) == 2 and set(paths) != {Path("-")}:
        from flinklint.diff.run import diff_files

        opened, workspace = open_inputs(paths, None, options)
        report = diff_files(opened[0], opened[-1], workspace, drops)
    else:
        raise click.UsageError("Name two files, OLD and NEW, or give --against REF.")
    publish(form, partial(render_diff, report, workspace), output)
    report_faults(report.faults)
    sys.exit(2 if report.faults else int(report.failed and not exit_zero))
