"""markSupportingConcurrentExecutionAttempts: where speculative execution is allowed."""

from collections.abc import Iterable

from flinklint.generator.job_graph import JobVertex
from flinklint.generator.operators import Trait


def mark_supporting_concurrent_execution_attempts(vertices: Iterable[JobVertex]) -> None:
    for vertex in vertices:
        vertex.supports_concurrent_attempts = not any(
            Trait.SINGLE_ATTEMPT in operator.node.traits for operator in vertex.operators
        )
