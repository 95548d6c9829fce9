"""Scripts in the styles of real jobs give the JobGraph that real Flink built from them."""

import json
from pathlib import Path

import pytest

from conformance.comparison import analyse, disagreement
from conformance.corpus import Outcome, judge

FOLDER = Path(__file__).parents[2] / "fixtures" / "python"
RECORDS = sorted(FOLDER.glob("*/job.flink-*.json"))


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.parent.name)
def test_the_graph_is_flinks(path):
    record = json.loads(path.read_text())
    found = analyse(path.with_name("job.py"), record["flink_version"])
    assert disagreement(record, found) is None
    assert [(job.gaps, job.conditions) for job in found.jobs] == [((), ())]


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("env.from_collection([1]).print(); env.execute()", Outcome.COMPLETE),
        ("env.execute()", Outcome.REJECTED),
        (
            "import lib; lib.enrich(env.from_collection([1])).print(); env.execute()",
            Outcome.INCOMPLETE,
        ),
        ("", Outcome.SILENT),
    ],
)
def test_the_corpus_measure_tells_outcomes_apart(tmp_path, body, outcome):
    (tmp_path / "job.py").write_text(
        "from pyflink.datastream import StreamExecutionEnvironment\n"
        f"env = StreamExecutionEnvironment.get_execution_environment()\n{body}\n"
    )
    assert judge(tmp_path / "job.py").outcome is outcome
