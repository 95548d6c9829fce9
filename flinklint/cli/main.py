"""The entry point. A command's module is imported only when the command is used."""

import atexit
import gc
import os
import sys
from importlib import import_module

import click

from flinklint import __version__
from flinklint.errors import UsageError

COMMANDS = ("check", "graph", "diff", "capture", "rule")
_INTERRUPTED = 130  # as a shell reports SIGINT and SIGPIPE
_PIPE_CLOSED = 141
_EXAMPLES = """\b
Examples:
  flinklint check                      findings for every job under this folder
  flinklint graph job.py               the chains, and why each one ends
  flinklint diff --against main        will this change restore from a savepoint?
  flinklint rule chain-break           what a rule means

\b
Shell completion (or zsh_source, fish_source):
  eval "$(_FLINKLINT_COMPLETE=bash_source flinklint)\""""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if not ctx.resilient_parsing:
                ctx.fail(f"There is no command `{cmd_name}`. {_advice(cmd_name)}")
            return None
        command: click.Command = getattr(import_module(f"flinklint.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        """No command ends in a traceback."""
        # Syntax trees and graphs are many small objects that all stay alive: collecting at
        # Python's usual pace, and again on the way out, takes time and frees nothing.
        gc.set_threshold(50_000, 5, 5)
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit flushes again
            ctx.exit(_PIPE_CLOSED)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            from flinklint.cli.output import complain

            complain(_explanation(error))
            ctx.exit(2)


def _advice(name: str) -> str:
    from flinklint.project.names import did_you_mean

    if "." in name or os.sep in name:
        return f"To check it, run `flinklint check {name}`."
    return did_you_mean(name, COMMANDS)


def _explanation(error: Exception) -> str:
    from flinklint.analysis.faults import describe_fault

    if isinstance(error, UsageError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"A fault in flinklint ({describe_fault(error)}). Please report it."


@click.group(
    "flinklint",
    cls=_Commands,
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, "-V", "--version", message="flinklint %(version)s")
def main() -> None:
    """See what Flink will really build from a job, and what is wrong with that."""
