"""Capturing one script."""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from flinklint.capture.dump import build_dump, first_line
from flinklint.capture.facts import FailureFacts, ScriptFacts
from flinklint.capture.job_options import Cluster
from flinklint.capture.process import Recorder, Run
from flinklint.errors import UsageError
from flinklint.generator import options
from flinklint.generator.versions import OLDEST_PYFLINK, FlinkVersion
from flinklint.job import Deployment
from flinklint.redaction import redacted

# Flink needs a number where no default parallelism is given. This one is above 1, fits the lowest
# max parallelism that Flink derives, and is no number that a script would choose.
STAND_IN = 113
_STAND_IN_HINT = f"\n{STAND_IN} stands for the default parallelism. Give the real one with -p."


class Captured(NamedTuple):
    """`warnings` are sentences about what the dump lacks."""

    dump: str
    jobs: int
    flink_version: str
    warnings: list[str]


def capture_script(
    script: Path, python: str, deployment: Deployment, jars: Sequence[Path], folder: Path
) -> Captured:
    """Run the script for a dump that will be in `folder`. Raises UsageError if there is none."""
    configuration = {
        key: str(entry.value) for key, entry in deployment.configuration.entries.items()
    }
    default = options.DEFAULT_PARALLELISM
    cluster = Cluster(configuration, None if deployment.configuration.width(default) else STAND_IN)
    stand_in = {default.key: str(cluster.stand_in)} if cluster.stand_in else {}
    recorder = Recorder(python, configuration | stand_in, jars, deployment.environment)
    with tempfile.TemporaryDirectory(prefix="flinklint-") as scratch:
        run = Run(script, Path(scratch, "facts.json"), Path.cwd(), deployment.arguments)
        status = recorder.record([run])
        if not run.facts.exists():
            raise UsageError(
                f"{python} ended with status {status} before the job was recorded.\n"
                "It must be Python 3.8 or newer, and the script must not end the process itself."
            )
        facts = run.result()
    _require_job(facts, script, python)
    dump = json.dumps(build_dump(facts, cluster, folder), indent=1, ensure_ascii=False)
    return Captured(
        dump, len(facts["submissions"]), facts["flink_version"], _warnings(facts, script)
    )


def default_python() -> str:
    """flinklint's own if that has PyFlink, else the one that would run the script."""
    return sys.executable if find_spec("pyflink") else shutil.which("python") or sys.executable


def _require_job(facts: ScriptFacts, script: Path, python: str) -> None:
    failure = facts["failure"]
    if failure and failure["kind"] == "pyflink":
        raise UsageError(
            f"{python} has no working PyFlink: {first_line(failure)}.\n"
            "Name the job's own interpreter with --python, or install apache-flink."
        )
    if FlinkVersion.parse(version := facts["flink_version"]) < OLDEST_PYFLINK:
        raise UsageError(
            f"{python} has PyFlink {version}; capture needs {OLDEST_PYFLINK} or newer."
        )
    if failure and failure["kind"] == "java":
        detail = " ".join(redacted(failure["message"]).split())[:300]
        raise UsageError(
            f"PyFlink could not start Java: {detail}\n"
            "Install Java 11 or 17, and put it on the PATH or set JAVA_HOME."
        )
    if failure and not facts["submissions"]:
        raise UsageError(
            f"{_where(failure, script)}: The script failed before it submitted a job.\n"
            + first_line(failure)
            + (_STAND_IN_HINT if f"parallelism: {STAND_IN}" in failure["message"] else "")
        )
    if not facts["submissions"]:
        raise UsageError(
            f"{script}: The script ended without submitting a job.\n"
            "It must reach execute(), an INSERT or the like. Its arguments go after `--`."
        )


def _warnings(facts: ScriptFacts, script: Path) -> list[str]:
    warnings = [
        f"Flink rejects the job; `flinklint check` on the dump says where.\n{redacted(reason)}"
        for submission in facts["submissions"]
        if (reason := submission["rejection"])
    ]
    if failure := facts["failure"]:
        warnings.append(
            f"{_where(failure, script)}: The script failed after it submitted a job, so later jobs "
            f"may be missing.\n{first_line(failure)}"
        )
    return warnings


def _where(failure: FailureFacts, script: Path) -> str:
    if not failure["stack"]:
        return os.fspath(script)
    return f"{failure['stack'][-1]['file']}:{failure['stack'][-1]['line']}"
