"""Vertices, parallelism and exchanges against what real Flink built from the same scripts."""

import json
from pathlib import Path

import pytest

from conformance.comparison import analyse
from conformance.sql import AGREES, verdict
from flinklint.report.graph.json_form import describe_graph

FIXTURES = Path(__file__).parents[2] / "fixtures"
RECORDS = sorted(FIXTURES.glob("table*/*.flink-*.json"))


def limits_and_groups(job):
    return sorted(str((v["max_parallelism"], v["slot_sharing_group"])) for v in job["vertices"])


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_shape_is_flinks(path):
    record = json.loads(path.read_bytes())
    script = path.with_name(path.name.split(".flink-")[0] + ".py")
    ours = analyse(script, record["flink_version"])

    assert verdict(record, ours) == AGREES
    assert [limits_and_groups(describe_graph(job.graph)) for job in ours.jobs] == [
        limits_and_groups(job) for job in record.get("jobs", ())
    ]


def test_a_batch_plan_chosen_by_cost_says_so():
    (job,) = analyse(FIXTURES / "table-batch" / "batch_join_sorted.py", "1.20").jobs
    assert "estimated cost" in job.gaps[0].cause


@pytest.mark.parametrize("script", sorted((FIXTURES / "table").glob("*.py")), ids=lambda p: p.stem)
def test_a_streaming_plan_has_no_gaps_and_claims_no_ids(script):
    for job in analyse(script, "2.3").jobs:
        assert not job.gaps
        assert all(vertex.id is None for vertex in job.graph.vertices)
