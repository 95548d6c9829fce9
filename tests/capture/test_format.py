"""StreamGraph dumps that a person or a Java build writes."""

import json

import pytest

from flinklint.frontend.dumps.stream_graph_format import FIELDS
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.partitioners import ExchangeMode, GlobalExchangeMode, Partitioner
from flinklint.job import Event
from flinklint.provenance.origin import Authority
from tests.support.captures import SAMPLES, SCHEMA, validate
from tests.support.cli import run, write
from tests.support.dumps import job_in, read, refusal, vertices_in

DEFINITIONS = SCHEMA["$defs"]


def line(*settings, **job):
    """A line of operators with these settings."""
    nodes = [
        {"id": n, "name": f"op{n}", "inputs": [n - 1] if n else []} | own
        for n, own in enumerate(settings)
    ]
    return job | {"nodes": nodes}


def chains(dump, **keywords):
    validate(dump)
    return [vertex["name"] for vertex in vertices_in(dump, **keywords)]


def test_id_name_and_inputs_are_enough():
    (vertex,) = vertices_in(line({}, {}))
    assert (vertex["name"], vertex["parallelism"]) == ("op0 -> op1", "P")
    assert vertex["id"] == "cbc357ccb763df2852fee8c4fc7d55f2"  # Flink's, for a chained first source


def test_the_example_meets_the_schema():
    validate(json.loads((SAMPLES / "by_hand.json").read_bytes()))


@pytest.mark.parametrize(
    "setting",
    [
        {"parallelism": 2},
        {"slot_sharing_group": "other"},
        {"chaining": "HEAD"},
        {"inputs": [{"id": 0, "partitioner": "HASH"}]},
        {"inputs": [{"id": 0, "exchange_mode": "BATCH"}]},
    ],
)
def test_a_setting_cuts_the_chain(setting):
    assert chains(line({}, setting)) == ["op0", "op1"]


def test_a_slot_group_is_inherited():
    assert chains(line({"slot_sharing_group": "a"}, {})) == ["op0 -> op1"]


def test_the_dumps_options_rank_above_the_clusters():
    off, on = ({"pipeline.operator-chaining.enabled": value} for value in (False, True))
    assert chains(line({}, {}), options=off) == ["op0", "op1"]
    assert chains(line({}, {}, configuration=on), options=off) == ["op0 -> op1"]


def test_outputs_give_the_order_of_branches():
    fork = line({"outputs": [2, 1]}, {}, {"inputs": [0]})
    assert chains(fork) == ["op0 -> (op2, op1)"]


def test_the_dump_names_its_release():
    assert str(job_in(line({}, flink_version="1.18.1")).deployment.version) == "1.18"


def test_each_of_several_jobs_is_read_or_rejected():
    twice = line({"uid": "same"}, {"uid": "same"})
    job_file = read({"jobs": [line({}), twice, line({}, {})]})
    assert [job.position for job in job_file.jobs] == [0, 1]
    assert len(job_file.rejections) == 1


def test_forward_across_two_widths_is_rejected():
    edge = {"parallelism": 3, "inputs": [{"id": 0, "partitioner": "FORWARD"}]}
    (rejection,) = read(line({"parallelism": 2}, edge)).rejections
    assert "from 2 to 3" in rejection.error.reason


@pytest.mark.parametrize(
    ("dump", "message"),
    [
        (line({}, {"paralelism": 2}), "`nodes[1].paralelism` is not a field"),
        (line({}, {"inputs": [7]}), "node 7, which is missing"),
        (line({"inputs": [1]}, {}), "cycle"),
        (line({}, {"parallelism": "2"}), "`nodes[1].parallelism` must be a whole number"),
        (line({}, {"uid_hash": "abc"}), "32 hexadecimal digits"),
        (line({"outputs": [1, 1]}, {}), "must list exactly the nodes that read this one"),
        (line({}, {"call": 0}), "not the position of an earlier entry of `calls`"),
        (line({}, {"steps": [4]}), "not the `id` of an entry of `steps`"),
        (line({}, format_version=2), "which a later flinklint wrote"),
        ({"format": "flinklint-stream-graph", "jobs": []}, "holds no job"),
    ],
)
def test_a_fault_is_named(dump, message):
    assert message in refusal(dump).cause


def test_a_misspelt_field_gets_a_suggestion():
    assert refusal(line({}, {"paralelism": 2})).remedy == "Did you mean `parallelism`?"


def test_another_programs_graph_is_passed_over():
    other = {"nodes": [{"id": 1, "name": "conv", "inputs": [], "op": "null"}]}
    assert read(other, named=False) is None


def test_a_dump_cannot_have_anything_but_python_read():
    call = {"name": "{", "file": "../capture/by_hand.json", "line": 1, "column": 1}
    job = job_in(line({"call": 0}, calls=[call]))
    assert job.graph.stream_graph.nodes[0].origin.place.path.name == "dump.json"


@pytest.mark.parametrize("kind", FIELDS)
def test_the_schema_has_the_fields_that_are_read(kind):
    described = {*(SCHEMA if kind == "dump" else DEFINITIONS[kind])["properties"]}
    if kind in ("node", "step"):
        described |= {*DEFINITIONS["settings"]["properties"]}
    assert described | ({"jobs"} if kind == "dump" else set()) == FIELDS[kind]


@pytest.mark.parametrize(
    ("route", "names"),
    [
        ("settings properties traits items", Trait),
        ("settings properties chaining", ChainingStrategy),
        ("partitioner", Partitioner),
        ("input properties exchange_mode", ExchangeMode),
        ("job properties exchange_mode", GlobalExchangeMode),
        ("job properties observations items properties event", Event),
        ("set_by additionalProperties properties authority", Authority),
    ],
)
def test_the_schema_has_the_names_that_are_read(route, names):
    """These names are stored in dumps, so none may be taken away."""
    definition = DEFINITIONS
    for key in route.split():
        definition = definition[key]
    assert set(definition["enum"]) == {member.name for member in names}


def test_a_script_that_cannot_be_decoded_counts_as_moved(tmp_path):
    dump = line({"call": 0}, {}, calls=[{"name": "map", "file": "job.py", "line": 2, "column": 3}])
    write(tmp_path, {"job.py": "# coding: hex\ns.map(f)\n", "dump.json": json.dumps(dump)})
    result = run(tmp_path, "check", "dump.json")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "is not where it was" in result.stdout
