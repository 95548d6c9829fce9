"""setManagedMemoryFraction."""

from collections.abc import Iterable

from flinklint.generator.job_graph import SlotSharingGroup
from flinklint.generator.operators import MemoryUse
from flinklint.generator.versions import MANAGED_MEMORY_USES, FlinkVersion

_SCALE = 10**16  # Flink rounds down to 16 places, so that the fractions never exceed 1


def set_managed_memory_fractions(groups: Iterable[SlotSharingGroup], version: FlinkVersion) -> None:
    """The operators of a slot divide OPERATOR memory by weight, and share the other uses whole."""
    for group in groups:
        operators = [operator for vertex in group.vertices for operator in vertex.operators]
        total_weight = sum(operator.node.operator_memory_weight for operator in operators)
        for operator in operators:
            if weight := operator.node.operator_memory_weight:
                fraction = weight * _SCALE // total_weight / _SCALE
                operator.managed_memory[MemoryUse.OPERATOR] = fraction
            if version.has(MANAGED_MEMORY_USES):
                for use in sorted(operator.node.slot_memory, key=lambda use: use.value):
                    operator.managed_memory[use] = 1.0
