"""`flinklint rule`."""

import click

from flinklint.cli.output import emit, use_colour
from flinklint.project.names import rule_named
from flinklint.report.manuals import render_manual, render_rule_list
from flinklint.report.terminal import Style
from flinklint.rules.registry import RULES

_EXAMPLES = """\b
Examples:
  flinklint rule
  flinklint rule chain-break"""


@click.command(epilog=_EXAMPLES)
@click.argument(
    "name",
    required=False,
    shell_complete=lambda ctx, argument, typed: [name for name in RULES if name.startswith(typed)],
)
def rule(name: str | None) -> None:
    """List the rules, or explain the one with this NAME."""
    style = Style(use_colour())
    if name is None:
        emit(render_rule_list(style))
    else:
        emit(render_manual(RULES[rule_named(name)], style))
