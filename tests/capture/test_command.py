"""`flinklint capture` where there is no Flink. conformance/tests has it under the real one."""

import ast
import json
import sys
from pathlib import Path

import pytest

from flinklint.capture.call_sites import CallSites
from flinklint.capture.process import LAUNCHER, Recorder
from tests.support import captures
from tests.support.cli import GOOD, run, write


@pytest.fixture
def project(tmp_path):
    return write(tmp_path, {"job.py": GOOD})


def answer_with(monkeypatch, facts):
    """Stand in for the child process, and keep what it would have been given."""
    asked = []

    def record(recorder, runs):
        asked.append((recorder, runs[0]))
        runs[0].facts.write_text(json.dumps(facts))
        return 0

    monkeypatch.setattr(Recorder, "record", record)
    return asked


def nothing_submitted(failure=None, version="1.20.5"):
    return {"flink_version": version, "calls": [], "submissions": [], "failure": failure}


def test_a_python_without_pyflink_is_named(project):
    result = run(project, "capture", "job.py", "--python", sys.executable, "-o", "job.json")
    assert result.exit_code == 2
    assert "has no working PyFlink: No module named 'pyflink'" in result.stderr
    assert not (project / "job.json").exists()


def test_a_python_that_is_not_there_is_named(project):
    result = run(project, "capture", "job.py", "--python", "no-such-python")
    assert result.exit_code == 2
    assert "no-such-python cannot be run" in result.stderr


def test_the_script_is_not_overwritten(project):
    assert run(project, "capture", "job.py", "-o", "job.py").exit_code == 2
    assert (project / "job.py").read_text() == GOOD


def test_the_help_says_first_that_the_script_runs(project):
    assert run(project, "capture", "--help").stdout.split("\n")[2].startswith("  RUNS the script")


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        (nothing_submitted(), "ended without submitting a job"),
        (nothing_submitted(version="1.15.4"), "capture needs 1.17 or newer"),
        (nothing_submitted({"kind": "java", "message": "no java", "stack": []}), "start Java"),
        (
            nothing_submitted(
                {
                    "kind": "script",
                    "message": "OSError: no route to db://app:hunter2@db\n'password'='hunter2'",
                    "stack": [{"file": "job.py", "line": 7, "offset": 0, "callee": ""}],
                }
            ),
            "job.py:7: The script failed before it submitted a job.",
        ),
    ],
)
def test_no_job_is_an_error_that_keeps_an_earlier_dump(project, monkeypatch, facts, message):
    answer_with(monkeypatch, facts)
    (project / "job.json").write_text("earlier")
    result = run(project, "capture", "job.py", "-o", "job.json")
    assert result.exit_code == 2
    assert message in result.stderr
    assert "hunter2" not in result.stderr
    assert (project / "job.json").read_text() == "earlier"


def test_the_job_gets_its_arguments_and_the_clusters_options(project, monkeypatch):
    asked = answer_with(monkeypatch, captures.facts("orders"))
    options = ("-p", 4, "-D", "a=b", "--env", "TOPIC=orders")
    result = run(project, "capture", "job.py", *options, "--", "--mode", "live")
    ((recorder, request),) = asked
    assert recorder.configuration == {"a": "b", "parallelism.default": "4"}
    assert recorder.environment == {"TOPIC": "orders"}
    assert request.arguments == ("--mode", "live")
    assert json.loads(result.stdout)["format_version"] == 1


@pytest.mark.parametrize("module", sorted(LAUNCHER.parent.glob("*.py")), ids=lambda path: path.name)
def test_the_recorder_suits_python_3_8_without_flinklint(module):
    tree = ast.parse(module.read_bytes(), feature_version=(3, 8))
    imported = {
        name.partition(".")[0]
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom) and not getattr(node, "level", 0)
        for name in ([node.module] if hasattr(node, "module") else [n.name for n in node.names])
    }
    assert imported <= {*sys.stdlib_module_names, "pyflink", "py4j"}


def test_calls_of_one_name_are_told_apart_where_python_gives_them_one_line(tmp_path):
    script = tmp_path / "job.py"
    script.write_text("(größe.map(a)\n  .map(b))\n", encoding="utf-8")
    frames = [{"file": str(script), "line": 1, "offset": at, "callee": "map"} for at in (12, 4)]
    sites = CallSites([[frame] for frame in frames], Path(tmp_path))
    entries = [sites.entries[sites.index([frame])] for frame in frames]
    assert [(entry["line"], entry["column"]) for entry in entries] == [(2, 4), (1, 8)]
