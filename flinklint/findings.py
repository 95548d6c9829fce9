"""What rules report."""

from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from flinklint.edits import CallEdit
from flinklint.provenance.origin import Assumption
from flinklint.provenance.place import Place


class Level(IntEnum):
    NOTE = 1
    WARNING = 2
    ERROR = 3

    def __str__(self) -> str:
        return self.name.lower()


class Label(NamedTuple):
    place: Place
    text: str = ""


class Fix(NamedTuple):
    """Edits that remove a finding.

    `moved_state` names the operators with state whose ID the edits change. It is None until the
    job has been rebuilt with them, and where IDs are not exact.
    """

    edits: tuple[CallEdit, ...]
    changes_results: bool = False
    moved_state: tuple[str, ...] | None = None


class Finding(NamedTuple):
    """One cause. `message`, `cost` and `remedy` are sentences, with code in backticks."""

    rule: str
    level: Level
    message: str
    primary: Label
    related: tuple[Label, ...] = ()
    cost: str = ""
    remedy: str = ""
    fix: Fix | None = None
    stack: tuple[Place, ...] = ()  # the calls that led to the primary place, outermost first
    assumptions: tuple[Assumption, ...] = ()
    operators: tuple[str, ...] = ()  # by name, for ignores and baselines
    jobs: tuple[Path, ...] = ()  # the scripts or dumps whose jobs it was found in

    @property
    def labels(self) -> tuple[Label, ...]:
        return (self.primary, *self.related)
