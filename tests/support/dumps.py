"""Reading dumps in tests, and the records of real Flink that they are held to."""

import json
from pathlib import Path

import pytest

from flinklint.errors import UnreadableInput
from flinklint.files import OverlaidFiles, ProjectFiles
from flinklint.frontend.dumps.read import read_dump
from flinklint.generator.configuration import Configuration
from flinklint.generator.versions import FlinkVersion, nearest_supported
from flinklint.job import Deployment
from flinklint.provenance.origin import Authority, Origin
from flinklint.report.graph.json_form import describe_job

SAMPLES = Path(__file__).parents[2] / "fixtures" / "dumps"
PATH = SAMPLES / "dump.json"


def read(dump, version="1.20", named=True, options=None):
    """`dump` is a path, the content of a file, or data to be written as JSON."""
    if isinstance(dump, Path):
        dump = dump.read_bytes()
    elif not isinstance(dump, bytes):
        dump = (dump if isinstance(dump, str) else json.dumps(dump, indent=1)).encode()
    configuration = Configuration()
    for key, value in (options or {}).items():
        configuration.set(key, value, Origin(Authority.CLUSTER, label="-D"))
    release = nearest_supported(FlinkVersion.parse(version))
    files = OverlaidFiles(ProjectFiles(SAMPLES), {PATH: dump})
    return read_dump(PATH, files, Deployment(release, None, configuration, {}), named=named)


def job_in(dump, *arguments, **keywords):
    (job,) = read(dump, *arguments, **keywords).jobs
    return job


def vertices_in(dump, *arguments, **keywords):
    return describe_job(job_in(dump, *arguments, **keywords))["vertices"]


def refusal(dump, **keywords):
    with pytest.raises(UnreadableInput) as raised:
        read(dump, **keywords)
    return raised.value


def java_records(version):
    lines = (SAMPLES / "java" / f"flink-{version}.jsonl").read_text(encoding="utf-8").splitlines()
    return {record["name"]: record for record in map(json.loads, lines)}


def job_details(record):
    """A Java job's record in the form of `/jobs/:id`."""
    vertices = [
        {
            "id": vertex["id"],
            "name": vertex["name"],
            "parallelism": vertex["parallelism"],
            "maxParallelism": vertex["max_parallelism"] or -1,
            "slotSharingGroupId": f"{vertex['slot_sharing_group_index']:032x}",
        }
        for vertex in record["job_graph"]["vertices"]
    ]
    return {"jid": "0" * 32, "vertices": vertices, "plan": record["rest_plan"]}


def operator_names(vertex):
    return sorted(operator["name"] for operator in vertex["operators"])


def inputs(vertex):
    fields = ("source", "ship_strategy", "distribution", "result_type")
    return [tuple(edge[field] for field in fields) for edge in vertex["inputs"]]


def outline(vertices):
    """Operators, parallelism and edges, without IDs and without any order."""
    names = {vertex["id"]: operator_names(vertex) for vertex in vertices}
    return sorted(
        (
            operator_names(vertex),
            vertex["parallelism"],
            sorted((names[source], *rest) for source, *rest in inputs(vertex)),
        )
        for vertex in vertices
    )
