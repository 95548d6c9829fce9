import json
import re
from urllib.parse import unquote

import jsonschema
import pytest

from flinklint.analysis.workspace import Workspace
from flinklint.findings import Finding, Label, Level
from flinklint.project.job_options import JobOptions
from flinklint.provenance.place import Place
from flinklint.report import sarif
from flinklint.rules.registry import RULES
from tests.support.cli import BAD, GOOD, HELPER, NARROW, REPOSITORY, USER, job, plan, run, write

SCHEMA = REPOSITORY.parent / "shared/public/sarif-schema-2.1.0.json"
ODD_NAME = "a dir/ü #1%.py"


def log(folder, *arguments, **keywords):
    return json.loads(run(folder, "check", "--format", "sarif", *arguments, **keywords).stdout)


def results(folder, *arguments):
    return log(folder, *arguments)["runs"][0]["results"]


def where(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    files = {ODD_NAME: BAD, "user.py": USER, "common/steps.py": HELPER, "x.py": "import pyflink\n("}
    return write(tmp_path_factory.mktemp("sarif"), files | {"plan.json": plan(4, 2, 4, 1)})


@pytest.fixture(scope="module")
def whole(project):
    return log(project)


@pytest.fixture(scope="module")
def validator():
    if not SCHEMA.exists():
        pytest.skip("the SARIF schema is not beside the checkout")
    checker = jsonschema.FormatChecker()
    assert "uri-reference" in checker.checkers
    return jsonschema.Draft4Validator(json.loads(SCHEMA.read_text()), format_checker=checker)


def test_scripts_helpers_and_bad_input_fit_the_schema(validator, whole, project):
    validator.validate(whole)
    validator.validate(log(project, "-", stdin=BAD))


@pytest.mark.parametrize(
    "form",
    [
        "plan-*.json",
        "info-*.txt",
        "explain-*.txt",
        "rest-job-*.json",
        "rest-plan-*.json",
        "archive-*.json",
        "compiled-*.json",
    ],
)
def test_every_form_of_dump_fits_the_schema(validator, form):
    dump = min((REPOSITORY / "fixtures/dumps").rglob(form))
    document = log(REPOSITORY, dump, "--slots", "1", "-p", "4")
    validator.validate(document)
    assert "unreadable-input" not in [result["ruleId"] for result in document["runs"][0]["results"]]


def test_sql_and_a_full_stream_graph_fit_the_schema(validator, tmp_path):
    sql = """
        CREATE TABLE a (n INT) WITH ('connector' = 'datagen');
        CREATE TABLE b (n INT) WITH ('connector' = 'print', 'sink.parallelism' = '2');
        INSERT INTO b SELECT n FROM a;
    """
    dump = REPOSITORY / "fixtures/capture/by_hand.json"
    for name, content in {"job.sql": sql, "dump.json": dump.read_bytes()}.items():
        document = log(write(tmp_path, {name: content}), name, "--slots", "1", "-p", "4")
        validator.validate(document)
        assert "slots-exceeded" in [result["ruleId"] for result in document["runs"][0]["results"]]
    validator.validate(log(REPOSITORY, "fixtures/capture/orders.v1.json"))


def test_what_github_requires_is_never_empty(tmp_path):
    document = log(write(tmp_path, {"job.py": GOOD}))
    (only,) = document["runs"]
    driver = only["tool"]["driver"]
    assert (document["version"], driver["name"], only["results"]) == ("2.1.0", "flinklint", [])
    assert document["$schema"].endswith("sarif-schema-2.1.0.json")
    assert [rule["id"] for rule in driver["rules"]] == list(RULES)
    for rule in driver["rules"]:
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"]
        assert "## Why it hurts" in rule["help"]["markdown"]
        assert len(rule["properties"]["tags"]) <= 20


def test_each_result_has_a_level_a_title_and_one_whole_region(whole):
    (only,) = whole["runs"]
    assert {result["level"] for result in only["results"]} >= {"error", "warning"}
    for result in only["results"]:
        (location,) = result["locations"]
        assert where(location)[1].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
        assert only["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
        assert re.match(r"[A-Z`].*?\.(\s|$)", result["message"]["text"])


def test_the_run_is_successful_and_leaves_category_and_fingerprint_to_the_upload(whole):
    (only,) = whole["runs"]
    assert only["invocations"] == [{"executionSuccessful": True}]
    assert "automationDetails" not in only
    assert "security-severity" not in json.dumps(whole)
    prints = [result["partialFingerprints"] for result in only["results"]]
    assert all(each.keys() == {"flinklint/v1"} for each in prints)
    assert len({each["flinklint/v1"] for each in prints}) == len(prints)


def test_related_locations_are_linked_and_numbered(whole):
    related = [result for result in whole["runs"][0]["results"] if "relatedLocations" in result]
    assert related
    for result in related:
        numbers = [str(location["id"]) for location in result["relatedLocations"]]
        assert re.findall(r"\]\((\d+)\)", result["message"]["text"]) == numbers
        assert len(set(numbers)) == len(numbers)


def test_the_calls_that_led_to_a_helper_are_a_code_flow(project):
    (result,) = results(project, "user.py")
    steps = [
        where(step["location"]) for step in result["codeFlows"][0]["threadFlows"][0]["locations"]
    ]
    assert [(uri, region["startLine"]) for uri, region in steps] == [
        ("user.py", 9),
        ("common/steps.py", 2),
    ]


def test_uris_are_encoded_and_start_at_the_repository_root(project):
    (result,) = results(project / "a dir")
    uri, _ = where(result["locations"][0])
    assert (uri, unquote(uri)) == ("a%20dir/%C3%BC%20%231%25.py", ODD_NAME)


def test_the_region_is_the_method_name_in_code_points(tmp_path):
    line = f"名前 = '😀\x0c\u2028'; {NARROW}"
    source = "\ufeff" + job("pass").replace("pass", line).replace("\n", "\r\n")
    (only,) = log(write(tmp_path, {"job.py": source}))["runs"]
    _, region = where(only["results"][0]["locations"][0])
    assert (only["columnKind"], region["startLine"], region["endLine"]) == (
        "unicodeCodePoints",
        8,
        8,
    )
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == "set_parallelism"


def test_the_fingerprint_outlasts_a_move(tmp_path):
    before = results(write(tmp_path, {"job.py": BAD}))
    after = results(write(tmp_path, {"job.py": "\n\n" + BAD}))
    assert before[0]["partialFingerprints"] == after[0]["partialFingerprints"]


def test_suppressed_and_baselined_results_are_left_out(tmp_path):
    write(
        tmp_path, {"a.py": job(f"{NARROW}  # flinklint: ignore[parallelism-mismatch]"), "b.py": BAD}
    )
    run(tmp_path, "check", "--write-baseline", "known.json")
    assert results(tmp_path, "--baseline", "known.json") == []


def test_an_incomplete_analysis_is_a_result(tmp_path):
    write(tmp_path, {"job.py": job("import elsewhere\nelsewhere.enrich(ids).print()")})
    assert "incomplete-analysis" in [result["ruleId"] for result in results(tmp_path)]


def direct(tmp_path, *findings):
    return json.loads(sarif.render_sarif(findings, Workspace(JobOptions())))["runs"][0]


def test_user_text_is_no_placeholder_and_no_link(tmp_path):
    place = Place.at(tmp_path / "job.py")
    finding = Finding(
        "chain-break", Level.NOTE, "`{0} [a](1)\x1b`.", Label(place), (Label(place, "b[\\]{}"),)
    )
    (result,) = direct(tmp_path, finding)["results"]
    assert result["message"]["text"] == "`{{0}} [a\\](1)\\x1b`.\n[b\\[\\\\\\]{{}}](1)"


def test_past_githubs_limit_the_most_severe_results_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(sarif, "MOST_RESULTS", 2)
    label = Label(Place.at(tmp_path / "job.py"))
    only = direct(
        tmp_path, *(Finding("chain-break", level, "It breaks.", label) for level in Level)
    )
    assert [result["level"] for result in only["results"]] == ["error", "warning"]
    assert "2 most severe of 3" in json.dumps(only["invocations"])
