"""Answering one request: a file of facts for each script."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path


def main(request_file: Path) -> None:
    request = json.loads(request_file.read_text(encoding="utf-8"))
    try:
        from .session import Session
    except ImportError as error:
        failure = {"kind": "pyflink", "message": str(error), "stack": []}
        for run in request["runs"]:
            _write(Path(run["facts"]), {"failure": failure})
        return
    session = Session(request["configuration"], request["jars"], request["query"])
    for run in request["runs"]:
        facts = session.record(Path(run["script"]), run["arguments"], Path(run["directory"]))
        _write(Path(run["facts"]), facts)
        if session.interrupted:
            break
    session.close()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)  # a thread that the script started would keep the process alive


def _write(path: Path, facts: dict[str, object]) -> None:
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps(facts), encoding="utf-8")
    unfinished.replace(path)
