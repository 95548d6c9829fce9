"""Where a command's results and complaints go."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import click

from flinklint.analysis.faults import Fault
from flinklint.errors import UsageError
from flinklint.findings import Level
from flinklint.project.root import real_path
from flinklint.report.formats import FOR_PEOPLE
from flinklint.report.paths import shown
from flinklint.report.terminal import Style, printable

_HANDWRITTEN = (".py", ".sql", ".toml", ".yaml", ".yml")

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    callback=lambda ctx, option, path: None if path == Path("-") else path,
    help="Write to this file instead of standard output.",
)


def use_colour(output: Path | None = None, *, err: bool = False) -> bool:
    if output or os.environ.get("NO_COLOR"):
        return False
    if os.environ.get("FORCE_COLOR", "0") not in ("", "0"):
        return True
    stream = sys.stderr if err else sys.stdout
    return bool(stream) and stream.isatty() and os.environ.get("TERM") != "dumb"


def emit(text: str, output: Path | None = None) -> None:
    """Always in UTF-8, and ending in a newline unless there is nothing to say."""
    content = (text.removesuffix("\n") + "\n" if text else "").encode("utf-8", "backslashreplace")
    if output is None:
        click.echo(content, nl=False)
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(content)
    except OSError as error:
        raise UsageError(f"{output}: This cannot be written: {error.strerror}.") from None


def complain(message: str, level: Level = Level.ERROR) -> None:
    """On standard error. A leading path in the working directory is cut short."""
    colour = use_colour(err=True)
    with suppress(FileNotFoundError):  # the working directory was deleted
        message = message.removeprefix(f"{Path.cwd()}{os.sep}")
    lines = message.split("\n")
    text = "\n  | ".join(map(printable, lines))
    click.echo(f"{Style(colour).level(level, str(level))}: {text}", err=True, color=colour)


def publish(form: str, render: Callable[[str, bool], str], output: Path | None) -> None:
    """`render` takes a format and whether to colour. With data in a file, text is printed."""
    emit(render(form, use_colour(output)), output)
    if output and form not in FOR_PEOPLE and output.is_file():
        emit(render("text", use_colour()))


def report_faults(faults: Iterable[Fault]) -> None:
    for fault in faults:
        complain(f"{shown(fault.path)}: {fault.message}")


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    """Catches `-o a.py b.py`, where the name of the report was forgotten."""
    if output and (output.suffix in _HANDWRITTEN or real_path(output) in map(real_path, inputs)):
        raise UsageError(f"{output}: A report is not written over a script, settings or an input.")
