"""Starting a script's job, and reading what its operators put into a savepoint. Needs PyFlink."""

import contextlib
import re
import runpy
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypedDict
from unittest.mock import patch

from py4j.protocol import Py4JJavaError
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.java_gateway import get_gateway

from conformance.mini_cluster import on_loopback

JavaObject = Any
_MARK = re.compile(rb"held-by-(\w+)\.")
_PATIENCE_SECONDS = 300


class SavedOperator(TypedDict):
    id: str
    name: str
    max_parallelism: int
    holds_state: bool
    marks: list[str]  # of the probes whose state this is


class Savepoint(NamedTuple):
    path: str
    operators: list[SavedOperator]


class JobFailed(Exception):
    """Carries the message of the failure's root cause."""


class RunningJob(NamedTuple):
    client: JavaObject
    names: Mapping[str, str]  # by operator ID

    def savepoint(self, folder: Path, marks: frozenset[str] = frozenset()) -> Savepoint:
        """The first savepoint that succeeds and holds all of `marks`."""
        canonical = get_gateway().jvm.org.apache.flink.core.execution.SavepointFormatType.CANONICAL
        result = self.client.getJobExecutionResult()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.5)
            if result.isDone():
                with _failure_reported():
                    result.get()
            with contextlib.suppress(Py4JJavaError):  # refused until every task runs
                path = self.client.triggerSavepoint(folder.as_uri(), canonical).get()
                operators = self._operators_in(path)
                if marks <= {mark for operator in operators for mark in operator["marks"]}:
                    return Savepoint(path, operators)
        raise TimeoutError(f"no savepoint with the marks {sorted(marks)}")

    def _operators_in(self, path: str) -> list[SavedOperator]:
        jvm = get_gateway().jvm
        stream = jvm.java.io.FileInputStream(f"{path.removeprefix('file:')}/_metadata")
        loader = jvm.Thread.currentThread().getContextClassLoader()
        metadata = jvm.org.apache.flink.runtime.checkpoint.Checkpoints.loadCheckpointMetadata(
            jvm.java.io.DataInputStream(stream), loader, path
        )
        stream.close()
        operators = [self._describe(state) for state in metadata.getOperatorStates().toArray()]
        order = list(self.names)
        return sorted(operators, key=lambda operator: order.index(operator["id"]))

    def _describe(self, state: JavaObject) -> SavedOperator:
        operator_id = state.getOperatorID().toString()
        contents = list(_contents(state))
        return SavedOperator(
            id=operator_id,
            name=self.names[operator_id],
            max_parallelism=state.getMaxParallelism(),
            holds_state=bool(contents),
            marks=sorted({mark.decode() for data in contents for mark in _MARK.findall(data)}),
        )


def _contents(state: JavaObject) -> Iterator[bytes]:
    """The bytes of every state handle, which are small enough to be kept in the metadata."""
    if coordinator := state.getCoordinatorState():
        yield coordinator.getData()
    for subtask in state.getStates().toArray():
        for handles in (
            subtask.getManagedKeyedState(),
            subtask.getRawKeyedState(),
            subtask.getManagedOperatorState(),
            subtask.getRawOperatorState(),
        ):
            for handle in handles.toArray():
                yield handle.getDelegateStateHandle().getData()


@contextlib.contextmanager
def _failure_reported() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        causes = re.findall(r"^Caused by: [\w.$]+: (.*)", str(error), re.MULTILINE)
        if not causes:
            raise
        raise JobFailed(causes[-1]) from error


@contextlib.contextmanager
def running(script: Path, settings: Mapping[str, str]) -> Iterator[RunningJob]:
    """Run the script, and cancel its job on leaving. Raises JobFailed if it does not start."""
    jobs = []

    def submit(env: StreamExecutionEnvironment, job_name: str | None = None) -> None:
        graph = env._generate_stream_graph(clear_transformations=True, job_name=job_name)
        hasher = get_gateway().jvm.org.apache.flink.streaming.api.graph.StreamGraphHasherV2()
        hashes = sorted(hasher.traverseStreamGraphAndGenerateHashes(graph).items())
        names = {code.hex(): graph.getStreamNode(node).getOperatorName() for node, code in hashes}
        with _failure_reported():
            jobs.append(RunningJob(env._j_stream_execution_environment.executeAsync(graph), names))

    with on_loopback(settings), patch.object(StreamExecutionEnvironment, "execute", submit):
        runpy.run_path(str(script), run_name="__main__")
    (job,) = jobs
    try:
        yield job
    finally:
        with contextlib.suppress(Py4JJavaError):  # a failed job has shut its cluster down
            job.client.cancel().get()
