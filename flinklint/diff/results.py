"""What a comparison gives."""

from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flinklint.analysis.faults import Fault
from flinklint.findings import Finding, Level
from flinklint.generator.slots import Slots
from flinklint.provenance.origin import Assumption

if TYPE_CHECKING:  # these load networkx, which a commit that touches no job does not need
    from flinklint.diff.changes import Change, MovedVertex
    from flinklint.diff.states import State


class Verdict(Enum):
    """The worst first. Each value follows the name of a job."""

    FAILS = "the restore fails"
    REJECTED = "Flink rejects the new job"
    LOSES_STATE = "the job starts, but loses state"
    CANNOT_TELL = "cannot tell"
    NEEDS_FLAG = "restores only with --allowNonRestoredState"
    DROPS_STATE = "restores, without the state that you dropped"
    RESTORES = "restores"
    UNCHANGED = "no change that moves an ID was found"
    BATCH = "a batch job, with no savepoint to restore"
    NEW_JOB = "a new job, which starts without state"
    REMOVED_JOB = "removed, so nothing restores its savepoints"


class JobDiff(NamedTuple):
    """One job, in one variant of its script. A path is None where a revision lacks the job."""

    old_path: Path | None
    new_path: Path | None
    verdict: Verdict
    name: str = ""
    conditions: tuple[Assumption, ...] = ()
    findings: Sequence[Finding] = ()
    states: "Sequence[State]" = ()
    changes: "Sequence[Change]" = ()
    moved_vertices: "Sequence[MovedVertex]" = ()
    slots: tuple[Slots, Slots] | None = None
    remarks: Sequence[str] = ()


class DiffReport(NamedTuple):
    jobs: Sequence[JobDiff]
    faults: Sequence[Fault] = ()

    @property
    def findings(self) -> list[Finding]:
        """Each once, however many variants of a job have it."""
        found = [finding for job in self.jobs for finding in job.findings]
        return list({(f.rule, f.primary.place, f.message, f.jobs): f for f in found}.values())

    @property
    def failed(self) -> bool:
        return any(finding.level > Level.NOTE for finding in self.findings)
