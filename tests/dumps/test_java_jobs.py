"""Dumps of Java jobs against their JobGraphs, recorded by `python -m conformance.java_jobs`."""

import json

import pytest

from flinklint.generator.breaks import Cause
from flinklint.report.graph.json_form import describe_job
from tests.support.dumps import (
    inputs,
    java_records,
    job_details,
    job_in,
    operator_names,
    outline,
    vertices_in,
)

RECORDS = {version: java_records(version) for version in ("1.7", "1.11", "1.20")}


def jobs(wanted=lambda version, record: True):
    cases = [
        pytest.param(version, record, id=f"{version}-{name}")
        for version, records in RECORDS.items()
        for name, record in records.items()
        if wanted(version, record)
    ]
    assert cases
    return pytest.mark.parametrize(("version", "record"), cases)


def essentials(vertices):
    fields = ("id", "name", "parallelism", "max_parallelism", "slot_sharing_group_index")
    return [
        (*(vertex[field] for field in fields), operator_names(vertex), inputs(vertex))
        for vertex in vertices
    ]


@jobs()
def test_job_details_give_the_recorded_graph(version, record):
    vertices = vertices_in(job_details(record), version)
    assert essentials(vertices) == essentials(record["job_graph"]["vertices"])


@jobs()
def test_a_rest_plan_gives_the_recorded_vertices_and_edges(version, record):
    def by_id(vertices):
        return {v["id"]: (v["parallelism"], len(v["operators"]), inputs(v)) for v in vertices}

    vertices = vertices_in({"plan": record["rest_plan"]}, version)
    assert by_id(vertices) == by_id(record["job_graph"]["vertices"])


@jobs(lambda version, record: record["plain"] and version != "1.7")
def test_an_execution_plan_gives_the_graph_of_a_job_without_settings(version, record):
    vertices = vertices_in(record["plan"], version)
    assert outline(vertices) == outline(record["job_graph"]["vertices"])


def test_chained_sources_are_recovered_whatever_version_is_asked_for():
    record = RECORDS["1.20"]["sql-chained-sources"]
    for version in ("1.11", "2.3"):
        graph = job_in({"plan": record["rest_plan"]}, version).graph
        chained = [
            config.node.name for config in graph.operators.values() if not config.chain_index
        ]
        assert len(chained) == 1
        assert chained[0].startswith("Source: a[")


def test_chaining_that_is_off_explains_every_forward_edge():
    dump = job_details(RECORDS["1.20"]["chaining-off"])
    graph = job_in(dump, options={"pipeline.operator-chaining": "false"}).graph
    assert [edge.breaks[0].cause for edge in graph.edges] == [Cause.CHAINING_DISABLED] * 2


def test_blocking_explains_only_the_edge_after_a_writer():
    graph = job_in(job_details(RECORDS["1.20"]["batch-blocking"])).graph
    forward = [edge for edge in graph.edges if edge.partitioner.is_forward]
    assert {edge.target.name: edge.breaks[0].cause for edge in forward} == {
        "Sink: Committer": Cause.BATCH_EXCHANGE,
        "Map": Cause.UNEXPLAINED,
    }


@pytest.mark.parametrize("form", ["plan", "rest_plan"])
def test_the_options_of_a_hint_are_hidden(form):
    dump = RECORDS["1.20"]["sql-hints"][form]
    assert "hunter2" in json.dumps(dump)
    described = json.dumps(vertices_in(dump))
    assert "TableSourceScan" in described
    assert "hunter2" not in described


def test_a_batch_job_that_flink_is_still_building_is_not_shown_as_complete():
    record = RECORDS["1.20"]["sql-batch"]
    assert job_in(record["rest_plan"]).gaps == ()
    (gap,) = job_in(job_details(record) | {"pending-operators": 5}).gaps
    assert "for 5 of this job's operators" in gap.cause
    sources = [node for node in record["rest_plan"]["nodes"] if "inputs" not in node]
    (gap,) = job_in(record["rest_plan"] | {"nodes": sources}).gaps
    assert "more vertices" in gap.cause


@jobs(lambda version, record: version == "1.11")
def test_the_generator_of_1_11_builds_what_that_release_builds(version, record):
    def operators(vertices):
        return [sorted((op["id"], op["chain_index"]) for op in v["operators"]) for v in vertices]

    job, recorded = describe_job(job_in(record["stream_graph"], version)), record["job_graph"]
    assert essentials(job["vertices"]) == essentials(recorded["vertices"])
    assert operators(job["vertices"]) == operators(recorded["vertices"])
    assert job["schedule_mode"] == recorded["schedule_mode"]


def test_1_11_chains_no_source_in_front_of_a_head():
    plan = RECORDS["1.20"]["sql-chained-sources"]["plan"]
    assert len(vertices_in(plan, "1.11")) == len(vertices_in(plan, "1.20")) + 1
