"""A fault in flinklint itself, as one line."""

import os
from pathlib import Path
from typing import NamedTuple

from flinklint.findings import Finding, Label, Level
from flinklint.provenance.place import Place


class Fault(NamedTuple):
    """flinklint failed on `path`: on the whole file, or else in one `rule`."""

    path: Path
    description: str
    rule: str | None = None

    @property
    def message(self) -> str:
        if self.rule:
            return (
                f"`{self.rule}`: {self.description} That is a fault in flinklint: please report it."
            )
        return f"Not checked, through a fault in flinklint ({self.description}). Please report it."

    @property
    def finding(self) -> Finding:
        """Code hosts show results alone, so a file that flinklint failed on has to be one."""
        return Finding("incomplete-analysis", Level.ERROR, self.message, Label(Place.at(self.path)))


def describe_fault(error: BaseException) -> str:
    """The kind of error and where flinklint raised it.

    Its text may quote the input, so it is only given, with the traceback, under FLINKLINT_DEBUG.
    """
    import traceback

    if os.environ.get("FLINKLINT_DEBUG"):
        return "".join(traceback.format_exception(error))
    package = Path(__file__).parents[1]
    frames = [
        f" at {Path(frame.filename).relative_to(package.parent).as_posix()}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
        if Path(frame.filename).is_relative_to(package)
    ]
    return type(error).__name__ + "".join(frames[-1:])
