"""Editing in rounds, until no finding is left that an edit removes.

A change is kept only if it removes a finding and brings no new one, so the rounds come to an end.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.check import run_check
from flinklint.analysis.kinds import kind_of
from flinklint.analysis.policy import Policy
from flinklint.analysis.survey import Request
from flinklint.analysis.users import files_of, jobs_using
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding
from flinklint.fixes.script_text import CannotEdit, ScriptText, Splice
from flinklint.fixes.trial import Change, Trial, Unsafe
from flinklint.generator.traversal import connected_groups
from flinklint.job import JobFile

ScriptAt = Callable[[Path], ScriptText]
# The change for one finding, if there is one. May raise CannotEdit or Unsafe.
Planner = Callable[[Finding, ScriptAt], Change | None]

_MOST_TRIES = 64  # for one job in one round; each costs an analysis


class Fixed(NamedTuple):
    """The new contents of files, not yet written.

    `unsafe` findings were held back for `--unsafe-fixes`. `failed` ones come with the reason.
    """

    contents: dict[Path, bytes]
    applied: list[Finding]
    unsafe: list[Finding]
    failed: list[tuple[Finding, str]]


def edit_until_settled(
    request: Request, workspace: Workspace, policy: Policy, plan: Planner
) -> Fixed:
    contents: dict[Path, bytes] = {}
    applied: list[Finding] = []
    while True:
        fixed = _Round(workspace, contents, policy).run(request, plan)
        if not fixed.contents:
            return fixed._replace(contents=contents, applied=applied)
        contents |= fixed.contents
        applied += fixed.applied


class _Round:
    def __init__(self, original: Workspace, contents: dict[Path, bytes], policy: Policy) -> None:
        self._original = original
        self._workspace = original.edited(contents)
        self._policy = policy
        self._fixed = Fixed({}, [], [], [])
        self._script_at = functools.cache(self._read)

    def run(self, request: Request, plan: Planner) -> Fixed:
        findings = run_check(request, self._workspace, self._policy).findings
        for trial, changes in self._trials(self._planned(findings, plan)):
            self._keep_what_works(trial, changes)
        return self._fixed

    def _read(self, path: Path) -> ScriptText:
        try:
            return ScriptText(path, self._workspace.read(path), kind_of(path, self._workspace))
        except OSError as error:
            raise CannotEdit(f"The file cannot be read: {error.strerror}.") from None

    def _planned(self, findings: Sequence[Finding], plan: Planner) -> list[Change]:
        """Findings that call for the same splices share one change."""
        changes: dict[tuple[Splice, ...], Change] = {}
        for finding in findings:
            try:
                change = plan(finding, self._script_at)
            except (CannotEdit, Unsafe) as refusal:
                self._refuse([finding], refusal)
                continue
            if change and (known := changes.setdefault(change.splices, change)) is not change:
                changes[change.splices] = known._replace(findings=(*known.findings, finding))
        return list(changes.values())

    def _trials(self, changes: Sequence[Change]) -> Iterator[tuple[Trial, list[Change]]]:
        """One trial for each set of files that changes or jobs tie together."""
        edited = {splice.path for change in changes for splice in change.splices}
        users: dict[Path, list[JobFile]] = {path: [] for path in edited}
        ties = [(change.splices[0].path, s.path) for change in changes for s in change.splices]
        for job_file in jobs_using(edited, self._original).job_files if edited else ():
            used = sorted(edited & files_of(job_file, self._original))
            users[used[0]].append(job_file)
            ties += ((used[0], path) for path in used)
        by_file: dict[Path, list[Change]] = {path: [] for path in edited}
        for change in changes:
            by_file[change.splices[0].path].append(change)
        for paths in connected_groups(sorted(edited), ties):
            scripts = {path: self._script_at(path) for path in paths}
            originals = [job_file for path in paths for job_file in users[path]]
            trial = Trial(scripts, originals, self._workspace, self._policy)
            yield trial, [change for path in paths for change in by_file[path]]

    def _keep_what_works(self, trial: Trial, changes: list[Change]) -> None:
        """All the changes at once if they hold together; else each half on top of what held."""
        kept: list[Change] = []
        pending = [changes]
        for _ in range(_MOST_TRIES):
            if not pending:
                break
            batch = pending.pop()
            try:
                self._fixed.contents.update(trial.contents_after([*kept, *batch]))
                kept += batch
            except (CannotEdit, Unsafe) as refusal:
                if len(batch) == 1:
                    self._refuse(batch[0].findings, refusal)
                else:
                    pending += batch[len(batch) // 2 :], batch[: len(batch) // 2]
        untried = [finding for batch in pending for change in batch for finding in change.findings]
        self._refuse(untried, CannotEdit("Too many other edits to this job failed to try it."))
        self._fixed.applied.extend(finding for change in kept for finding in change.findings)

    def _refuse(self, findings: Sequence[Finding], refusal: CannotEdit | Unsafe) -> None:
        if isinstance(refusal, Unsafe):
            self._fixed.unsafe.extend(findings)
        else:
            self._fixed.failed.extend((finding, str(refusal)) for finding in findings)
