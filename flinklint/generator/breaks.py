"""Why two operators are not chained, or two Python operators not fused."""

from enum import Enum
from typing import NamedTuple

from flinklint.provenance.origin import FLINK, Origin
from flinklint.provenance.unknown import Unknown


class Cause(Enum):
    """Each value is the cause in a few words."""

    PARTITIONER = "records are redistributed"
    SEVERAL_INPUTS = "the operator has several inputs"
    BATCH_EXCHANGE = "a blocking exchange"
    PARALLELISM = "parallelism differs"
    MAX_PARALLELISM = "max parallelism differs"
    SLOT_SHARING_GROUP = "slot sharing groups differ"
    UPSTREAM_NEVER_CHAINS = "chaining is disabled on the operator before"
    TARGET_NEVER_CHAINS = "chaining is disabled on this operator"
    TARGET_STARTS_CHAIN = "this operator starts a new chain"
    LEGACY_SOURCE = "this operator cannot join the chain of a legacy source"
    CHAINING_DISABLED = "chaining is off for the whole job"
    UNEXPLAINED = "the dump does not say why"
    # Fusion alone.
    SEVERAL_CONSUMERS = "the operator before has several consumers"
    EXECUTION_MODE = "the Python execution modes differ"
    BROADCAST_STATE = "the operator before holds broadcast state"
    FUSION_DISABLED = "Python operator fusion is off for the whole job"


class Break(NamedTuple):
    """One reason for a boundary.

    `origin` is the setting behind it; of two that differ, the one set most deliberately.
    `detail` gives the values, as in "4 → 2". `unknown` is set where the reason may not hold.
    """

    cause: Cause
    origin: Origin = FLINK
    detail: str = ""
    unknown: Unknown | None = None
    rests_on_default_parallelism: bool = False  # would not hold if P were equal to a literal

    def __str__(self) -> str:
        text = f"{self.cause.value} ({self.detail})" if self.detail else self.cause.value
        return text if self.unknown is None else f"possibly {text}"


def uncertain(reasons: tuple[Break, ...]) -> Break | None:
    """A reason that rests on an unknown value, if no certain one stands beside it."""
    if any(reason.unknown is None for reason in reasons):
        return None
    return reasons[-1] if reasons else None
