"""Where an unknown value decided the shape of a graph."""

from flinklint.generator.breaks import uncertain
from flinklint.generator.job_graph import JobGraph
from flinklint.job import Gap

_WAY_OUT = (
    "Supply the value with `--env` or `--job-args`, or record the job with `flinklint capture`."
)


def graph_gaps(graph: JobGraph) -> tuple[Gap, ...]:
    gaps = [
        Gap(f"`{key}` depends on {unknown.cause}; Flink's default was used.", origin, _WAY_OUT)
        for key, unknown, origin in graph.stream_graph.configuration.unknown_entries()
    ]
    deciding = {
        reason.unknown.cause: reason.origin
        for reasons in graph.boundaries
        if (reason := uncertain(reasons)) and reason.unknown is not None
    }
    gaps += (
        Gap(
            f"Whether two operators chain depends on {cause}; they are shown apart.",
            origin,
            _WAY_OUT,
        )
        for cause, origin in deciding.items()
    )
    return tuple(gaps)
