"""The two ways in which input can be at fault."""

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
