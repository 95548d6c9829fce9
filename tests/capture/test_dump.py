"""From the recorder's facts to a dump, and from there to graphs and findings."""

import json
import shutil

import pytest

from conformance.comparison import generator_disagreement
from conformance.stream_graphs import features
from flinklint.capture.dump import build_dump
from flinklint.capture.job_options import Cluster
from tests.support import captures
from tests.support.captures import SAMPLES, findings
from tests.support.cli import report, run, write

NAMES = sorted(path.name.split(".")[0] for path in SAMPLES.glob("*.facts-*.json"))
VERSION = ("--flink-version", "1.20")


@pytest.fixture
def project(tmp_path):
    """The orders job beside its dump."""
    scripts = {name: (SAMPLES / name).read_bytes() for name in ("orders.py", "order_steps.py")}
    return write(tmp_path, scripts | {"orders.json": json.dumps(captures.dump("orders"), indent=1)})


def graph(folder, *arguments):
    (job,) = json.loads(run(folder, "graph", "--format", "json", *arguments).stdout)["jobs"]
    return job


@pytest.mark.parametrize("name", ["orders", "chained_sources", "co_location"])
def test_the_generator_builds_what_flink_built_from_the_same_stream_graph(name):
    assert generator_disagreement(captures.facts(name), SAMPLES) is None


def test_the_samples_have_what_only_a_planner_or_a_connector_makes():
    assert "with chained sources" in features(captures.facts("chained_sources"))
    assert "with co-location" in features(captures.facts("co_location"))


@pytest.mark.parametrize("name", NAMES)
def test_a_dump_meets_the_schema(name):
    captures.validate(captures.dump(name))


def test_a_dump_gives_the_findings_of_its_script_at_the_same_places(project):
    expected = findings(project, "orders.py", *VERSION)
    assert len({rule for *_, rule in expected}) >= 7
    assert findings(project, "orders.json") == expected


def test_a_dump_gives_the_graph_of_its_script(project):
    assert (
        graph(project, "orders.json")["vertices"]
        == graph(project, "orders.py", *VERSION)["vertices"]
    )


def test_a_finding_in_a_helper_names_the_call_that_led_there(project):
    (finding,) = [
        f for f in report(project, "orders.json")["findings"] if f["path"] == "order_steps.py"
    ]
    assert [(call["path"], call["line"]) for call in finding["calls"]] == [("orders.py", 25)]


def test_a_comment_in_the_script_silences_a_finding_from_the_dump(project):
    script = project / "orders.py"
    comment = '"totals").print()  # flinklint: ignore[volatile-state] meant'
    script.write_bytes(script.read_bytes().replace(b'"totals").print()', comment.encode()))
    assert "volatile-state" not in {rule for *_, rule in findings(project, "orders.json")}


def test_findings_move_into_the_dump_when_the_script_has_changed(project):
    before = findings(project, "orders.json")
    for name in ("orders.py", "order_steps.py"):
        (project / name).write_bytes(b"\n" * 50 + (project / name).read_bytes())
    after = findings(project, "orders.json")
    assert {path for path, *_ in after} == {"orders.json"}
    assert {rule for *_, rule in after} == {rule for *_, rule in before}
    assert "has changed since" in run(project, "check", "orders.json").stdout


def test_a_dump_outside_the_project_still_finds_its_script(tmp_path):
    (tmp_path / "orders.json").write_text(json.dumps(captures.dump("orders", tmp_path)))
    paths = {path.rpartition("/")[2] for path, *_ in findings(tmp_path, "orders.json")}
    assert paths == {"orders.py", "order_steps.py"}


def test_fix_on_a_dump_leaves_the_script_alone(project):
    run(project, "check", "--fix", "--unsafe-fixes", "orders.json")
    assert (project / "orders.py").read_bytes() == (SAMPLES / "orders.py").read_bytes()


def test_the_default_parallelism_stays_open_until_it_is_given(project):
    def widths(*options):
        return {
            vertex["parallelism"] for vertex in graph(project, "orders.json", *options)["vertices"]
        }

    assert widths() == {"P", 2}
    assert widths("-p", 5) == {5, 2}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("-p", 2), "PyFlink fuses operators that were captured apart"),
        (("-D", "execution.runtime-mode=BATCH"), "captured without `execution.runtime-mode`"),
    ],
)
def test_options_that_would_have_changed_the_stream_graph_leave_a_gap(project, options, cause):
    job = graph(project, "orders.json", *options)
    assert cause in job["gaps"][0]["cause"]
    assert not job["ids_exact"]


def test_a_graph_that_departs_from_flinks_own_is_not_called_complete(project):
    assert graph(project, "orders.json")["complete"]
    dump = captures.dump("orders")
    dump["jobs"][0]["nodes"][0]["uid"] = "another"
    (project / "orders.json").write_text(json.dumps(dump))
    assert "Flink's own JobGraph" in graph(project, "orders.json")["gaps"][0]["cause"]


def test_a_failure_after_the_submission_is_a_gap(project):
    facts = captures.facts("orders")
    facts["failure"] = {"kind": "script", "message": "KeyError: 'rows'\nmore", "stack": []}
    dump = build_dump(facts, Cluster({}), SAMPLES)
    captures.validate(dump)
    (project / "orders.json").write_text(json.dumps(dump))
    assert graph(project, "orders.json")["gaps"][0]["cause"].endswith("KeyError: 'rows'")


def test_reading_the_stand_in_for_the_default_parallelism_is_a_gap():
    facts = captures.facts("orders")
    facts["calls"][1] |= {"method": "get_parallelism"}
    (gap,) = build_dump(facts, Cluster({}, 113), SAMPLES)["jobs"][0]["gaps"]
    assert "reads the default parallelism" in gap["cause"]
    assert "gaps" not in build_dump(facts, Cluster({}), SAMPLES)["jobs"][0]


def test_no_credential_reaches_the_dump():
    assert json.dumps(captures.facts("credentials")).count("hunter2") > 5
    assert "hunter2" not in json.dumps(captures.dump("credentials"))


def test_sql_operators_have_exact_ids_and_need_no_uid(tmp_path):
    shutil.copy(SAMPLES / "credentials.py", tmp_path)
    write(tmp_path, {"jobs.json": json.dumps(captures.dump("credentials"))})
    jobs = json.loads(run(tmp_path, "graph", "--format", "json", "jobs.json").stdout)["jobs"]
    assert [job["ids_exact"] for job in jobs] == [True, True]
    assert findings(tmp_path, "jobs.json") == []


def test_a_dump_of_format_version_1_still_opens():
    rules = {(path, rule) for path, *_, rule in findings(SAMPLES, "orders.v1.json")}
    assert {("orders.py", "volatile-state"), ("order_steps.py", "parallelism-mismatch")} <= rules
