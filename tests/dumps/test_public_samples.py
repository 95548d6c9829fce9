"""Other people's dumps, which are no part of the project, are tested if they lie beside it."""

import pytest

from tests.support.cli import REPOSITORY
from tests.support.dumps import job_in, refusal

FOLDER = REPOSITORY.parent / "shared/public/dumps"

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason="The public dumps are not here")


@pytest.mark.parametrize(
    ("sample", "vertices"),
    [
        ("stream-plan/kafka-source-to-sink.json", 1),
        ("rest-job/sql-kafka-tree-description.json", 2),
        ("compiled-plan/sqrl-1.17-compiled_plan_udf.json", 1),
        ("compiled-plan/sqrl-1.17-kafka_plan.json", 1),
        ("compiled-plan/sqrl-2.2-predicate-pushdown.json", 7),
    ],
)
def test_a_public_dump_is_read(sample, vertices):
    assert len(job_in(FOLDER / sample, named=False).graph.vertices) == vertices


@pytest.mark.parametrize(
    ("sample", "cause", "line"),
    [
        ("explain/filesink-compaction-ids-scrubbed.out", "JSON is not valid", 17),
        ("explain/old-stage-text.txt", "old planner", 14),
    ],
)
def test_a_public_dump_is_refused_for_its_true_reason(sample, cause, line):
    error = refusal(FOLDER / sample)
    assert cause in error.cause
    assert error.place.line == line
