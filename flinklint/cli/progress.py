"""A counter on the terminal, for runs that take long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_DELAY = 0.5  # seconds
_INTERVAL = 0.1
_ERASE = "\r\x1b[K"


@contextmanager
def progress_line() -> Iterator[Callable[[int, int], None] | None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    first = due = time.monotonic() + _DELAY

    def show(done: int, total: int) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _INTERVAL
            click.echo(f"{_ERASE}Checking file {done} of {total}", nl=False, err=True)

    try:
        yield show
    finally:
        if due > first:
            click.echo(_ERASE, nl=False, err=True)
