"""No step recurses over the graph."""

import sys

import pytest

from flinklint.files import ProjectFiles
from flinklint.report.graph.render import render_graph
from tests.support.scripts import read_body

STEPS = sys.getrecursionlimit() + 200


@pytest.mark.parametrize(
    ("step", "vertices"),
    [
        ("stream = stream.map(abs)", 1),
        ("stream = stream.assign_timestamps_and_watermarks(WatermarkStrategy.no_watermarks())", 1),
        ("stream = stream.rebalance().map(abs)", STEPS + 1),
        ("stream = stream.union(numbers())", STEPS + 2),
    ],
)
def test_deep_jobs(tmp_path, step, vertices):
    body = f"stream = numbers()\nfor _ in range({STEPS}):\n    {step}\nstream.print()"
    job_file = read_body(body, tmp_path)
    assert len(job_file.jobs[0].graph.vertices) == vertices
    for form in ("text", "json"):
        assert "Print to Std. Out" in render_graph(
            form, [job_file], [], ProjectFiles(tmp_path), False
        )
