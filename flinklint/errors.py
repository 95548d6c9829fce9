"""The two ways in which input can be at fault, and the wording that their messages share."""

from collections.abc import Iterable
from pathlib import Path

from flinklint.provenance.place import Place


class UsageError(Exception):
    """The run cannot start: a missing path, a bad option or bad settings. Exit status 2."""


class UnreadableInput(Exception):
    """One file cannot be analysed. That is a finding, and the other files are still checked."""

    def __init__(self, cause: str, place: Place, remedy: str = "") -> None:
        super().__init__(cause, place, remedy)
        self.cause = cause
        self.place = place
        self.remedy = remedy

    def __str__(self) -> str:
        return self.cause


def cannot_read(path: Path, error: OSError, what: str = "file") -> UnreadableInput:
    return UnreadableInput(f"The {what} cannot be read: {error.strerror}.", Place.at(path))


def near_miss_advice(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that names the closest of the known names; empty if none is close."""
    from difflib import get_close_matches

    typed, choices = name.lower(), list(known)
    close = get_close_matches(typed, choices, n=1, cutoff=cutoff) or [
        choice for choice in choices if typed and typed in choice
    ]
    return f"Did you mean `{close[0]}`?" if close else ""
