"""`python -m conformance.restore --flink VERSION [SCRIPT...]`."""

import sys
from pathlib import Path

import click

from conformance.flinks import flink_option, run_in_pyflink
from conformance.restore.pairs import predicted, remedied, revisions


@click.command()
@flink_option
@click.argument(
    "scripts", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
def main(flink: str, scripts: tuple[Path, ...]) -> None:
    """Restore each pair, and flinklint's remedy for it, on a mini-cluster; record the outcomes."""
    chosen = {script for script in revisions() if script in scripts or not scripts}
    for script in [script for script in chosen if ".remedied" not in script.suffixes]:
        if content := remedied(script, predicted(script, flink)):
            chosen.add(remedy := script.with_suffix(".remedied.py"))
            remedy.write_bytes(content)
    sys.exit(run_in_pyflink(flink, "conformance.restore.experiment", *chosen))


if __name__ == "__main__":
    main()
