"""A dump reads the same however it was saved, and unrelated files are passed over."""

import json
import re

import pytest

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.frontend.dumps.read import read_dump
from tests.support.dumps import SAMPLES, job_in, outline, read, refusal, vertices_in
from tests.support.scripts import deployment

PLAN = (SAMPLES / "orders_side_output_union/plan-1.20.json").read_text()
LOG_LINE = '2026-01-04 09:00:00,123 INFO  Job [] - loaded {"topics": [orders]} and {"a": 1} {x}\n'

WAYS_TO_SAVE = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-be"),
    "one line": lambda text: json.dumps(json.loads(text)),
    "jq --sort-keys": lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True),
    "prompt": lambda text: f"ada@host:~$ curl -s $FLINK/jobs/${{ID}}\n{text}ada@host:~$ ",
    "http headers": lambda text: f"HTTP/1.1 200 OK\r\ncontent-length: 1\r\n\r\n{text}",
    "log": lambda text: f"{LOG_LINE * 3}INFO plan: {text}\n{LOG_LINE}",
    "log in another encoding": lambda text: "启动作业\n".encode("gbk") + text.encode(),
    "web page": lambda text: text.replace("  ", "\xa0\xa0") if "\n " in text else text,
    "numbers with a point": lambda text: re.sub(r'(parallelism" ?: ?\d+)', r"\1.0", text),
    "markdown": lambda text: f"The plan:\n\n```json\n{text}\n```\n",
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("form", ["plan", "rest-job", "archive"])
def test_every_way_to_save_a_dump_gives_the_same_graph(form, way):
    text = (SAMPLES / f"orders_side_output_union/{form}-1.20.json").read_text()
    saved = WAYS_TO_SAVE[way](text)
    assert outline(vertices_in(saved, named=False)) == outline(vertices_in(text))


@pytest.mark.parametrize("prefix", ["jobmanager-1  | ", "2026-01-04T09:00:00.1234567Z ", "> "])
def test_a_log_may_put_a_prefix_before_every_line(prefix):
    log = "".join(prefix + line for line in f"starting\n{PLAN}\ndone {{\n".splitlines(True))
    assert outline(vertices_in(log, named=False)) == outline(vertices_in(PLAN))
    assert job_in(log).graph.stream_graph.nodes[0].origin.place[1:3] == (5, 14 + len(prefix))


def test_columns_count_characters_and_lines_end_in_any_way():
    plan = '{"nodes": [\r\n{"pact": "größe 😀", "type": "Source: a", "id": 1, "parallelism": 1}]}'
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (node,) = job_in(plan.encode(encoding)).graph.stream_graph.nodes
        assert node.origin.place[1:] == (2, 29, 2, 40)


def test_each_plan_of_a_log_is_a_job():
    jobs = read(f"first\n{PLAN}\nsecond\n{PLAN}").jobs
    assert [job.position for job in jobs] == [0, 1]
    assert [job.origin.place.line for job in jobs] == [2, 4 + PLAN.count("\n")]


@pytest.mark.parametrize(
    "content",
    [
        '{"name": "ui", "version": "1.0.0"}',
        '{"nodes": [{"id": 1, "type": "KSampler", "inputs": []}], "links": []}',
        '{"nodes": [{"id": "a"}], "links": [',
        '{"errors": ["name is required"]}',
        '{"jid": "ada@example.org", "vertices": []}',
        '{"kind": "FlinkDeployment", "spec": {"flinkVersion": "v1_20"}}',
        '{"pact": {"consumer": "orders"}}',
        "[1, 2, 3]",
        "",
        bytes(range(256)),
        SAMPLES / "fraud_slot_groups/rest-config-1.20.json",
        SAMPLES / "fraud_slot_groups/fraud_slot_groups.flink-1.20.json",
    ],
    ids=range(12),
)
def test_an_unrelated_file_is_passed_over_in_a_folder(content):
    assert read(content, named=False) is None


@pytest.mark.parametrize("content", [PLAN[:300], '{"errors":["Job %s not found"]}' % ("a" * 32)])
def test_a_failed_attempt_at_a_dump_is_reported_even_in_a_folder(content):
    assert refusal(content, named=False).cause == refusal(content).cause


def test_a_file_over_the_limit_is_reported_only_if_it_is_a_dump(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DUMP_BYTES", 100)
    (tmp_path / "plan.txt").write_text(PLAN)
    (tmp_path / "other.log").write_text(LOG_LINE * 9)
    files = ProjectFiles(tmp_path)
    assert read_dump(tmp_path / "other.log", files, deployment()) is None
    with pytest.raises(UnreadableInput, match="larger than the limit"):
        read_dump(tmp_path / "plan.txt", files, deployment())


def test_an_error_body_beside_a_job_is_not_lost():
    job_file = read(f'{PLAN}\n{{"errors":["Not found: /jobs/7"]}}')
    assert len(job_file.jobs) == 1
    assert ["an error from Flink" in failure.cause for failure in job_file.failures] == [True]


def test_a_plan_is_found_among_thousands_of_broken_payloads():
    log = f"{LOG_LINE * 3000}{PLAN}\n{LOG_LINE * 3000}"
    assert outline(vertices_in(log, named=False)) == outline(vertices_in(PLAN))


@pytest.mark.parametrize(
    "saved",
    [f">>> env.get_execution_plan()\n{PLAN!r}\n", json.dumps({"message": f"Plan: {PLAN}"})],
    ids=["python prompt", "json log"],
)
def test_a_plan_inside_a_string_is_read(saved):
    assert outline(vertices_in(saved, named=True)) == outline(vertices_in(PLAN))
