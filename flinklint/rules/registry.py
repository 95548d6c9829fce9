"""Every rule by name. A rule's file is loaded only when it is run or explained."""

from enum import Enum
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from flinklint.errors import near_miss_advice
from flinklint.findings import Finding, Label, Level
from flinklint.job import Job, JobFile
from flinklint.provenance.place import Place
from flinklint.rules.support.manual import Manual

REPORT_THE_CRASH = "That is a fault in flinklint: please report it."


class Topic(Enum):
    TOPOLOGY = "Topology"
    CORRECTNESS = "Jobs that fail or compute the wrong thing"
    STATE = "State"
    RUN = "About the run"


class Rule(NamedTuple):
    """`level` is that of the rule's usual finding, and `fixable` says whether `--fix` knows it.

    Its file defines `check(job)`, `check_file(job_file)` for what no single job shows, or both. A
    rule that is not `on_graphs` has neither: its findings are made where their facts arise.
    """

    name: str
    topic: Topic
    level: Level
    fixable: bool = False
    on_graphs: bool = True

    @property
    def manual(self) -> Manual:
        return Manual(self._module.__doc__ or "")

    def check(self, job: Job) -> list[Finding]:
        return self._run("check", job)

    def check_file(self, job_file: JobFile) -> list[Finding]:
        return self._run("check_file", job_file)

    def _run(self, function: str, subject: Job | JobFile) -> list[Finding]:
        """One faulty rule must not hide what the others find."""
        try:
            check = getattr(self._module, function, None)
            return list(check(subject)) if check else []
        except Exception as error:
            fault = f"This rule failed with `{type(error).__name__}`"
            message = f"{fault}, so the job is not checked for it."
            finding = Finding(self.name, Level.ERROR, message, Label(Place.at(subject.path)))
            return [finding._replace(remedy=REPORT_THE_CRASH, jobs=(subject.path,))]

    @property
    def _module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.name.replace('-', '_')}")


RULES = {
    rule.name: rule
    for rule in (
        Rule("chain-break", Topic.TOPOLOGY, Level.WARNING),
        Rule("parallelism-mismatch", Topic.TOPOLOGY, Level.WARNING, fixable=True),
        Rule("slot-group-split", Topic.TOPOLOGY, Level.WARNING),
        Rule("slots-exceeded", Topic.TOPOLOGY, Level.ERROR),
        Rule("serial-bottleneck", Topic.TOPOLOGY, Level.WARNING),
        Rule("key-group-skew", Topic.TOPOLOGY, Level.WARNING),
        Rule("stale-override", Topic.TOPOLOGY, Level.WARNING),
        Rule("job-rejected", Topic.CORRECTNESS, Level.ERROR),
        Rule("dropped-timestamp-assigner", Topic.CORRECTNESS, Level.ERROR, fixable=True),
        Rule("ineffective-setting", Topic.CORRECTNESS, Level.WARNING, fixable=True),
        Rule("duplicated-operator", Topic.CORRECTNESS, Level.WARNING),
        Rule("dead-stream", Topic.CORRECTNESS, Level.WARNING),
        Rule("volatile-state", Topic.STATE, Level.ERROR),
        Rule("unstable-uid", Topic.STATE, Level.ERROR),
        Rule("missing-uid", Topic.STATE, Level.WARNING, fixable=True),
        Rule("state-lost", Topic.STATE, Level.ERROR, on_graphs=False),
        Rule("max-parallelism-changed", Topic.STATE, Level.ERROR, on_graphs=False),
        Rule("incomplete-analysis", Topic.RUN, Level.WARNING),
        Rule("unreadable-input", Topic.RUN, Level.ERROR, on_graphs=False),
        Rule("unused-suppression", Topic.RUN, Level.WARNING, fixable=True, on_graphs=False),
    )
}


def unknown_rule_advice(name: str) -> str:
    """What to tell someone who wrote `name` for a rule."""
    return near_miss_advice(name, RULES, cutoff=0.5) or "`flinklint rule` lists the rules."
