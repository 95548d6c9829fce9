"""Where an unknown value decided the shape of a graph."""

from collections.abc import Iterable, Iterator

from flinklint.generator.breaks import uncertain
from flinklint.generator.configuration import Configuration
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.operators import Trait
from flinklint.generator.options import SHAPING, Option
from flinklint.job import Gap
from flinklint.provenance.unknown import Unknown

SUPPLY = (
    "Supply the value with `--env` or `--job-args`, or record the job with `flinklint capture`."
)


def option_gaps(
    configuration: Configuration, shaping: Iterable[Option[object]], remedy: str
) -> Iterator[Gap]:
    """The options among `shaping` whose value is unknown, so that a default had to stand in."""
    for option in shaping:
        entry = configuration.raw(option.key)
        if entry and isinstance(entry.value, Unknown):
            cause = f"`{option.key}` depends on {entry.value.cause}; Flink's default was used."
            yield Gap(cause, entry.origin, remedy)


def graph_gaps(graph: JobGraph) -> tuple[Gap, ...]:
    gaps = list(option_gaps(graph.stream_graph.configuration, SHAPING, SUPPLY))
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
