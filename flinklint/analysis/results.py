"""What a check gives."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.faults import Fault
from flinklint.analysis.kinds import Kind, kind_of
from flinklint.findings import Finding, Level
from flinklint.generator.slots import Slots
from flinklint.generator.versions import FlinkVersion
from flinklint.job import Form, Job, JobFile
from flinklint.project.project import Project
from flinklint.provenance.origin import Setting
from flinklint.rules.support.evidence import grouped


class Release(NamedTuple):
    """The Flink version that was used, and the one that was named, if any."""

    version: FlinkVersion
    pinned: Setting[FlinkVersion] | None


class JobSummary(NamedTuple):
    """One job in a few numbers. Of several variants, they are those of the largest."""

    path: Path
    name: str
    form: Form
    vertices: int
    slots: Slots
    variants: int
    version: FlinkVersion
    remarks: tuple[str, ...]


class Hidden(NamedTuple):
    """How many findings were left out, by cause."""

    by_comments: int = 0
    by_settings: int = 0
    by_baseline: int = 0


class Report(NamedTuple):
    """`files` hold a job or could not be read; those in `unbuilt` gave no JobGraph."""

    findings: Sequence[Finding]
    jobs: Sequence[JobSummary] = ()
    files: Sequence[Path] = ()
    hidden: Hidden = Hidden()
    faults: Sequence[Fault] = ()
    fail_on: Level = Level.WARNING
    releases: Sequence[Release] = ()
    baseline: Path | None = None

    @property
    def unbuilt(self) -> list[Path]:
        built = {job.path for job in self.jobs}
        return [path for path in self.files if path not in built]

    @property
    def failed(self) -> bool:
        """Whether a finding is at or above `fail_on`, or flinklint itself failed on a file."""
        return bool(self.faults) or any(found.level >= self.fail_on for found in self.findings)


def releases_of(job_file: JobFile, project: Project) -> list[Release]:
    """Those that bear on the result. None does where Flink itself built the JobGraph."""
    deployments = [job.deployment for job in job_file.jobs if job.form is not Form.JOB_GRAPH]
    if not job_file.jobs:
        is_dump = kind_of(job_file.path, project.files) is Kind.OTHER
        deployments = [project.deployment_for(job_file.path, dump=is_dump)]
    return [Release(deployment.version, deployment.pinned) for deployment in deployments]


def summaries(job_file: JobFile) -> list[JobSummary]:
    submissions = grouped(job_file.jobs, lambda job: job.position)
    return [_summary(job_file.path, variants) for variants in submissions]


def _summary(path: Path, variants: list[Job]) -> JobSummary:
    job = max(variants, key=lambda job: (job.graph.slots.at_least, len(job.graph.vertices)))
    graph = job.graph
    return JobSummary(
        path,
        graph.name,
        job.form,
        len(graph.vertices),
        graph.slots,
        len(variants),
        job.deployment.version,
        job.remarks,
    )
