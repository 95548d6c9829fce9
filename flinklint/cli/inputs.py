"""The paths that a command is given, standard input among them."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import click

from flinklint import limits
from flinklint.analysis.workspace import Workspace
from flinklint.errors import UsageError
from flinklint.project.job_options import JobOptions
from flinklint.project.root import real_path

PATH = click.Path(allow_dash=True, readable=False, path_type=Path)
_STDIN = Path("-")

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
            contents[path] = _content(sys.stdin.buffer, "Standard input")
        elif _is_pipe(path):  # such as <(curl ...)
            with path.open("rb") as pipe:
                path = real_path(f"<pipe {len(contents) + 1}>")
                contents[path] = _content(pipe, "A pipe")
        paths.append(path)
    return paths, Workspace(options, contents)


def _is_pipe(path: Path) -> bool:
    try:
        return path.is_fifo()
    except OSError:
        return False  # the survey says what is wrong with it


def _content(stream: BinaryIO, name: str) -> bytes:
    content = stream.read(limits.DUMP_BYTES + 1)
    if len(content) > limits.DUMP_BYTES:
        raise UsageError(f"{name} is longer than the limit of {limits.DUMP_BYTES >> 20} MiB.")
    return content
