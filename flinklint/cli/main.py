"""The entry point. A command's module is imported only when the command is used."""

from importlib import import_module

import click

from flinklint import __version__
from flinklint.errors import UsageError

COMMANDS = ("check", "graph", "diff", "capture", "rule")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"flinklint.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(2)


@click.group("flinklint", cls=_Commands)
@click.version_option(__version__, message="flinklint %(version)s")
def main() -> None:
    """See what Flink will really build from a job, and what is wrong with that."""
