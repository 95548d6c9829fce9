"""The `configuration` of a dump: the options that bear on a JobGraph, and no others."""

from collections.abc import Mapping
from typing import NamedTuple

from flinklint.capture.call_sites import CallSites
from flinklint.capture.facts import SubmissionFacts
from flinklint.capture.history import History
from flinklint.capture.job_form import Data, cached_files
from flinklint.frontend.dumps.stream_graph_format import DEFAULT_WIDTH
from flinklint.frontend.table import options as table_options
from flinklint.generator import options
from flinklint.generator.versions import FlinkVersion
from flinklint.provenance.origin import Authority


class Cluster(NamedTuple):
    """What the script ran under. `stand_in` is the number that Flink was given for P, if any."""

    configuration: Mapping[str, str]
    stand_in: int | None = None


class RecordedOptions:
    def __init__(
        self,
        submission: SubmissionFacts,
        version: FlinkVersion,
        cluster: Cluster,
        history: History,
        sites: CallSites,
    ) -> None:
        settings = _settings(submission, version)
        default = settings.get(options.DEFAULT_PARALLELISM.key, "")
        widths = (default, settings.get(table_options.DEFAULT_PARALLELISM.key, ""))
        self.default_widths = {int(width) for width in widths if width.isdecimal()}
        if default == str(cluster.stand_in):
            del settings[options.DEFAULT_PARALLELISM.key]
        self.values = {key: settings[key] for key in sorted(settings) if key in options.KNOWN}
        self._cluster = cluster
        self._cluster_keys = set(map(options.current_key, cluster.configuration))
        self._history = history
        self._sites = sites

    def width(self, parallelism: int) -> int | str:
        return DEFAULT_WIDTH if parallelism == self._cluster.stand_in else parallelism

    def origin(self, key: str, transformation: int | None = None) -> Data:
        if call := self._history.option_setter(key, transformation):
            return self._sites.origin(Authority.JOB, call["stack"])
        on_cluster = options.current_key(key) in self._cluster_keys
        return self._sites.origin(Authority.CLUSTER if on_cluster else Authority.JOB)


def _settings(submission: SubmissionFacts, version: FlinkVersion) -> dict[str, str]:
    """Older releases keep some settings apart from the environment's configuration."""
    graph = submission["stream_graph"]
    merged = submission["settings"] | graph["execution_settings"] | graph["checkpoint_settings"]
    settings = {
        key: text
        for key, text in merged.items()
        if version.reads(key) and key not in options.CHAINING.keys
    }
    if not graph["chaining"]:
        settings[options.CHAINING.key] = "false"
    if graph["unequal_chains"] is False:
        settings[options.CHAIN_DIFFERENT_MAX_PARALLELISM.key] = "false"
    settings.pop(options.CACHED_FILES.key, None)
    if files := submission["job_graph"] and cached_files(submission["job_graph"]):
        settings[options.CACHED_FILES.key] = ";".join(files)
    # A negative duration is Flink's own mark for "off", and no value that it would take.
    return {key: text for key, text in settings.items() if not text.startswith("-")}
