"""The same rules on dumps, silent where a form lacks the facts."""

import json

import flinklint


def check_plan(folder, *operators):
    """Each operator is its name, its parallelism, and the ship strategy into it."""
    nodes = [
        {"id": number, "type": name, "pact": "Operator", "contents": name, "parallelism": width}
        | ({"predecessors": [{"id": number - 1, "ship_strategy": into}]} if into else {})
        for number, (name, width, into) in enumerate(operators, 1)
    ]
    path = folder / "plan.json"
    path.write_text(json.dumps({"nodes": nodes}, indent=1))
    return flinklint.check(path).findings


def kinds(findings):
    return [f"{finding.level} {finding.rule}" for finding in findings]


def test_one_narrow_operator_between_two_rebalances(tmp_path):
    (finding,) = check_plan(
        tmp_path,
        ("Source: orders", 4, None),
        ("enrich", 2, "REBALANCE"),
        ("Sink: out", 4, "REBALANCE"),
    )
    assert kinds([finding]) == ["warning parallelism-mismatch"]
    assert "enrich" in finding.operators
    assert finding.fix is None


def test_a_single_change_may_have_been_asked_for(tmp_path):
    findings = check_plan(
        tmp_path,
        ("Source: orders", 4, None),
        ("count", 2, "HASH"),
        ("Sink: out", 4, "REBALANCE"),
    )
    assert kinds(findings) == ["note parallelism-mismatch"]


def test_a_non_parallel_source_and_window_all(tmp_path):
    findings = check_plan(
        tmp_path,
        ("Source: socket", 1, None),
        ("parse", 4, "REBALANCE"),
        ("TumblingProcessingTimeWindows", 1, "HASH"),
        ("Sink: out", 4, "REBALANCE"),
    )
    assert kinds(findings) == []


def test_a_plan_shows_neither_uids_nor_max_parallelism(tmp_path):
    assert kinds(check_plan(tmp_path, ("Source: orders", 85, None), ("count", 85, "HASH"))) == []


def rest_job(folder, width, groups):
    """A source and a keyed operator, followed over a forward edge by a sink."""
    names, strategies = ("Source: orders", "count", "Sink: out"), (None, "HASH", "FORWARD")
    ids = [f"{number:032x}" for number in range(3)]
    vertices, nodes = [], []
    for number, (name, into, group) in enumerate(zip(names, strategies, groups, strict=True)):
        vertex = {"id": ids[number], "parallelism": width}
        vertices.append(vertex | {"name": name, "maxParallelism": 128, "slotSharingGroupId": group})
        edge = {
            "num": 0,
            "id": ids[number - 1],
            "ship_strategy": into,
            "exchange": "pipelined_bounded",
        }
        nodes.append(vertex | {"description": name, "inputs": [edge] if into else []})
    job = {"jid": "f" * 32, "name": "orders"}
    path = folder / "job.json"
    path.write_text(
        json.dumps(job | {"vertices": vertices, "plan": job | {"nodes": nodes}}, indent=1)
    )
    return flinklint.check(path).findings


def test_a_rest_job_shows_skew_and_a_break_of_unknown_cause(tmp_path):
    findings = rest_job(tmp_path, 85, "aaa")
    assert sorted(kinds(findings)) == ["note chain-break", "warning key-group-skew"]


def test_advice_for_a_java_job_names_javas_methods(tmp_path):
    path = tmp_path / "graph.json"
    nodes = [
        {"id": 1, "name": "Source: orders", "inputs": [], "uid": "orders"},
        {"id": 2, "name": "score", "inputs": [1], "slot_sharing_group": "heavy"},
    ]
    path.write_text(json.dumps({"nodes": nodes}))
    (finding,) = flinklint.check(path, parallelism=2).findings
    assert finding.rule == "slot-group-split"
    assert "`.startNewChain()`" in finding.remedy
