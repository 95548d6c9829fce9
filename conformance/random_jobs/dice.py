"""The randomness of one job."""

import itertools
import random
from collections.abc import Mapping
from typing import TypeVar

from flinklint.generator.versions import FlinkVersion

T = TypeVar("T")

MISTAKE = 0.002  # the chance of each thing that a user can get wrong


class Dice(random.Random):
    """Jobs differ in temper: each uses a few settings often, and the others seldom or never."""

    def __init__(self, seed: str, version: FlinkVersion) -> None:
        super().__init__(seed)
        self.version = version
        self._tempers: dict[str, float] = {}
        self._numbers = itertools.count(1)

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def uses(self, setting: str, probability: float) -> bool:
        temper = self._tempers.setdefault(setting, self.choice((0, 0, 1, 1, 3)))
        return self.chance(probability * temper)

    def mistake(self) -> bool:
        return self.chance(MISTAKE)

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def one_of(self, *choices: T) -> T:
        return self.choice(choices)

    def fresh(self, stem: str) -> str:
        return f"{stem}{next(self._numbers)}"
