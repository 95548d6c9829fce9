"""Trying changes out: the jobs are analysed again as if the files had been edited."""

import bisect
import functools
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.analysis.check import run_check
from flinklint.analysis.load import job_files_in
from flinklint.analysis.policy import Policy
from flinklint.analysis.survey import Request
from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding
from flinklint.fixes.script_text import CannotEdit, ScriptText, Splice
from flinklint.job import JobFile
from flinklint.rules.registry import RULES
from flinklint.rules.support.kept_state import moved_state


class Change(NamedTuple):
    """Splices that should remove some findings. `guarded` ones must not move any state."""

    splices: tuple[Splice, ...]
    findings: tuple[Finding, ...]
    guarded: bool


class Unsafe(Exception):
    """After the changes a job computes something else, or may not restore from its savepoint."""


class Trial:
    """Judges changes to some files, by all the jobs that use them.

    `originals` are those jobs before any edit of this run: they are what the savepoints are of.
    """

    def __init__(
        self,
        scripts: Mapping[Path, ScriptText],
        originals: Sequence[JobFile],
        workspace: Workspace,
        policy: Policy,
    ) -> None:
        self._scripts = scripts
        self._originals = originals
        self._workspace = workspace
        paths = {*scripts, *(job_file.path for job_file in originals)}
        self._request = Request(sorted(paths), skip_unrelated=True, closed=True)
        # A narrow --select must not hide what a fix breaks.
        select = None if policy.select is None else RULES
        self._policy = Policy(select, set(policy.ignore) - {"job-rejected"}, use_baseline=False)

    def contents_after(self, changes: Collection[Change]) -> dict[Path, bytes]:
        """The edited files. Raises CannotEdit or Unsafe unless the changes do as they should."""
        splices = self._splices_by_file(changes)
        contents = {path: self._scripts[path].spliced(own) for path, own in splices.items() if own}
        edited = self._workspace.edited(contents)
        self._compare_findings(changes, splices, edited)
        if any(change.guarded for change in changes):
            self._compare_state(edited)
        return contents

    def _splices_by_file(self, changes: Collection[Change]) -> dict[Path, list[Splice]]:
        """Of two changes at one place the second must wait: the first may make it needless."""
        splices: dict[Path, list[Splice]] = {path: [] for path in self._scripts}
        owners: dict[tuple[Path, int], Change] = {}
        for change in changes:
            for splice in change.splices:
                if owners.setdefault((splice.path, splice.start), change) is not change:
                    raise CannotEdit("Two edits overlap.")
                splices[splice.path].append(splice)
        return splices

    @functools.cached_property
    def _findings(self) -> Sequence[Finding]:
        return run_check(self._request, self._workspace, self._policy).findings

    def _compare_findings(
        self, changes: Collection[Change], splices: Mapping[Path, list[Splice]], edited: Workspace
    ) -> None:
        report = run_check(self._request, edited, self._policy)
        if report.faults:
            raise CannotEdit("The edited job could not be analysed.")
        shifts = {path: _shift(own) for path, own in splices.items()}
        scripts = {path: ScriptText(path, edited.read(path)) for path in self._scripts}
        remaining = {_anchor(finding, scripts, {}): finding for finding in report.findings}
        levels = {_anchor(found, self._scripts, shifts): found.level for found in self._findings}
        for anchor, finding in remaining.items():
            if finding.level > levels.get(anchor, 0):
                raise CannotEdit(f"The edit would cause a new `{finding.rule}` finding.")
        for finding in (finding for change in changes for finding in change.findings):
            if _anchor(finding, self._scripts, shifts) in remaining:
                raise CannotEdit("The edit does not remove the finding from every job.")

    def _compare_state(self, edited: Workspace) -> None:
        after = {file.path: file for file in job_files_in(self._request, edited).job_files}
        for before in self._originals:
            if before.failures or before.path not in after:
                raise Unsafe  # nothing is known about the state of a job that could not be built
            if moved_state(before, after[before.path]) != ():
                raise Unsafe


def _shift(splices: Sequence[Splice]) -> Callable[[int], int]:
    """From an offset before the splices to that of the same character after them."""
    ordered = sorted(splices, key=lambda splice: splice.end)
    growth = [0, *itertools.accumulate(len(s.text) - (s.end - s.start) for s in ordered)]
    ends = [splice.end for splice in ordered]
    return lambda offset: offset + growth[bisect.bisect_right(ends, offset)]


def _anchor(
    finding: Finding,
    scripts: Mapping[Path, ScriptText],
    shifts: Mapping[Path, Callable[[int], int]],
) -> tuple[str, Path, object]:
    """What tells a finding from every other, before and after an edit."""
    place = finding.primary.place
    if place.path not in scripts:
        return finding.rule, place.path, place
    offset = scripts[place.path].offset(place.line, place.column)
    return finding.rule, place.path, shifts[place.path](offset) if shifts else offset
