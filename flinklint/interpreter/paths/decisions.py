"""Turns the unknown conditions that reach the graph into variants.

A condition is first evaluated both ways, in one run. If the graph is touched meanwhile, the side
being evaluated becomes this variant's, and the other is left to a replay. Replays are identical up
to that condition, so a count of the conditions met identifies it.
"""

from typing import NamedTuple

from flinklint.interpreter.paths.journal import World
from flinklint.interpreter.values.signals import Exit
from flinklint.interpreter.values.unknowns import Condition
from flinklint.provenance.origin import Assumption

Plan = tuple[tuple[int, bool], ...]
"""The splits that a replay forces, each with its side."""


class Split:
    """One meeting with an unknown condition, and the side being evaluated."""

    def __init__(self, number: int, test: Condition) -> None:
        self.number = number
        self.test = test
        self.side = True
        self.expected = False
        self.committed = False


class Path(NamedTuple):
    """A way through some statements. Of several, the first whose `test` holds is the real one.

    Forcing `split` to `side` leads a replay this way.
    """

    test: Condition
    world: World
    exit: Exit
    split: Split
    side: bool


class Decision(NamedTuple):
    """A side that this variant took. `other` is the plan that takes the other side."""

    assumption: Assumption
    other: Plan | None


class Decisions:
    """`active` splits are being evaluated. `pending` paths have jumped ahead, and wait there."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.forced = dict(plan)
        self.count = 0
        self.jumps = 0
        self.active: list[Split] = []
        self.pending: list[Path] = []
        self.made: list[Decision] = []
        self.alternatives: list[Plan] = []

    @property
    def open(self) -> bool:
        return bool(self.active or self.pending)

    def open_since(self, number: int) -> bool:
        """Whether a split with at least this number is still undecided."""
        if self.active and self.active[-1].number >= number:
            return True
        return bool(self.pending) and self.pending[-1].split.number >= number

    def begin(self, test: Condition) -> Split:
        self.count += 1
        return Split(self.count - 1, test)

    def take_pending(self, number: int) -> list[Path]:
        """Remove the pending paths of the splits from `number` on."""
        taken = [path for path in self.pending if path.split.number >= number]
        del self.pending[len(self.pending) - len(taken) :]
        return taken

    def commit(self) -> list[Condition]:
        """Make the path being evaluated this variant's. Returns the loops that it cuts short."""
        loops = [split.test for split in self.active if split.test.vague]
        sides = [
            (split, split.side)
            for split in self.active
            if not split.test.vague and not (split.expected and split.side)
        ]
        sides += [(path.split, not path.side) for path in self.pending]
        for split in self.active:
            split.committed = True
        self.active, self.pending = [], []
        for split, side in sorted(sides, key=lambda each: each[0].number):
            self._decide(split, side)
        return loops

    def _decide(self, split: Split, side: bool) -> None:
        earlier = tuple(forced for forced in self.plan if forced[0] < split.number)
        other = (*earlier, (split.number, not side))
        self.made.append(Decision(split.test.assumed(side), other))
        if earlier == self.plan:
            self.alternatives.append(other)
