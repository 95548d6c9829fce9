"""Running the recorder under the job's own Python."""

import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.capture.facts import ScriptFacts, SubmissionFacts
from flinklint.capture.query import query_for
from flinklint.errors import UsageError

LAUNCHER = Path(__file__).with_name("recorder") / "launch.py"
STANDARD_ERROR = 2
# With these PyFlink would join a JVM that is running, or start one through `flink run`.
_OTHER_GATEWAYS = ("PYFLINK_GATEWAY_PORT", "SUBMIT_ARGS")


class Run(NamedTuple):
    """One script, to be run in `directory`, and the file that its facts go to."""

    script: Path
    facts: Path
    directory: Path
    arguments: Sequence[str] = ()

    def result(self) -> ScriptFacts:
        facts: ScriptFacts = json.loads(self.facts.read_bytes())
        return facts


class Recorder(NamedTuple):
    """`configuration` is the cluster's, and `jars` are as for `flink run --jarfile`."""

    python: str
    configuration: Mapping[str, str]
    jars: Sequence[Path] = ()
    environment: Mapping[str, str] = {}

    def record(self, runs: Sequence[Run], output: int = STANDARD_ERROR) -> int:
        """Run the scripts in one JVM, with what they print sent to `output`; the exit status."""
        with tempfile.TemporaryDirectory(
            prefix="flinklint-", ignore_cleanup_errors=True
        ) as scratch:
            request = Path(scratch, "request.json")
            request.write_text(json.dumps(self._request(runs), default=str), encoding="utf-8")
            environment = {"FLINK_LOG_DIR": scratch, **os.environ, **self.environment}
            for name in _OTHER_GATEWAYS:
                environment.pop(name, None)
            try:
                child = subprocess.Popen(
                    [self.python, LAUNCHER, request], stdout=output, env=environment
                )
            except OSError as error:
                raise UsageError(f"{self.python} cannot be run: {error.strerror}.") from None
            # Ctrl-C reaches the child too, which then reports the jobs that it has.
            with contextlib.suppress(KeyboardInterrupt):
                child.wait()
            return child.wait()

    def _request(self, runs: Sequence[Run]) -> dict[str, object]:
        return {
            "runs": [run._asdict() for run in runs],
            "configuration": dict(self.configuration),
            "jars": [jar.resolve().as_uri() for jar in self.jars],
            "query": query_for(SubmissionFacts),
        }
