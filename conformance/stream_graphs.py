"""flinklint's generator against Flink's, on the StreamGraphs that Flink's planner builds.

These reach what no DataStream job does: chained sources, the planner's partitioners and exchange
modes, and operator memory.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from conformance import flinks
from conformance.answers import answered
from conformance.comparison import generator_disagreement
from conformance.sql_jobs.script import generate
from flinklint.capture.facts import ScriptFacts


def features(facts: ScriptFacts) -> Iterator[str]:
    graphs = [submission["job_graph"] for submission in facts["submissions"]]
    vertices = [vertex for graph in graphs if graph for vertex in graph["vertices"]]
    if any(graph and graph["type"] == "BATCH" for graph in graphs):
        yield "batch"
    if any(config["chain_index"] == 0 for vertex in vertices for config in vertex["operators"]):
        yield "with chained sources"
    if any(vertex["co_located_with"] for vertex in vertices):
        yield "with co-location"


@click.command()
@flinks.flink_option
@click.option("--jobs", "count", default=100, show_default=True, help="SQL jobs to make up.")
@click.option("--seed", default=1, show_default=True)
@click.option("--jar", "jars", multiple=True, metavar="GROUP:NAME:VERSION", help="A connector.")
@click.argument("scripts", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(
    flink: str, count: int, seed: int, jars: tuple[str, ...], scripts: tuple[Path, ...]
) -> None:
    """Compare the JobGraphs of random SQL jobs, every other one in batch mode, and of SCRIPTS."""
    sources = [
        *(generate(seed * 100_000 + n, connectors=False, batch=n % 2 == 1) for n in range(count)),
        *(script.read_text(encoding="utf-8") for script in scripts),
    ]
    runs = [(run, run.result()) for run in answered(flink, sources, jars)]
    submitted = [(run, facts) for run, facts in runs if facts["submissions"]]
    agreeing = 0
    for run, facts in submitted:
        if found := generator_disagreement(facts, run.script.parent):
            click.echo(f"{run.script}\n    {found}")
        else:
            agreeing += 1
    seen = Counter(feature for _, facts in submitted for feature in features(facts))
    among = ", ".join(f"{number} {feature}" for feature, number in sorted(seen.items()))
    click.echo(
        f"Flink {flinks.RELEASES[flink]}, seed {seed}: {agreeing} of {len(submitted)} agree "
        f"({among}); {len(runs) - len(submitted)} more never reached a StreamGraph"
    )
    sys.exit(0 if 0 < agreeing == len(submitted) else 1)


if __name__ == "__main__":
    main()
