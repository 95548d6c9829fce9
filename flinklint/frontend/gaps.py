"""Where an unknown value decided the shape of a graph."""

from flinklint.generator.breaks import uncertain
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.operators import Trait
from flinklint.job import Gap

SUPPLY = (
    "Supply the value with `--env` or `--job-args`, or record the job with `flinklint capture`."
)


def graph_gaps(graph: JobGraph) -> tuple[Gap, ...]:
    gaps = [
        Gap(f"`{key}` depends on {unknown.cause}; Flink's default was used.", origin, SUPPLY)
        for key, unknown, origin in graph.stream_graph.configuration.unknown_entries()
    ]
    # An opaque section has a gap of its own, which covers its unknown parallelism.
    told: set[object] = {
        node.parallelism.value for node in graph.stream_graph.nodes if Trait.OPAQUE in node.traits
    }
    for reasons in graph.boundaries:
        reason = uncertain(reasons)
        if reason is None or reason.unknown is None or reason.unknown in told:
            continue
        told.add(reason.unknown)
        cause = f"Whether operators chain depends on {reason.unknown.cause}; they are shown apart."
        origin = reason.origin._replace(place=reason.origin.place or reason.unknown.place)
        gaps.append(Gap(cause, origin, SUPPLY))
    return tuple(gaps)
