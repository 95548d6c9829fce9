"""The experiment itself, in an interpreter that has PyFlink: `python -m ... SCRIPT...`.

Each script is restored from a savepoint of the `before.py` beside it. The restored job gets no
input, so every mark in its own savepoint is one that Flink handed to that operator.
"""

import importlib
import itertools
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from pyflink.version import __version__

from conformance.restore.savepoints import JobFailed, Savepoint, running

RELEASE = ".".join(__version__.split(".")[:2])
SETTINGS = {
    "parallelism.default": "2",
    "restart-strategy.type": "none",
    "state.storage.fs.memory-threshold": "1mb",
}


def take_savepoint(script: Path, scratch: Path) -> Savepoint:
    probes = importlib.import_module("probes")
    probes.MARKS.clear()
    with running(script, SETTINGS) as job:
        inputs = [folder / f"held-by-{folder.name}.txt" for folder in (scratch / "input").iterdir()]
        for path in inputs:
            (scratch / "line").write_text("record\n")
            (scratch / "line").rename(path)  # so that no source finds it half written
        job.savepoint(scratch / "savepoints", frozenset(probes.MARKS))
        savepoint = job.savepoint(scratch / "savepoints")  # by now no reader has its file open
    for path in inputs:
        path.unlink()
    return savepoint


def restore(script: Path, savepoint: Savepoint, scratch: Path, forced: bool) -> dict[str, object]:
    """Flink's refusal, or the marks that each operator holds after the restore."""
    settings = SETTINGS | {
        "execution.savepoint.path": savepoint.path,
        "execution.savepoint.ignore-unclaimed-state": str(forced).lower(),
    }
    try:
        with running(script, settings) as job:
            operators = job.savepoint(scratch / "savepoints").operators
    except JobFailed as failure:
        return {"error": re.sub(r"file:\S+|Checkpoint Metadata\S*", "(savepoint)", str(failure))}
    return {"operators": operators}


def write_record(script: Path, record: dict[str, object]) -> None:
    text = json.dumps({"flink_version": RELEASE, **record}, indent=1)
    script.with_suffix(f".flink-{RELEASE}.json").write_text(text + "\n")


def record_family(before: Path, revisions: list[Path], scratch: Path) -> None:
    os.environ["PROBE_FOLDER"] = str(scratch)
    savepoint = take_savepoint(before, scratch)
    write_record(before, {"operators": savepoint.operators})
    for script in revisions:
        outcome = restore(script, savepoint, scratch, forced=False)
        record: dict[str, object] = {"restore": outcome}
        if "allowNonRestoredState" in str(outcome.get("error")):
            record["forced_restore"] = restore(script, savepoint, scratch, forced=True)
        write_record(script, record)
        verdict = "fails" if "error" in outcome else "starts"
        print(f"{script.parent.name}/{script.name}: {verdict}", flush=True)


def main() -> None:
    scripts = sorted(Path(argument).resolve() for argument in sys.argv[1:])
    sys.path.insert(0, str(scripts[0].parent.parent))
    for folder, revisions in itertools.groupby(scripts, lambda script: script.parent):
        with tempfile.TemporaryDirectory() as scratch:
            record_family(folder / "before.py", list(revisions), Path(scratch))


if __name__ == "__main__":
    main()
