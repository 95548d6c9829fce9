"""flinklint's verdicts against real Flink's, which `python -m conformance.restore` records."""

import functools
import json
import re

import pytest

from conformance.restore import pairs
from flinklint.diff.results import Verdict
from flinklint.diff.states import Fate

predicted = functools.cache(pairs.predicted)
each_version = pytest.mark.parametrize("version", ["1.20", "2.3"])


def each_of(scripts):
    return pytest.mark.parametrize("script", scripts, ids=lambda s: f"{s.parent.name}/{s.stem}")


def record(script, version):
    return json.loads(script.with_suffix(f".flink-{version}.json").read_text())


def holders(savepoint):
    """The ID that each mark is saved under. A committer has its writer's for a while too."""
    operators = reversed(savepoint["operators"])
    return {mark: operator["id"] for operator in operators for mark in operator["marks"]}


def own_mark(operator):
    """The label of the probe in an operator's call."""
    place = operator.origin.place
    line = place.path.read_text().splitlines()[place.line - 1]
    return re.search(r'\("(\w+)"\)', line[place.column :])[1]


@each_version
@each_of(pairs.revisions())
def test_the_restore_fails_where_flinks_does_and_for_its_reason(script, version):
    job, error = predicted(script, version), record(script, version)["restore"].get("error")
    if error is None:
        assert job.verdict is (Verdict.LOSES_STATE if job.findings else Verdict.RESTORES)
        return
    assert job.verdict is Verdict.FAILS
    if unmapped := re.search(r"Cannot map checkpoint/savepoint state for operator (\w+)", error):
        assert unmapped[1] in [state.old.id for state in job.states if state.refused]
    else:
        assert re.search("max(imum)? parallelism|key.?group", error, re.IGNORECASE)
        assert [finding.rule for finding in job.findings] == ["max-parallelism-changed"]


@each_version
@each_of(pairs.revisions())
def test_each_state_ends_up_where_flink_puts_it(script, version):
    real = record(script, version)
    outcome = real.get("forced_restore", real["restore"])
    job = predicted(script, version)
    if "error" in outcome:
        assert job.findings[0].rule == "max-parallelism-changed"
        return
    states = {state.old.id: state for state in job.states if state.old}
    for mark, saved_id in holders(record(script.with_name("before.py"), version)).items():
        state = states[saved_id]
        holder = {Fate.KEPT: state.new, Fate.HANDED_OVER: state.heir}.get(state.fate)
        assert holders(outcome).get(mark) == (holder and holder.id)
        assert state.new is None or own_mark(state.new) == mark


@each_version
@each_of(sorted(pairs.FOLDER.glob("*/before.py")))
def test_the_operators_with_state_are_those_in_the_savepoint(script, version):
    saved = [each["id"] for each in record(script, version)["operators"] if each["holds_state"]]
    assert sorted(state.old.id for state in predicted(script, version).states) == sorted(saved)


@each_of([script for script in pairs.revisions() if ".remedied" not in script.suffixes])
def test_each_printed_remedy_was_run_and_brought_the_state_back(script):
    job, ran = predicted(script, "2.3"), script.with_suffix(".remedied.py")
    assert pairs.remedied(script, job) == (ran.read_bytes() if ran.exists() else None)
    if not ran.exists():
        return
    # The tests above hold the verdict on the remedied script to Flink's.
    left = {name for finding in predicted(ran, "2.3").findings for name in finding.operators}
    promised = {name for finding in job.findings if finding.fix for name in finding.operators}
    assert promised
    assert not promised & left
    assert all(finding.fix for finding in job.findings) == (not left)
