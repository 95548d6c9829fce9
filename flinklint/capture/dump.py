"""From the recorder's facts to a StreamGraph dump."""

from collections.abc import Iterator
from pathlib import Path

from flinklint.capture import observations
from flinklint.capture.ancestry import steps_by_node
from flinklint.capture.call_sites import CallSites
from flinklint.capture.facts import FailureFacts, ScriptFacts, SubmissionFacts
from flinklint.capture.history import History
from flinklint.capture.job_form import Data, describe_job_graph, describe_resources
from flinklint.capture.job_options import Cluster, RecordedOptions
from flinklint.capture.nodes import Nodes
from flinklint.capture.steps import Steps
from flinklint.frontend.dumps.stream_graph_format import FORMAT, FORMAT_VERSION
from flinklint.generator.versions import FlinkVersion
from flinklint.redaction import redacted

_ALWAYS_WRITTEN = ("inputs", "traits")


def build_dump(facts: ScriptFacts, cluster: Cluster, folder: Path) -> object:
    """As JSON data. Scripts are named by their paths from `folder`, where the dump will be."""
    failure = facts["failure"]
    stacks = [call["stack"] for call in facts["calls"]]
    sites = CallSites([*stacks, failure["stack"] if failure else []], folder)
    writer = _JobWriter(facts, cluster, sites)
    jobs = [writer.job(submission) for submission in facts["submissions"]]
    dump = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "flink_version": facts["flink_version"],
        "default_parallelism_stand_in": cluster.stand_in,
        "calls": sites.entries,
        "jobs": jobs,
    }
    return _cleaned(dump)


def first_line(failure: FailureFacts) -> str:
    """Later lines are Java's stack, or the options of a table."""
    return redacted(failure["message"].partition("\n")[0].strip())


class _JobWriter:
    """Describes one submission after another."""

    def __init__(self, facts: ScriptFacts, cluster: Cluster, sites: CallSites) -> None:
        self.facts = facts
        self.cluster = cluster
        self.sites = sites
        self.submitted: set[int] = set()

    def job(self, submission: SubmissionFacts) -> Data:
        graph, job_graph = submission["stream_graph"], submission["job_graph"]
        history = History(self.facts["calls"][: submission["call"] + 1])
        version = FlinkVersion.parse(self.facts["flink_version"])
        options = RecordedOptions(submission, version, self.cluster, history, self.sites)
        steps = Steps(submission["transformations"], history, options, self.sites)
        facts = sorted(graph["nodes"], key=lambda node: node["id"])
        ancestry = steps_by_node(facts, steps.by_id, self.submitted)
        nodes = Nodes(graph, steps, ancestry)
        used = {step for own_steps in ancestry.values() for step in own_steps}
        return {
            "name": graph["name"],
            "type": graph["type"],
            "dynamic": graph["dynamic"],
            "exchange_mode": graph["exchange_mode"],
            "call": self.sites.index(history.submission["stack"]),
            "configuration": options.values,
            "set_by": {key: options.origin(key) for key in options.values},
            "slot_group_resources": {
                name: describe_resources(resources)
                for name, resources in sorted(graph["slot_group_resources"].items())
            },
            "nodes": [nodes.describe(node) for node in facts],
            "steps": [steps.describe(step) for step in sorted(used)],
            "observations": self._observations(submission, steps, used),
            "gaps": list(self._gaps(submission, history)),
            "job_graph": job_graph and describe_job_graph(job_graph, submission),
            "rejection": submission["rejection"],
        }

    def _gaps(self, submission: SubmissionFacts, history: History) -> Iterator[Data]:
        if self.cluster.stand_in and (reader := history.reader_of_cluster_parallelism()):
            cause = (
                "The script reads the default parallelism, for which it was given "
                f"{self.cluster.stand_in}."
            )
            remedy = "If it computes with that, capture the job again with `-p`."
            yield {"cause": cause, "remedy": remedy, "call": self.sites.index(reader["stack"])}
        if submission is self.facts["submissions"][-1] and (failure := self.facts["failure"]):
            cause = f"The script failed here, so later jobs may be missing: {first_line(failure)}"
            yield {"cause": cause, "call": self.sites.index(failure["stack"])}

    def _observations(
        self, submission: SubmissionFacts, steps: Steps, used: set[int]
    ) -> list[Data]:
        seen = list(observations.during_job(steps, used, self.submitted))
        self.submitted |= used
        if submission is self.facts["submissions"][-1] and not self.facts["failure"]:
            later = self.facts["calls"][submission["call"] + 1 :]
            seen += observations.after_last_job(steps, self.submitted, later)
        return [
            {
                "event": event.name,
                "call": self.sites.index(call["stack"]),
                "related": related and self.sites.index(related["stack"]),
                "step": step,
            }
            for event, call, related, step in seen
        ]


def _cleaned(data: object) -> object:
    """Without empty members, and with no credentials in any text."""
    if isinstance(data, dict):
        members = {key: _cleaned(member) for key, member in data.items()}
        return {
            key: member
            for key, member in members.items()
            if member not in (None, [], {}) or key in _ALWAYS_WRITTEN
        }
    if isinstance(data, list):
        return [_cleaned(item) for item in data]
    return redacted(data) if isinstance(data, str) else data
