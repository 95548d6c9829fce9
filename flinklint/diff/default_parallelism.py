"""A verdict that depends on the cluster's default parallelism, P.

Graphs are built for a P that equals no number in the script. Where it does equal one, chains form
and IDs move; and where it passes a max parallelism, key groups run out.
"""

from collections.abc import Iterator
from typing import NamedTuple

from flinklint.diff.restore import Restore
from flinklint.findings import Finding, Level
from flinklint.generator.parallelism import LOWEST_DERIVED_MAX_PARALLELISM, P
from flinklint.job import Job
from flinklint.rules import incomplete_analysis
from flinklint.rules.support.wording import joined

_MOST_TRIED = 16


class Dependence(NamedTuple):
    """`restore` goes wrong, but only under `condition`, which fits before a comma."""

    restore: Restore
    condition: str

    def hedged(self, finding: Finding) -> Finding:
        """An error must hold for every P."""
        preamble = f"Cannot tell without the default parallelism. {self.condition}:"
        return finding._replace(
            rule=incomplete_analysis.NAME,
            level=Level.WARNING,
            message=f"{preamble} {finding.message}",
            remedy=f"Give the parallelism with `-p`. {finding.remedy}",
        )


def uses_default_parallelism(job: Job) -> bool:
    return any(node.parallelism.value is P for node in job.graph.stream_graph.nodes)


def dependence_of(restore: Restore) -> Dependence | None:
    """None if the restore goes wrong for every P, or for none."""
    if not any(uses_default_parallelism(side.job) for side in (restore.old, restore.new)):
        return None
    differing = {
        width: other
        for width, other in _at_other_parallelisms(restore)
        if other.goes_wrong != restore.goes_wrong
    }
    if not differing:
        return None
    widths = joined(map(str, differing), "or")
    if restore.goes_wrong:
        return Dependence(restore, f"At any but {widths}")
    return Dependence(next(iter(differing.values())), f"At {widths}")


def _at_other_parallelisms(restore: Restore) -> Iterator[tuple[int, Restore]]:
    for width in sorted(_turning_points(restore))[:_MOST_TRIED]:
        old, new = (side.rebuilt(parallelism=width) for side in (restore.old, restore.new))
        if old and new and _can_run(old.job) and _can_run(new.job):
            yield width, Restore(old, new, restore.dropped)


def _turning_points(restore: Restore) -> set[int]:
    points = set()
    for side in (restore.old, restore.new):
        for node in side.job.graph.stream_graph.nodes:
            if isinstance(width := node.parallelism.value, int) and width > 0:
                points.add(width)
            if node.max_parallelism and isinstance(limit := node.max_parallelism.value, int):
                if limit < LOWEST_DERIVED_MAX_PARALLELISM:
                    points.add(limit + 1)
                elif limit > LOWEST_DERIVED_MAX_PARALLELISM:
                    points.add(limit // 2)  # from which Flink derives `limit`, if from any
    return points


def _can_run(job: Job) -> bool:
    return not any(
        isinstance(width := vertex.parallelism.value, int)
        and isinstance(limit := vertex.max_parallelism and vertex.max_parallelism.value, int)
        and width > limit
        for vertex in job.graph.vertices
    )
