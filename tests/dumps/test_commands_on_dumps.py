"""`check` and `graph` on each form, as a user runs them."""

import json

import pytest

from flinklint.report.formats import FORMATS
from tests.support.cli import report, run, write
from tests.support.dumps import SAMPLES

FOLDER = SAMPLES / "sql_join_global_total"
DUMPS = {
    form: (FOLDER / f"{form}-1.20.{'txt' if form in ('info', 'explain') else 'json'}").read_text()
    for form in ("plan", "info", "explain", "rest-plan", "rest-job", "archive", "compiled")
}
SECRET = "hunter2"
WITH_SECRETS = {
    "archive": DUMPS["archive"]
    .replace("/opt/flink", SECRET)
    .replace(r"\"user-config\":{}", rf"\"user-config\":{{\"pin\":\"{SECRET}\"}}"),
    "compiled": json.dumps(json.loads(DUMPS["compiled"])).replace(
        '"connector": ', f'"pin": "{SECRET}", "connector": '
    ),
}
COMMANDS = [
    *(("check", "--format", form) for form in FORMATS),
    *(("graph", "--format", form) for form in ("text", "json", "dot", "mermaid", "html")),
]


@pytest.mark.parametrize("form", DUMPS)
def test_the_same_rule_fires_from_a_file_and_from_standard_input(form, tmp_path):
    write(tmp_path, {"dump": DUMPS[form]})
    places = []
    for result in (report(tmp_path, "dump"), report(tmp_path, "-", stdin=DUMPS[form])):
        (finding,) = (f for f in result["findings"] if f["rule"] == "serial-bottleneck")
        assert "GroupAggregate[10]" in finding["message"]
        places.append((finding["line"], finding["column"]))
    assert places[0] == places[1]


def test_sarif_points_at_the_node(tmp_path):
    write(tmp_path, {"plan.json": (SAMPLES / "orders_side_output_union/plan-2.3.json").read_text()})
    sarif = json.loads(run(tmp_path, "check", "--format", "sarif").stdout)
    (result,) = sarif["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    line = (tmp_path / "plan.json").read_text().splitlines()[region["startLine"] - 1]
    assert line[region["startColumn"] - 1 : region["endColumn"] - 1] == '"Sink: audit log"'


def test_a_folder_is_checked_in_one_run_without_its_other_files(tmp_path):
    dumps = {"a.json": DUMPS["plan"], "b.txt": DUMPS["info"], "c" * 32: DUMPS["archive"]}
    write(tmp_path, dumps | {"package.json": '{"name": "ui"}', "broken.json": "{", "a.log": "{}"})
    result = report(tmp_path)
    assert [job["path"] for job in result["jobs"]] == list(dumps)
    assert {finding["rule"] for finding in result["findings"]} == {"serial-bottleneck"}
    assert run(tmp_path, "check").stdout.count("An execution plan omits") == 1


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_secrets_reach_no_output(command, tmp_path):
    for text in WITH_SECRETS.values():
        assert SECRET in text
        cut_after_secret = text[: text.rindex(SECRET) + len(SECRET)]
        for content in (text, cut_after_secret, text.replace(SECRET, SECRET + "\t")):
            result = run(write(tmp_path, {"dump.json": content}), *command, "dump.json")
            assert result.exit_code in (0, 1)
            assert result.output
            assert SECRET not in result.output
