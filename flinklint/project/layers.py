"""What each source says about a deployment, and how the sources add up."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flinklint.errors import UsageError
from flinklint.generator import options
from flinklint.generator.configuration import Configuration
from flinklint.generator.versions import NEWEST, FlinkVersion
from flinklint.project.job_options import JobOptions
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.provenance.place import Place

_OLDEST_READABLE = FlinkVersion(1, 7)
_SLOT_LIMIT = "slotmanager.number-of-slots.max"


class Layer(NamedTuple):
    """One source: the command line, a table of settings, a Flink configuration or a manifest."""

    version: Setting[FlinkVersion] | None = None
    entries: Sequence[tuple[str, Setting[str]]] = ()
    slots: Setting[int] | None = None
    environment: Mapping[str, str] = {}
    arguments: Sequence[str] | None = None

    def under(self, upper: "Layer") -> "Layer":
        return Layer(
            upper.version or self.version,
            (*self.entries, *upper.entries),
            upper.slots or self.slots,
            {**self.environment, **upper.environment},
            self.arguments if upper.arguments is None else upper.arguments,
        )

    def configuration(self, version: FlinkVersion) -> Configuration:
        configuration = Configuration()
        for key, (value, origin) in self.entries:
            _require_valid(key, value, origin)
            if version.reads(key):
                configuration.set(key, value, origin)
        return configuration

    def capacity(self) -> Setting[int] | None:
        """The slots declared, else the most that Flink may ask a resource provider for."""
        limit = dict(self.entries).get(_SLOT_LIMIT)
        if self.slots or limit is None or not limit.value.isdecimal():
            return self.slots
        return Setting(int(limit.value[:20]), limit.origin)


def cluster_origin(label: str, place: Place | None = None) -> Origin:
    return Origin(Authority.CLUSTER, place, label)


def bad_value(origin: Origin, problem: str) -> UsageError:
    """An error that starts with where the value came from."""
    place = origin.place
    return UsageError(f"{f'{place.path}:{place.line}' if place else origin.label}: {problem}")


def version_setting(text: str, origin: Origin) -> Setting[FlinkVersion]:
    try:
        version = FlinkVersion.parse(text.strip().removeprefix("v").removesuffix("-SNAPSHOT"))
    except ValueError:
        version = FlinkVersion(0, 0)
    if version < _OLDEST_READABLE or version.major > NEWEST.major:
        problem = f"`{text}` is no Flink release that flinklint reads. Give one such as `1.20`."
        raise bad_value(origin, problem)
    return Setting(version, origin)


def command_line_layer(given: JobOptions) -> Layer:
    entries = [
        (key, Setting(value, cluster_origin(f"-D {key}")))
        for key, value in given.configuration.items()
    ]
    if given.parallelism:
        width = Setting(str(given.parallelism), cluster_origin("-p"))
        entries.append((options.DEFAULT_PARALLELISM.key, width))
    version = None
    if given.flink_version is not None:
        version = version_setting(given.flink_version, cluster_origin("--flink-version"))
    slots = Setting(given.slots, cluster_origin("--slots")) if given.slots else None
    return Layer(version, entries, slots, given.env, given.job_args)


def _require_valid(key: str, value: str, origin: Origin) -> None:
    try:
        if key in options.KNOWN:
            options.KNOWN[key].parse(value.strip())
    except ValueError as error:
        raise bad_value(origin, f"`{key}` must be {error}.") from None
