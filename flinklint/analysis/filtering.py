"""From what the rules found in each job to what is reported, once per cause."""

from collections.abc import Iterable
from pathlib import Path

from flinklint.analysis.comments import Comments
from flinklint.analysis.policy import Policy, at_its_level
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding
from flinklint.project.project import Project
from flinklint.provenance.place import Place


class Sieve:
    """Applies comments, ignores and levels, and merges what several jobs have in common."""

    def __init__(self, workspace: Workspace, policy: Policy) -> None:
        self.comments = Comments(workspace)
        self._policy = policy
        self._kept: dict[tuple[Place, str], Finding] = {}
        self._jobs: dict[tuple[Place, str], dict[Path, None]] = {}
        self._suppressed: set[tuple[Place, str]] = set()
        self._ignored: set[tuple[Place, str]] = set()

    def add(self, findings: Iterable[Finding], job: Path, project: Project) -> None:
        """The settings of the job's path apply, and those of the file that a finding is in."""
        for finding in findings:
            place = finding.primary.place
            key = (place, finding.rule)
            paths = [job, place.path] if place.path.is_relative_to(project.files.root) else [job]
            settings = [project.settings_for(path) for path in dict.fromkeys(paths)]
            if self.comments.silence(finding):
                self._suppressed.add(key)
            elif any(self._policy.hides(finding, each) for each in settings):
                self._ignored.add(key)
            else:
                finding = at_its_level(finding, *settings)
                if key not in self._kept or finding.level > self._kept[key].level:
                    self._kept[key] = finding
                self._jobs.setdefault(key, {}).update(dict.fromkeys(finding.jobs))

    @property
    def findings(self) -> list[Finding]:
        """In order of place. The first of a finding's jobs is the one that its text describes."""
        return [
            finding._replace(jobs=tuple(dict.fromkeys([*finding.jobs, *self._jobs[key]])))
            for key, finding in sorted(self._kept.items())
        ]

    @property
    def suppressed(self) -> int:
        return len(self._suppressed - self._kept.keys())

    @property
    def ignored(self) -> int:
        return len(self._ignored - self._suppressed - self._kept.keys())


def visible(
    findings: Iterable[Finding], job: Path, workspace: Workspace, policy: Policy
) -> list[Finding]:
    """The findings of one job that no comment and no setting hides."""
    sieve = Sieve(workspace, policy)
    sieve.add(findings, job, workspace.project_for(job))
    return sieve.findings
