"""Dumps made from what the recorder once reported under real Flink."""

import json
from pathlib import Path

import jsonschema

from conformance.record import read_facts
from flinklint.capture.dump import build_dump
from flinklint.capture.job_options import Cluster
from flinklint.capture.script import STAND_IN
from flinklint.frontend import dumps
from tests.support.cli import report

SAMPLES = Path(__file__).parents[2] / "fixtures" / "capture"
SCHEMA = json.loads(Path(dumps.__file__).with_name("stream_graph.schema.json").read_bytes())


def facts(name):
    (path,) = SAMPLES.glob(f"{name}.facts-*.json")
    return read_facts(path)


def dump(name, folder=SAMPLES):
    return build_dump(facts(name), Cluster({}, STAND_IN), folder)


def validate(data):
    jsonschema.Draft202012Validator(SCHEMA).validate(data)


def findings(folder, *arguments):
    """Each as (path, line, column, level, rule)."""
    fields = ("path", "line", "column", "level", "rule")
    return sorted(
        tuple(f[field] for field in fields) for f in report(folder, *arguments)["findings"]
    )
