"""COMPILE PLAN files against the JobGraphs that real Flink built for the same statements."""

import json

import pytest

from flinklint.job import Form
from tests.support.dumps import SAMPLES, java_records, job_in, outline, refusal, vertices_in

JAVA = [record for record in java_records("1.20").values() if "compiled_plan" in record]


def join_plan():
    return json.loads((SAMPLES / "sql_join_global_total/compiled-1.20.json").read_text())


@pytest.mark.parametrize("version", ["1.20", "2.3"])
@pytest.mark.parametrize(
    ("job", "parallelism"), [("sql_join_global_total", 3), ("sql_window_statement_set", 2)]
)
def test_a_sample_gives_the_recorded_graph(job, parallelism, version):
    path = SAMPLES / job / f"compiled-{version}.json"
    (record,) = json.loads(path.with_name(f"{job}.flink-{version}.json").read_text())["jobs"]
    vertices = vertices_in(path, named=False, options={"parallelism.default": parallelism})
    assert outline(vertices) == outline(record["vertices"])
    read = job_in(path)
    assert (read.form, read.graph.name, read.gaps) == (Form.COMPILED_PLAN, record["name"], ())
    assert str(read.deployment.version) == version


@pytest.mark.parametrize("record", JAVA, ids=[record["name"] for record in JAVA])
def test_a_java_job_gives_the_recorded_graph(record):
    vertices = vertices_in(record["compiled_plan"], options={"parallelism.default": 2})
    assert outline(vertices) == outline(record["job_graph"]["vertices"])


def test_parallelism_that_no_table_sets_is_the_clusters_default():
    assert [vertex["parallelism"] for vertex in vertices_in(join_plan())] == ["P", 1, "P", "P", 1]


@pytest.mark.parametrize(
    "table", ["`c`.`d`.`or``ders`", {"identifier": "`c`.`d`.`or``ders`", "resolvedTable": {}}]
)
def test_a_table_that_is_only_named_leaves_a_gap(table):
    plan = join_plan()
    plan["nodes"][0]["scanTableSource"]["table"] = table
    assert [gap.cause for gap in job_in(plan).gaps] == [
        "The plan does not hold the options of the table `or`ders`."
    ]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda plan: plan["nodes"].pop(0), "reads from node 1, which is missing"),
        (lambda plan: plan["nodes"].pop(), "leads to node 11, which is missing"),
        (lambda plan: plan["edges"].pop(4), "Node 7 takes 2 input(s), but 1 edge(s) lead to it"),
        (lambda plan: plan["edges"][0].update(source=3), "cycle"),
        (lambda plan: plan["nodes"][1].update(type="calc"), "must be a node type"),
        (lambda plan: plan.update(flinkVersion="new"), "must be a release"),
    ],
)
def test_a_damaged_plan_is_refused(damage, cause):
    plan = join_plan()
    damage(plan)
    assert cause in refusal(plan).cause
