"""`python -m conformance.restore --flink VERSION [SCRIPT...]`."""

import os
import subprocess
import sys
from pathlib import Path

import click

from conformance.flinks import flink_option, python_with, recorder
from conformance.restore.pairs import FOLDER, predicted, remedied, revisions


@click.command()
@flink_option
@click.argument(
    "scripts", nargs=-1, type=click.Path(exists=True, resolve_path=True, path_type=Path)
)
def main(flink: str, scripts: tuple[Path, ...]) -> None:
    """Restore each pair, and flinklint's remedy for it, on a mini-cluster; record the outcomes."""
    chosen = set(scripts or revisions())
    for script in [script for script in chosen if ".remedied" not in script.suffixes]:
        if content := remedied(script, predicted(script, flink)):
            chosen.add(remedy := script.with_suffix(".remedied.py"))
            remedy.write_bytes(content)
    python = python_with(flink)
    # Flink asks the `python` on the PATH where PyFlink's worker script is.
    path = {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    experiment = subprocess.run(
        [python, "-m", "conformance.restore.experiment", *chosen],
        cwd=FOLDER.parents[1],
        env={**os.environ, **recorder(flink).environment, **path},
    )
    sys.exit(experiment.returncode)


if __name__ == "__main__":
    main()
