"""The paths that a command is given, standard input among them."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from flinklint import limits
from flinklint.analysis.workspace import Workspace
from flinklint.project.job_options import JobOptions
from flinklint.project.root import real_path

PATH = click.Path(allow_dash=True, readable=False, path_type=Path)
_STDIN = Path("-")
_PAST_THE_LIMIT = limits.DUMP_BYTES + 1  # enough to be refused as a file of that size is

stdin_filename_option = click.option(
    "--stdin-filename",
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="The path that standard input stands for, to find its imports and settings.",
)


def open_inputs(
    given: Sequence[Path], stdin_filename: Path | None, options: JobOptions
) -> tuple[list[Path], Workspace]:
    """The paths to read, and a workspace in which streams, which read only once, are files."""
    paths, contents = [], {}
    for path in dict.fromkeys(given or [_STDIN if stdin_filename else Path()]):
        if path == _STDIN:
            path = real_path(stdin_filename or "<stdin>")
            contents[path] = sys.stdin.buffer.read(_PAST_THE_LIMIT) if sys.stdin else b""
        elif _is_pipe(path):  # such as <(curl ...)
            with path.open("rb") as pipe:
                path = real_path(f"<pipe {len(contents) + 1}>")
                contents[path] = pipe.read(_PAST_THE_LIMIT)
        paths.append(path)
    return paths, Workspace(options, contents)


def _is_pipe(path: Path) -> bool:
    try:
        return path.is_fifo()
    except OSError:
        return False  # the survey says what is wrong with it
