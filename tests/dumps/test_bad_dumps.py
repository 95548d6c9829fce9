"""Each fault gets one message with its place and cause."""

import json

import pytest

from flinklint import limits
from tests.support.dumps import SAMPLES, refusal

FOLDER = SAMPLES / "fraud_slot_groups"
PLAN = (FOLDER / "plan-1.20.json").read_text()
REST_JOB = (FOLDER / "rest-job-1.20.json").read_text()
ARCHIVE = (FOLDER / "archive-1.20.json").read_text()
JOB_ID = "0123456789abcdef0123456789abcdef"


def pointed_at(text, error):
    _, line, column, _, end_column = error.place
    return text.splitlines()[line - 1][column - 1 : end_column - 1]


@pytest.mark.parametrize("text", [PLAN, REST_JOB, ARCHIVE], ids=["plan", "rest", "archive"])
def test_a_dump_cut_anywhere_is_called_truncated(text):
    for length in range(1, len(text.rstrip()), len(text) // 150):
        cut = text[:length]
        error = refusal(cut)
        assert "truncated" in error.cause, cut[-30:]
        lines = cut.rstrip().splitlines()
        assert error.place[1:3] == (len(lines), len(lines[-1]))


@pytest.mark.parametrize(
    ("text", "old", "new", "cause", "culprit"),
    [
        (PLAN, '"id" : 1,', '"id" : ,', "not valid here: expecting value", ","),
        (PLAN, '"id" : 1,', '"id" : 99,', "Node 2 reads from node 1, which is missing", "1"),
        (PLAN, '"id" : 8,', '"id" : 2,', "`nodes[4]` has the same `id` as `nodes[1]`", "2"),
        (PLAN, '      "id" : 1,', '      "id" : 11,', "form a cycle: 2 → 10 → 11 → 2", "11"),
        (
            PLAN,
            '"parallelism" : 2',
            '"parallelism" : "two"',
            "`nodes[1].parallelism` must be a whole number, but it is a string",
            '"two"',
        ),
        (PLAN, '"parallelism" : 1', '"parallelism" : true', "must be a whole number", "true"),
        (PLAN, '"parallelism" : 1', '"parallelism" : 0', "must be at least 1", "0"),
        (PLAN, '"type" : "parse",', "", "`nodes[1]` has no `type`", "{"),
        (REST_JOB, '"num":0,"id":"1e', '"num":0,"id":"ff', "is missing from the dump", '"ff'),
        (
            REST_JOB,
            '"vertices":[{"id":"1e',
            '"vertices":[{"id":"ff',
            "missing from the plan",
            '"ff',
        ),
        (REST_JOB, "pipelined_bounded", "by_post", "exchange` must be one of", '"by_post"'),
        (REST_JOB, '"operator":""', '"operator":"GroupReduce"', "DataSet", "{"),
        (
            ARCHIVE,
            r"\"maxParallelism\":128",
            r"\"maxParallelism\":[7]",
            "`vertices[0].maxParallelism` must be a whole number, but it is an array",
            "[",
        ),
    ],
    ids=range(13),
)
def test_a_damaged_dump_is_refused_at_the_damage(text, old, new, cause, culprit):
    assert old in text
    damaged = text.replace(old, new) if text is ARCHIVE else text.replace(old, new, 1)
    error = refusal(damaged)
    assert cause in error.cause
    assert pointed_at(damaged, error).startswith(culprit)


@pytest.mark.parametrize(
    ("dump", "cause"),
    [
        (
            {"nodes": [{"id": 3, "type": "source", "pact": "Data Source", "costs": []}]},
            "plan of a DataSet job",
        ),
        (
            {"errors": [f"org.apache.flink.NotFoundException: Job {JOB_ID} not found\n\tat org"]},
            f"an error from Flink's REST API (Job {JOB_ID} not found)",
        ),
        ({"errors": ["Not found: /job"]}, "REST API (Not found)"),
        (FOLDER / "rest-config-2.3.json", "a job's configuration"),
        ({"jobs": [{"id": JOB_ID, "status": "RUNNING"}]}, "a list of jobs"),
        ({"jid": JOB_ID, "vertices": [], "plan": {"nodes": []}}, "holds no operators"),
        ({"jid": JOB_ID, "vertices": []}, "has no `plan`"),
        ({"archive": [{"path": "/jobs/overview", "json": "{}"}]}, "no entry `/jobs/:id`"),
        ({"nodes": "none"}, "`nodes` must be an array"),
        (PLAN[20:], "whose beginning is missing"),
        ("== Optimized Execution Plan ==\nCalc(select=[a])", "no `Physical Execution Plan`"),
        ("== Physical Execution Plan ==\nStage 1 : Data Source", "old planner"),
        ("<!doctype html>\n<title>Apache Flink Web Dashboard</title>", "an HTML page"),
        ("\n", "empty"),
        ('{"nodes":' + "[" * 100_000, "nested too deeply"),
        ('{"nodes":' + "9" * 5000 + "}", "number that is too long"),
        (PLAN.replace("parse", "größe").encode("latin-1"), "`nodes[1].type` is not valid UTF-8"),
    ],
    ids=range(17),
)
def test_what_holds_no_graph_is_refused_for_its_true_reason(dump, cause):
    assert cause in refusal(dump).cause


def test_the_stack_trace_of_an_error_body_is_not_quoted():
    trace = "org.apache.flink.table.api.ValidationException: Table options are 'pin'='hunter2'"
    assert refusal({"errors": ["Internal server error.", trace]}).cause == (
        "This is an error from Flink's REST API (Internal server error), not a job."
    )


@pytest.mark.parametrize("text", [PLAN, REST_JOB], ids=["plan", "rest"])
def test_too_many_operators_are_refused(text, monkeypatch):
    monkeypatch.setattr(limits, "OPERATORS", 4)
    assert "limit of 4 operators" in refusal(json.loads(text)).cause
