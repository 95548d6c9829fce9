"""Each form of dump against the JobGraph that real Flink built for the same job."""

import json

import pytest

from flinklint.generator.breaks import Cause
from flinklint.job import Form
from tests.support.dumps import SAMPLES, inputs, job_in, operator_names, outline, vertices_in


def samples(*patterns):
    paths = sorted(path for pattern in patterns for path in SAMPLES.glob(pattern))
    assert paths
    return pytest.mark.parametrize(
        "path", paths, ids=[f"{path.parent.name}/{path.name}" for path in paths]
    )


def version_of(path):
    return path.stem.rpartition("-")[2]


def record_beside(path):
    record = path.with_name(f"{path.parent.name}.flink-{version_of(path)}.json")
    return json.loads(record.read_text())["jobs"][0]


def by_id(vertices):
    return {
        vertex["id"]: (
            vertex["name"],
            vertex["parallelism"],
            operator_names(vertex),
            inputs(vertex),
        )
        for vertex in vertices
    }


def grouping(vertices):
    names = [vertex["slot_sharing_group"] for vertex in vertices]
    return [names.index(name) for name in names]


def causes(job):
    return {
        edge.target.head.node.name: [reason.cause for reason in edge.breaks]
        for edge in job.graph.edges
    }


@samples("*/rest-plan-*.json", "*/rest-job-*.json", "*/archive-*.json")
def test_flinks_own_job_graph_is_reproduced(path):
    record = record_beside(path)
    job = job_in(path, version_of(path))
    assert (job.form, job.graph.name) == (Form.JOB_GRAPH, record["name"])
    assert by_id(vertices_in(path, version_of(path))) == by_id(record["vertices"])


@samples("*/rest-job-*.json", "*/archive-*.json")
def test_job_details_add_order_slot_groups_and_max_parallelism(path):
    recorded = record_beside(path)["vertices"]
    vertices = vertices_in(path)
    assert [vertex["id"] for vertex in vertices] == [vertex["id"] for vertex in recorded]
    assert grouping(vertices) == grouping(recorded)
    assert [vertex["max_parallelism"] for vertex in vertices] == [
        vertex["max_parallelism"] or 128 for vertex in recorded
    ]


# The other jobs use a slot sharing group, `disable_chaining` and a legacy source.
@samples(
    *(
        f"{job}/{form}-*"
        for job in ("orders_side_output_union", "sql_join_global_total")
        for form in ("plan", "info", "explain")
    )
)
def test_an_execution_plan_gives_the_graph_of_a_job_without_settings(path):
    assert outline(vertices_in(path, version_of(path))) == outline(record_beside(path)["vertices"])


@samples("*/plan-*.json", "*/info-*.txt", "*/explain-*.txt")
def test_an_execution_plan_says_what_it_assumes_and_claims_no_ids(path):
    job = job_in(path)
    assert "uids, slot sharing groups and chaining calls" in job.remarks[0]
    assert {operator.id for operator in job.graph.operators.values()} == {None}


def test_a_plan_says_when_the_kind_of_a_source_decides_a_chain():
    assert "legacy" in job_in(SAMPLES / "sql_window_statement_set/plan-1.20.json").remarks[1]
    assert len(job_in(SAMPLES / "sql_join_global_total/plan-1.20.json").remarks) == 1


def test_only_heads_have_ids_in_a_recorded_graph():
    graph = job_in(SAMPLES / "orders_side_output_union/rest-job-2.3.json").graph
    assert [operator.id for operator in graph.vertices[0].operators] == [
        "cbc357ccb763df2852fee8c4fc7d55f2",
        None,
        None,
    ]


@pytest.mark.parametrize(
    ("sample", "operator", "expected"),
    [
        ("fraud_slot_groups/rest-job", "score, _stream_key_by_map_operator", "SLOT_SHARING_GROUP"),
        ("fraud_slot_groups/rest-plan", "score, _stream_key_by_map_operator", "UNEXPLAINED"),
        ("logs_disable_chaining/archive", "geo lookup", "UNEXPLAINED"),
        ("sql_window_statement_set/rest-plan", "slow_pages[10]: Writer", "LEGACY_SOURCE"),
    ],
)
def test_a_forward_boundary_is_explained_as_far_as_the_data_allows(sample, operator, expected):
    assert causes(job_in(SAMPLES / f"{sample}-1.20.json"))[operator] == [Cause[expected]]


def test_an_edge_leaves_from_the_operator_that_the_planner_made_for_it():
    graph = job_in(SAMPLES / "sql_window_statement_set/rest-job-2.3.json").graph
    assert [edge.stream_edge.source.name for edge in graph.edges] == [
        "LocalWindowAggregate[4]",
        "Calc[9]",
    ]


def test_options_shape_a_plan_but_not_a_graph_that_is_already_built():
    options = {"pipeline.operator-chaining.enabled": "false"}
    folder = SAMPLES / "orders_side_output_union"
    assert len(vertices_in(folder / "plan-1.20.json", options=options)) == 6
    assert len(vertices_in(folder / "rest-job-1.20.json", options=options)) == 4


def test_an_archive_tells_whether_the_job_takes_checkpoints():
    archive = (SAMPLES / "fraud_slot_groups/archive-2.3.json").read_text()
    assert job_in(archive).graph.checkpointing.enabled is False
    every_minute = archive.replace("9223372036854775807", "60000")
    assert job_in(every_minute).graph.checkpointing.interval == 60000


@samples("fraud_slot_groups/*-1.20.txt", "fraud_slot_groups/[ap]*-2.3.json", "fraud*/rest-job-2*")
def test_an_operator_is_placed_on_its_name(path):
    lines = path.read_text().splitlines()
    for node in job_in(path).graph.stream_graph.nodes:
        _, line, column, _, end_column = node.origin.place
        text = lines[line - 1][column - 1 : end_column - 1].replace('\\"', '"')
        assert node.name in text
        assert text.startswith('"') and text.endswith('"') and text.count('"') == 2
