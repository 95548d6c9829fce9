"""flinklint's verdicts against real Flink's, which `python -m conformance.restore` records."""

import json
import re

import pytest

from conformance.restore.pairs import FOLDER, predicted, remedied, revisions
from flinklint.diff.results import Verdict
from flinklint.diff.states import Fate

VERSIONS = ("1.20", "2.3")
PAIRS = [
    pytest.param(script, version, id=f"{script.parent.name}/{script.stem}-{version}")
    for script in revisions()
    for version in VERSIONS
]
# Flink's answer to these rests on the order of a HashMap.
UNDECIDED = (
    "max_unset_and_chain_grown",
    "max_unset_and_sink_renamed",
    "max_unset_and_sink_unnamed",
)


def record(script, version):
    return json.loads(script.with_suffix(f".flink-{version}.json").read_text())


def marks_by_id(outcome):
    return {operator["id"]: operator["marks"] for operator in outcome["operators"]}


def rightful_marks(operator, script):
    """What the probe in an operator's own call leaves in its state."""
    line = script.read_text().splitlines()[operator.origin.place.line - 1]
    return re.findall(r'\("(\w+)"\)', line[operator.origin.place.column :])[:1]


@pytest.mark.parametrize(("script", "version"), PAIRS)
def test_the_verdict_is_flinks(script, version):
    job, real = predicted(script, version), record(script, version)
    if script.stem in UNDECIDED:
        assert job.verdict is Verdict.CANNOT_TELL
        return
    error = real["restore"].get("error")
    assert job.verdict in ((Verdict.FAILS,) if error else (Verdict.RESTORES, Verdict.LOSES_STATE))
    if unmapped := re.search(
        r"Cannot map checkpoint/savepoint state for operator (\w+)", error or ""
    ):
        assert unmapped[1] in [state.old.id for state in job.states if state.refused]
    elif error:
        assert [finding.rule for finding in job.findings] == ["max-parallelism-changed"]
        return
    saved = marks_by_id(record(script.with_name("before.py"), version))
    restored = marks_by_id(real.get("forced_restore", real["restore"]))
    for state in job.states:
        for mark in saved[state.old.id] if state.old else ():
            holders = [holder for holder, marks in restored.items() if mark in marks]
            owner = {Fate.KEPT: state.new, Fate.HANDED_OVER: state.heir}.get(state.fate)
            assert holders == ([owner.id] if owner else [])
            assert not state.new or rightful_marks(state.new, script) == [mark]
    assert (job.verdict is Verdict.RESTORES) == (not job.findings)


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("script", sorted(FOLDER.glob("*/before.py")), ids=lambda s: s.parent.name)
def test_the_operators_with_state_are_those_in_the_savepoint(script, version):
    saved = [each["id"] for each in record(script, version)["operators"] if each["holds_state"]]
    assert sorted(state.old.id for state in predicted(script, version).states) == sorted(saved)


@pytest.mark.parametrize(
    "script",
    [script for script in revisions() if ".remedied" not in script.suffixes],
    ids=lambda script: f"{script.parent.name}/{script.stem}",
)
def test_each_printed_remedy_was_run_and_brought_the_state_back(script):
    job, ran = predicted(script, "2.3"), script.with_suffix(".remedied.py")
    assert remedied(script, job) == (ran.read_bytes() if ran.exists() else None)
    if not ran.exists():
        return
    # The first test holds the verdict on the remedied script to Flink's.
    left = {name for finding in predicted(ran, "2.3").findings for name in finding.operators}
    promised = {name for finding in job.findings if finding.fix for name in finding.operators}
    assert promised
    assert not promised & left
    assert all(finding.fix for finding in job.findings) == (not left)
