"""Parallelism as a number, as the cluster's default, or unknown."""

from enum import Enum
from typing import TypeAlias

from flinklint.provenance.unknown import Unknown


class ClusterDefault(Enum):
    """The cluster's default parallelism: taken to be above 1 and to differ from every literal."""

    P = "P"

    def __str__(self) -> str:
        return self.value


P = ClusterDefault.P
Parallelism: TypeAlias = int | ClusterDefault | Unknown

UNDECIDED = -1  # left to the environment or, in a dynamic graph, to the scheduler
LOWEST_DERIVED_MAX_PARALLELISM = 128
HIGHEST_MAX_PARALLELISM = 32768


def derived_max_parallelism(parallelism: int) -> int:
    """The number of key groups that a cluster gives a vertex with no max parallelism."""
    rounded = 1 << (parallelism + parallelism // 2 - 1).bit_length()
    return min(max(rounded, LOWEST_DERIVED_MAX_PARALLELISM), HIGHEST_MAX_PARALLELISM)
