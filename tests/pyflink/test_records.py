"""Every script in these folders gives the JobGraph that real Flink built from it."""

import json
from pathlib import Path

import pytest

from conformance.comparison import analyse, disagreement

FIXTURES = Path(__file__).parents[2] / "fixtures"
RECORDS = [
    record
    for folder in ("topology", "datastream", "connectors")
    for record in sorted((FIXTURES / folder).rglob("*.flink-*.json"))
]


def in_order_of(ours, job):
    """The records in `topology` list vertices and operators in an order of their own."""
    places = {
        operator.id: (vertex.index, position)
        for vertex in ours.graph.vertices
        for position, operator in enumerate(vertex.operators)
    }
    for items in (job["vertices"], *(vertex["operators"] for vertex in job["vertices"])):
        items.sort(key=lambda item: places.get(item["id"], (-1, -1)))


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_graph_is_flinks(path):
    record = json.loads(path.read_text())
    script = path.with_name(path.name.partition(".")[0] + ".py")
    found = analyse(script, record["flink_version"])
    if path.parent.name == "topology":
        for ours, job in zip(found.jobs, record.get("jobs", ()), strict=False):
            in_order_of(ours, job)
    assert disagreement(record, found) is None
    for job in found.jobs:
        assert not job.gaps
        assert all(vertex.id for vertex in job.graph.vertices)
