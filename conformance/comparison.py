"""Holding flinklint against what real Flink built, field by field."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from conformance.flinks import CLUSTER
from flinklint.capture.dump import build_dump
from flinklint.capture.facts import ScriptFacts
from flinklint.capture.job_form import describe_job_graph
from flinklint.capture.job_options import Cluster
from flinklint.files import OverlaidFiles, ProjectFiles
from flinklint.frontend.dumps.read import read_dump
from flinklint.frontend.script import read_script
from flinklint.generator.configuration import Configuration
from flinklint.generator.versions import FlinkVersion
from flinklint.job import Deployment, JobFile
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.report.graph.json_form import describe_graph

# What flinklint prints in place of an ID that it does not claim.
_UNCLAIMED = re.compile(r"(vertex|operator)-\d+")


class Disagreement(NamedTuple):
    """`kind` is the same for disagreements that are likely to have one cause."""

    kind: str
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


def deployment(version: str, configuration: Mapping[str, str] = CLUSTER) -> Deployment:
    release, origin = FlinkVersion.parse(version), Origin(Authority.CLUSTER)
    settings = Configuration()
    for key, value in configuration.items():
        settings.set(key, value, origin)
    return Deployment(release, Setting(release, origin), settings, {})


def analyse(script: Path, version: str) -> JobFile:
    script = script.resolve()
    return read_script(script, ProjectFiles(script.parent), deployment(version))


def disagreement(record: Mapping[str, object], ours: JobFile) -> Disagreement | None:
    """The first way in which flinklint's result departs from a record of real Flink."""
    if ours.failures:
        return Disagreement("not analysed", ours.failures[0].cause)
    if "error" in record:
        kind = re.sub(r"\d+|'.*?'|\".*?\"", "_", str(record["error"]))[:100]
        return None if ours.rejections else Disagreement(f"only Flink rejects ({kind})", "")
    if ours.rejections:
        reason = ours.rejections[0].error.reason
        return Disagreement(f"only flinklint rejects ({re.sub(r'`.*?`|[0-9]+', '_', reason)})", "")
    return next(
        _differences(record["jobs"], [describe_graph(job.graph) for job in ours.jobs]), None
    )


def read_captured(facts: ScriptFacts, folder: Path, stand_in: int | None = None) -> JobFile:
    """What flinklint makes of the dump that `flinklint capture` writes from these facts."""
    path, dump = folder / "captured.json", build_dump(facts, Cluster(CLUSTER, stand_in), folder)
    files = OverlaidFiles(ProjectFiles(folder), {path: json.dumps(dump).encode()})
    job_file = read_dump(path, files, deployment(facts["flink_version"], {}), named=True)
    assert job_file is not None
    return job_file


def generator_disagreement(facts: ScriptFacts, folder: Path) -> Disagreement | None:
    """The same for flinklint's generator alone, given Flink's own StreamGraphs."""
    submissions = facts["submissions"]
    if not submissions:
        return None
    rejections = [submission["rejection"] for submission in submissions if submission["rejection"]]
    jobs = [
        describe_job_graph(submission["job_graph"], submission)
        for submission in submissions
        if submission["job_graph"]
    ]
    record = {"error": rejections[0]} if rejections else {"jobs": jobs}
    return disagreement(record, read_captured(facts, folder))


def _differences(flinks: object, ours: object, path: str = "jobs") -> Iterator[Disagreement]:
    """flinklint prints more fields than Flink has, but no more kinds of managed memory."""
    if isinstance(flinks, dict) and isinstance(ours, dict):
        if path.endswith("managed_memory") and flinks.keys() != ours.keys():
            yield _differs(path, flinks, ours)
        # A wrong name or parallelism tells more than the wrong IDs that follow from it.
        for key in sorted(flinks, key=lambda key: key not in ("name", "parallelism")):
            yield from _differences(flinks[key], ours.get(key, "<absent>"), f"{path}.{key}")
    elif isinstance(flinks, list) and isinstance(ours, list) and len(flinks) == len(ours):
        for index, pair in enumerate(zip(flinks, ours, strict=True)):
            yield from _differences(*pair, f"{path}[{index}]")
    elif not _agree(flinks, ours):
        yield _differs(path, flinks, ours)


def _agree(flinks: object, ours: object) -> bool:
    if isinstance(flinks, float) and isinstance(ours, float):
        return math.isclose(flinks, ours, abs_tol=1e-6)
    if isinstance(flinks, str) and isinstance(ours, str) and flinks != ours:
        return ours == "?" or bool(_UNCLAIMED.fullmatch(ours))
    return flinks == ours


def _differs(path: str, flinks: object, ours: object) -> Disagreement:
    def brief(value: object) -> object:
        if isinstance(value, list):
            return [item.get("name", item) if isinstance(item, dict) else item for item in value]
        return value

    detail = f"at {path} Flink has {brief(flinks)!r}, flinklint {brief(ours)!r}"
    return Disagreement(re.sub(r"\[\d+\]", "", path), detail)
