"""`python -m conformance.claims --flink VERSION`."""

import sys

import click

from conformance.claims.graphs import compare_clauses
from conformance.flinks import flink_option, run_in_pyflink


@click.command()
@flink_option
@click.option("--only", type=click.Choice(["graphs", "runs"]), help="Leave out the other half.")
def main(flink: str, only: str | None) -> None:
    """Hold the rules' claims against the graphs that Flink builds and the jobs that it runs.

    What moves an ID, and what a savepoint then restores, is `conformance.restore`.
    """
    graphs_agree = only == "runs" or _graphs_agree(flink)
    runs_agree = only == "graphs" or _runs_agree(flink)
    sys.exit(not (graphs_agree and runs_agree))


def _graphs_agree(flink: str) -> bool:
    outcomes = dict(compare_clauses(flink))
    differing = {title: outcome for title, outcome in outcomes.items() if outcome}
    for title, outcome in differing.items():
        click.echo(f"{title}: {outcome}")
    click.echo(f"{len(outcomes) - len(differing)} of {len(outcomes)} clauses agree with Flink.")
    return not differing


def _runs_agree(flink: str) -> bool:
    return run_in_pyflink(flink, "conformance.claims.experiments", quiet=True) == 0


if __name__ == "__main__":
    main()
