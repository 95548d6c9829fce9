"""`check --fix`, `--diff` and `--add-ignores`."""

import click

from flinklint.analysis.policy import Policy
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.cli.output import complain
from flinklint.errors import UsageError
from flinklint.findings import Level
from flinklint.fixes.ignores import add_ignores
from flinklint.fixes.rounds import Fixed
from flinklint.fixes.settle import fix
from flinklint.fixes.writing import unified_diff, write_files
from flinklint.report.paths import located
from flinklint.rules.support.wording import counted


def edit_scripts(
    request: Request,
    workspace: Workspace,
    policy: Policy,
    ignoring: bool,
    unsafe: bool,
    preview: bool,
) -> bool:
    """Write the edits, or print them as a patch for a `preview`. True if there are any."""
    if workspace.contents and not preview:
        raise UsageError("Standard input cannot be edited. `--diff` prints the edits.")
    if ignoring:
        fixed = add_ignores(request, workspace, policy)
    else:
        fixed = fix(request, workspace, policy, unsafe=unsafe)
    if preview:
        for path, content in sorted(fixed.contents.items()):
            name = workspace.repository_path(path)
            click.echo(unified_diff(name, workspace.read(path), content), nl=False)
    else:
        write_files(fixed.contents, workspace)
    verbs = ("Silenced", "Would silence") if ignoring else ("Fixed", "Would fix")
    _tell(fixed, verbs[preview])
    return bool(fixed.contents)


def _tell(fixed: Fixed, verb: str) -> None:
    """On standard error, so that a patch or a report on standard output stays whole."""
    for finding, reason in fixed.failed:
        complain(
            f"{located(finding.primary.place)}: No edit for {finding.rule}. {reason}", Level.NOTE
        )
    text = f"{verb} {counted(len(fixed.applied), 'finding')}"
    text += f" in {counted(len(fixed.contents), 'file')}." if fixed.contents else "."
    if fixed.unsafe:
        text += f" {len(fixed.unsafe)} more may move state or change results: see `--unsafe-fixes`."
    click.echo(text, err=True)
