"""`python -m benchmarks`: prints the table of docs/speed.md."""

import sys
import tempfile
from pathlib import Path

import click

from benchmarks.bench import Bench
from benchmarks.cases import GROUPS
from conformance import flinks


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(list(GROUPS)))
@click.option("--flink", type=click.Choice(list(flinks.RELEASES)), default="1.20")
@click.option("--runs", default=21, help="How often each quick command is timed.")
def main(groups: tuple[str, ...], flink: str, runs: int) -> None:
    """Time flinklint beside real PyFlink, which needs Java. Exits 1 if a target is missed."""
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), flink, runs)
        bench.install()
        click.echo("| Work | Time, memory | Comparison | Target |\n|---|---|---|---|")
        for group in groups or GROUPS:
            for work, cost, comparison, target, met in GROUPS[group](bench):
                missed |= not met
                verdict = target if met else f"{target}: missed"
                click.echo(f"| {work} | {cost} | {comparison} | {verdict} |")
    sys.exit(int(missed))


main()
