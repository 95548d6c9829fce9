"""What the JobGraph carries besides vertices: files, configuration and parallelism overrides."""

from collections.abc import Iterable, Mapping

from flinklint.generator import options, versions
from flinklint.generator.configuration import Configuration
from flinklint.generator.job_graph import Artifacts, JobVertex
from flinklint.generator.stream_graph import StreamGraph
from flinklint.provenance.origin import Setting

_LOCATIONS = (options.JARS, options.CLASSPATHS, options.CACHED_FILES, options.SAVEPOINT_PATH)


def artifacts(configuration: Configuration) -> Artifacts:
    return Artifacts(
        cached_files=tuple(map(_location, configuration.get(options.CACHED_FILES).value)),
        jars=tuple(map(_location, configuration.get(options.JARS).value)),
        classpaths=tuple(map(_location, configuration.get(options.CLASSPATHS).value)),
    )


def _location(url: str) -> str:
    """As Java prints a URL, but without the user, the password and the query."""
    scheme, slashes, rest = url.partition("://")
    if not slashes or rest.startswith("//"):
        return url
    if rest.startswith("/"):
        return f"{scheme}:{rest}"
    # A password may hold any character, so all before the last `@` goes.
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}"


def job_configuration(configuration: Configuration) -> dict[str, str]:
    """The options that shape a JobGraph. Others may hold credentials, and so may locations."""
    return {
        key: str(entry.value)
        for key, entry in sorted(configuration.entries.items())
        if key in options.KNOWN and options.KNOWN[key] not in _LOCATIONS
    }


def schedule_mode(stream_graph: StreamGraph) -> str | None:
    if not stream_graph.version.has(versions.SCHEDULE_MODE):
        return None
    return "LAZY_FROM_SOURCES_WITH_BATCH_SLOT_REQUEST" if stream_graph.batch else "EAGER"


def apply_parallelism_overrides(
    stream_graph: StreamGraph, vertices: Iterable[JobVertex]
) -> Setting[Mapping[str, int]]:
    """The cluster applies these to the finished graph: chains and IDs stay as they are."""
    overrides = stream_graph.configuration.get(options.PARALLELISM_OVERRIDES)
    if not stream_graph.version.has(versions.PARALLELISM_OVERRIDES_APPLIED):
        return overrides
    for vertex in vertices:
        if vertex.id and vertex.id in overrides.value:
            vertex.parallelism_override = Setting(overrides.value[vertex.id], overrides.origin)
    return overrides
