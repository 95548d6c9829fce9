"""Flink's StateAssignmentOperation: which operator of a new job gets which saved state."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from flinklint.generator.job_graph import StreamConfig
from flinklint.generator.operators import Trait


class Handover(NamedTuple):
    """What becomes of the state that one operator saved.

    Of several `claimants` one gets it, and Flink does not define which. `mapped` is false where
    no operator has its ID at all, which fails the restore unless there is no state to speak of.
    """

    saved: StreamConfig
    claimants: tuple[StreamConfig, ...]
    mapped: bool

    def reaches(self, operator: StreamConfig) -> bool:
        """Whether `operator` is sure to get all of the state.

        A coordinator, such as the enumerator of a source, looks under the generated ID alone.
        """
        coordinated = Trait.COORDINATED in self.saved.node.traits
        return self.claimants == (operator,) and (operator.id == self.saved.id or not coordinated)


def assign_states(
    old: Collection[StreamConfig], new: Collection[StreamConfig]
) -> dict[StreamConfig, Handover]:
    """The handover for each old operator whose ID is known. A uid hash is tried first."""
    saved = {operator.id: operator for operator in old if operator.id}
    claimants: defaultdict[str | None, list[StreamConfig]] = defaultdict(list)
    for operator in new:
        claimants[operator.user_id if operator.user_id in saved else operator.id].append(operator)
    mapped = {known for operator in new for known in (operator.id, operator.user_id)}
    return {
        operator: Handover(operator, tuple(claimants[saved_id]), saved_id in mapped)
        for saved_id, operator in saved.items()
    }


def takes_uid_hash(traits: Trait) -> bool:
    """Whether `set_uid_hash` can be called on such a step, and carries all of its state over."""
    if traits & (Trait.SOURCE | Trait.SINK) and Trait.LEGACY not in traits:
        return False  # it does not reach an enumerator, and a Sink V2 refuses it
    return not traits & (Trait.HIDDEN | Trait.INTERNAL)
