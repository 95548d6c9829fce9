"""Tries each proposed edit by rebuilding the job with it."""

from collections import Counter
from collections.abc import Callable, Sequence

from flinklint.errors import UnreadableInput
from flinklint.findings import Finding, Fix, Level
from flinklint.job import JobFile
from flinklint.rules.support.evidence import Advice
from flinklint.rules.support.kept_state import moved_state
from flinklint.rules.support.wording import listed

Check = Callable[[JobFile], list[Finding]]

# A rebuild costs as much as the whole analysis, so a file gets only so many.
_MOST_REBUILDS = 20
_MOST_REBUILT_STEPS = 4000


def prove_fixes(findings: Sequence[Finding], job_file: JobFile, check: Check) -> list[Finding]:
    """Drops the fixes that fail, and says of the others whether they move state.

    Fixes beyond the budget are passed on untried. `check` runs every rule.
    """
    prover = _Prover(job_file, check)
    proven = (prover.prove(finding) for finding in findings)
    return [each._replace(fix=None) if isinstance(each.fix, Advice) else each for each in proven]


class _Outcome:
    """The findings of a rebuilt file, and what became of its state."""

    def __init__(self, findings: Sequence[Finding], moved: tuple[str, ...] | None) -> None:
        self.places = {(finding.rule, finding.level, finding.primary.place) for finding in findings}
        self.counts = Counter((finding.rule, finding.level) for finding in findings)
        self.moved = moved

    def mends(self, finding: Finding, before: "_Outcome") -> bool:
        """Counts tell a new finding from an old one that an edit has moved to another call."""
        kind = finding.rule, finding.level
        tolerated = Level.NOTE if isinstance(finding.fix, Advice) else None
        return (
            (*kind, finding.primary.place) not in self.places
            and self.counts[kind] < before.counts[kind]
            and all(level is tolerated for _, level in self.counts - before.counts)
        )


class _Prover:
    def __init__(self, job_file: JobFile, check: Check) -> None:
        self.job_file = job_file
        self.check = check
        nodes = [node for job in job_file.jobs for node in job.graph.stream_graph.nodes]
        size = max(1, sum(len(node.parts) for node in nodes))
        self.budget = min(_MOST_REBUILDS, _MOST_REBUILT_STEPS // size)
        self.before: _Outcome | None = None
        self.outcomes: dict[int, _Outcome | None] = {}  # by identity: findings share long fixes

    def prove(self, finding: Finding) -> Finding:
        fix = finding.fix
        if fix is None:
            return finding
        if id(fix) not in self.outcomes:
            if len(self.outcomes) >= self.budget:
                return finding
            self.outcomes[id(fix)] = self._rebuild(fix)
        outcome = self.outcomes[id(fix)]
        self.before = self.before or _Outcome(self.check(self.job_file), ())
        if outcome is None or not outcome.mends(finding, self.before):
            return finding._replace(fix=None)
        remedy = f"{finding.remedy} {_verdict(outcome.moved)}"
        return finding._replace(fix=fix._replace(moved_state=outcome.moved), remedy=remedy)

    def _rebuild(self, fix: Fix) -> _Outcome | None:
        assert self.job_file.reread, "only the findings of a script have fixes"
        try:
            rebuilt = self.job_file.reread(fix.edits, self.job_file.jobs[0].deployment)
        except UnreadableInput:
            return None
        return _Outcome(self.check(rebuilt), moved_state(self.job_file, rebuilt))


def _verdict(moved: tuple[str, ...] | None) -> str:
    if moved is None:
        return "That edit may change the ID of an operator with state."
    if not moved:
        return "Saved state still restores after that edit."
    return f"That edit changes the ID of {listed(moved)}: state saved so far would not restore."
