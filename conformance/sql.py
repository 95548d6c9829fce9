"""Holding the vertices of generated Table API and SQL jobs against real Flink's."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from conformance import flinks
from conformance.comparison import analyse
from conformance.record import facts_of, record_of, write_record
from conformance.sql_jobs.script import generate
from flinklint.job import JobFile
from flinklint.report.graph.json_form import describe_graph

_KAFKA = "org.apache.flink:flink-sql-connector-kafka"
_JDBC = "org.apache.flink:flink-connector-jdbc"
_JDBC_2 = (f"{_JDBC}-core:4.0.0-2.0", f"{_JDBC}-postgres:4.0.0-2.0")
# On other releases the jobs keep to the connectors that come with Flink.
JARS = {
    "1.20": (f"{_KAFKA}:3.2.0-1.19", f"{_JDBC}:3.3.0-1.20"),
    "2.3": (f"{_KAFKA}:5.1.0-2.3", *_JDBC_2),
}
_SCRIPTS_PER_JVM = 125

AGREES, INCOMPLETE = "agree", "differ, and flinklint says that it cannot tell"
CRASHES = "make Flink's planner crash, and are left out"
_PLANNER_FAULTS = (
    "Cannot generate a valid execution plan",
    "CodeGenException",
    "Conversion to relational algebra failed",
    "Error while applying rule",
    "java.lang.NullPointerException",
    "This is a bug",
    "unexpected correlate variable",
    "Unsupported Python SqlFunction",
)


def shape(job: Mapping[str, Any]) -> list[str]:
    """Each vertex as its parallelism and, in turn, its inputs with their ship strategies."""
    outlines: dict[str, str] = {}
    for vertex in job["vertices"]:
        inputs = sorted(f"{outlines[e['source']]} {e['ship_strategy']}" for e in vertex["inputs"])
        outlines[vertex["id"]] = f"({', '.join(inputs)})p{vertex['parallelism']}"
    return sorted(outlines.values())


def verdict(record: Mapping[str, Any], ours: JobFile) -> str:
    if ours.rejections:
        return AGREES if "error" in record else "are rejected by flinklint alone"
    if any(fault in record.get("error", "") for fault in _PLANNER_FAULTS):
        return CRASHES
    shapes = [shape(describe_graph(job.graph)) for job in ours.jobs]
    if not ours.failures and "error" not in record and shapes == list(map(shape, record["jobs"])):
        return AGREES
    if ours.failures or any(job.gaps for job in ours.jobs):
        return INCOMPLETE
    return "are rejected by Flink alone" if "error" in record else "differ"


def record_path(script: Path, version: str) -> Path:
    return script.with_suffix(f".flink-{version}.json")


def recorded(version: str, sources: Sequence[str]) -> list[Path]:
    """Each source as a script beside its record. Flink runs only those that it has not seen."""
    folder = flinks.home() / "answers" / "sql"
    folder.mkdir(parents=True, exist_ok=True)
    scripts = [folder / f"{hashlib.sha256(text.encode()).hexdigest()[:12]}.py" for text in sources]
    for script, source in zip(scripts, sources, strict=True):
        script.write_text(source, encoding="utf-8")
    waiting = [script for script in scripts if not record_path(script, version).exists()]
    for start in range(0, len(waiting), _SCRIPTS_PER_JVM):
        batch = waiting[start : start + _SCRIPTS_PER_JVM]
        recorder = flinks.recorder(version, jars=JARS.get(version, ()))
        for script, facts in zip(batch, facts_of(batch, recorder), strict=True):
            write_record(script, record_of(facts))
    return scripts


@click.command()
@flinks.flink_option
@click.option("--first", default=0, help="The first seed.")
@click.option("--count", default=520, help="How many jobs.")
@click.option("--batch", is_flag=True, help="Batch jobs, which may also say that they cannot tell.")
@click.option("--at-least", default=0.98, help="The share that must agree.")
def main(flink: str, first: int, count: int, batch: bool, at_least: float) -> None:
    """Compare vertices, parallelism and ship strategies, and list the jobs that differ."""
    seeds = range(first, first + count)
    scripts = recorded(flink, [generate(seed, flink in JARS, batch) for seed in seeds])
    tally: Counter[str] = Counter()
    for seed, script in zip(seeds, scripts, strict=True):
        record = json.loads(record_path(script, flink).read_bytes())
        tally[outcome := verdict(record, analyse(script, flink))] += 1
        if outcome != AGREES:
            click.echo(f"seed {seed}, {script}: {outcome}")
    for outcome, jobs in tally.most_common():
        click.echo(f"{jobs} of {count} jobs {outcome}")
    good = tally[AGREES] + (tally[INCOMPLETE] if batch else 0)
    sys.exit(good < at_least * (count - tally[CRASHES]))


if __name__ == "__main__":
    main()
