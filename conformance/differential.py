"""The differential test: random PyFlink jobs, as flinklint sees them and as Flink builds them."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from conformance import flinks
from conformance.answers import answered
from conformance.comparison import Disagreement, analyse, disagreement, generator_disagreement
from conformance.random_jobs.jobs import random_job
from conformance.random_jobs.vocabulary import script_with
from conformance.record import record_of, write_record
from conformance.shrinking import Job, shrink
from flinklint.capture.process import Run
from flinklint.generator.versions import FlinkVersion


class Verdict(NamedTuple):
    """`labels` say what kind of job it was, for the summary."""

    disagreement: Disagreement | None
    labels: tuple[str, ...]


def judge(run: Run, version: str) -> Verdict:
    facts = run.result()
    record, ours = record_of(facts), analyse(run.script, version)
    found = disagreement(record, ours)
    if in_generator := generator_disagreement(facts, run.script.parent):
        found = in_generator._replace(kind=f"from Flink's StreamGraph, {in_generator.kind}")
    labels = {
        "rejected": "error" in record,
        "batch": "error" not in record and any(job.graph.stream_graph.batch for job in ours.jobs),
        "with IDs not claimed": "error" not in record
        and any(not vertex.id for job in ours.jobs for vertex in job.graph.vertices),
    }
    return Verdict(found, tuple(label for label, holds in labels.items() if holds))


def verdicts(jobs: Sequence[Job], version: str) -> list[Verdict]:
    return [judge(run, version) for run in answered(version, list(map(script_with, jobs)))]


def write_shrunk(examples: dict[str, Job], version: str, folder: Path) -> None:
    def kinds_of(jobs: Sequence[Job]) -> list[str | None]:
        return [found and found.kind for found, _ in verdicts(jobs, version)]

    shrink(examples, kinds_of)
    folder.mkdir(parents=True, exist_ok=True)
    runs = answered(version, list(map(script_with, examples.values())))
    for kind, run in zip(examples, runs, strict=True):
        name = "_".join(re.findall("[a-z]+", kind.lower()))[:60]
        script = folder / f"{name}_{run.script.stem[-4:]}.py"
        script.write_bytes(run.script.read_bytes())
        write_record(script, record_of(run.result()))
        click.echo(f"{script}: {judge(run, version).disagreement}")


@click.command()
@flinks.flink_option
@click.option("--jobs", "count", default=300, show_default=True, help="How many to make up.")
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--shrink-into",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a smallest job for each kind of disagreement here, with Flink's record.",
)
def main(flink: str, count: int, seed: int, shrink_into: Path | None) -> None:
    """Compare flinklint with real Flink on random jobs. The status is 1 if they ever disagree.

    Each job is compared twice: as read from its script, and as generated from Flink's StreamGraph.
    """
    jobs = [tuple(random_job(FlinkVersion.parse(flink), seed, number)) for number in range(count)]
    results = verdicts(jobs, flink)
    by_kind: dict[str, list[tuple[Job, Disagreement]]] = {}
    for job, (found, _) in zip(jobs, results, strict=True):
        if found:
            by_kind.setdefault(found.kind, []).append((job, found))
    smallest = {kind: min(cases, key=lambda case: len(case[0])) for kind, cases in by_kind.items()}
    for kind, (job, found) in smallest.items():
        script = answered(flink, [script_with(job)])[0].script
        click.echo(f"{len(by_kind[kind])} like {script}\n    {found}")
    if shrink_into and smallest:
        write_shrunk({kind: job for kind, (job, _) in smallest.items()}, flink, shrink_into)
    labels = Counter(label for verdict in results for label in verdict.labels)
    agreeing = count - sum(map(len, by_kind.values()))
    among = ", ".join(f"{number} {label}" for label, number in sorted(labels.items()))
    click.echo(
        f"Flink {flinks.RELEASES[flink]}, seed {seed}: {agreeing} of {count} agree ({among})"
    )
    sys.exit(1 if by_kind else 0)


if __name__ == "__main__":
    main()
