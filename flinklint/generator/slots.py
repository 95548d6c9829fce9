"""Counting slots when parallelism may be a symbol."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from flinklint.generator.parallelism import UNDECIDED, P, Parallelism
from flinklint.provenance.unknown import Unknown


class Slots(NamedTuple):
    """A number of slots: `fixed`, plus `max(P, floor)` for each floor, plus perhaps more."""

    fixed: int = 0
    floors: tuple[int, ...] = ()
    open_ended: bool = False  # some parallelism is unknown, or left to the scheduler

    @property
    def at_least(self) -> int:
        """The count whatever P and the unknowns turn out to be."""
        return self.fixed + sum(self.floors)

    @property
    def exact(self) -> int | None:
        return None if self.floors or self.open_ended else self.fixed

    def plus(self, other: "Slots") -> "Slots":
        return Slots(
            self.fixed + other.fixed,
            tuple(sorted(self.floors + other.floors)),
            self.open_ended or other.open_ended,
        )

    def __str__(self) -> str:
        terms = [
            f"{count if count > 1 else ''}{'P' if floor == 2 else f'max(P, {floor})'}"
            for floor, count in Counter(max(floor, 2) for floor in self.floors).items()
        ]
        if self.fixed or not terms:
            terms.append(str(self.fixed))
        return ("at least " if self.open_ended else "") + " + ".join(terms)


def slots_for(groups: Iterable[Iterable[Parallelism]]) -> Slots:
    """Each slot sharing group takes as many slots as its widest vertex has subtasks."""
    fixed, floors, open_ended = 0, [], False
    for group in groups:
        widths = list(group)
        widest = max([1, *(width for width in widths if isinstance(width, int))])
        open_ended |= any(isinstance(width, Unknown) or width == UNDECIDED for width in widths)
        if P in widths:
            floors.append(widest)
        else:
            fixed += widest
    return Slots(fixed, tuple(sorted(floors)), open_ended)
