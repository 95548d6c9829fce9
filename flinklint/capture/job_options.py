"""The `configuration` of a dump: the options that bear on a JobGraph, and no others."""

from collections.abc import Mapping
from typing import NamedTuple

from flinklint.capture.call_sites import CallSites
from flinklint.capture.facts import SubmissionFacts
from flinklint.capture.history import History
from flinklint.capture.job_form import Data
from flinklint.frontend.dumps.stream_graph_format import DEFAULT_WIDTH
from flinklint.generator import options
from flinklint.provenance.origin import Authority

_TABLE_PARALLELISM = "table.exec.resource.default-parallelism"


class Cluster(NamedTuple):
    """What the script ran under. `stand_in` is the number that Flink was given for P, if any."""

    configuration: Mapping[str, str]
    stand_in: int | None = None


class RecordedOptions:
    def __init__(
        self, submission: SubmissionFacts, cluster: Cluster, history: History, sites: CallSites
    ) -> None:
        graph = submission["stream_graph"]
        settings = submission["settings"] | graph["execution_settings"]
        settings |= graph["checkpoint_settings"]
        self.values = {key: text for key, text in sorted(settings.items()) if _is_kept(key, text)}
        # Older releases keep this outside any configuration.
        self.values = {
            key: text
            for key, text in self.values.items()
            if options.KNOWN[key] is not options.CHAINING
        }
        if not graph["chaining"]:
            self.values[options.CHAINING.key] = "false"
        widths = (
            settings.get(key, "") for key in (options.DEFAULT_PARALLELISM.key, _TABLE_PARALLELISM)
        )
        self.default_widths = {int(width) for width in widths if width.isdecimal()}
        if cluster.stand_in and self.values[options.DEFAULT_PARALLELISM.key] == str(
            cluster.stand_in
        ):
            del self.values[options.DEFAULT_PARALLELISM.key]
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


def _is_kept(key: str, text: str) -> bool:
    """Flink marks some options as unset with a value that it would not take itself."""
    if key not in options.KNOWN:
        return False
    try:
        options.KNOWN[key].parse(text)
    except ValueError:
        return False
    return True
