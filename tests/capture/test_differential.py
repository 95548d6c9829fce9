"""The differential test's own parts, and the disagreements that it has found."""

import ast
import copy
import json
from pathlib import Path

import pytest

from conformance.comparison import analyse, disagreement
from conformance.random_jobs.jobs import random_job
from conformance.random_jobs.vocabulary import script_with
from conformance.shrinking import shrink
from flinklint.generator.versions import NEWEST

FOUND = Path(__file__).parents[2] / "fixtures" / "differential"
RECORDS = sorted(FOUND.glob("*.flink-*.json"))


def ours(record_path):
    name, _, version = record_path.stem.partition(".flink-")
    return analyse(FOUND / f"{name}.py", version)


@pytest.mark.parametrize("path", RECORDS, ids=lambda path: path.stem)
def test_a_past_disagreement_stays_settled(path):
    assert disagreement(json.loads(path.read_bytes()), ours(path)) is None


def leaves(data, route=()):
    if isinstance(data, dict | list) and data:
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from leaves(data[key], (*route, key))
    else:
        yield route


def test_a_change_to_any_recorded_field_is_a_disagreement():
    path = FOUND / "compactor_copies_parallelism.flink-2.3.json"
    record, job_file = json.loads(path.read_bytes()), ours(path)
    routes = list(leaves(record["jobs"]))
    assert len(routes) > 100
    for *route, last in routes:
        changed = copy.deepcopy(record)
        holder = changed["jobs"]
        for key in route:
            holder = holder[key]
        holder[last] = "other"
        assert disagreement(changed, job_file), (*route, last)


def test_a_rejection_by_one_side_alone_is_a_disagreement():
    accepted = FOUND / "locations_of_files.flink-2.3.json"
    rejected = FOUND / "unaligned_and_concurrent.flink-2.3.json"
    assert "only Flink" in disagreement(json.loads(rejected.read_bytes()), ours(accepted)).kind
    assert "only flinklint" in disagreement(json.loads(accepted.read_bytes()), ours(rejected)).kind


def test_a_seed_fixes_the_jobs():
    jobs = [tuple(random_job(NEWEST, 7, number)) for number in range(30)]
    assert jobs == [tuple(random_job(NEWEST, 7, number)) for number in range(30)]
    assert len(set(jobs)) == 30
    assert all(ast.parse(script_with(job)).body for job in jobs)


def test_shrinking_keeps_only_what_the_disagreement_needs():
    job = (
        "env = create()",
        "s1 = env.source()",
        "s2 = s1.map()",
        "s2.name()",
        "s3 = s2.cache()",
        "out4 = s3.print()",
        "env.execute()",
    )
    jobs = {"cache": job}
    shrink(jobs, lambda trials: ["cache" if "cache" in str(trial) else None for trial in trials])
    assert jobs["cache"] == ("env = create()", "s1 = env.source()", "s3 = s1.cache()")
