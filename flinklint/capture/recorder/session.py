"""Running scripts, one after another, in one JVM that refuses every job."""

from __future__ import annotations

import contextlib
import os
import runpy
import sys
import traceback
from pathlib import Path
from typing import Iterator

from pyflink.version import __version__

from . import hooks
from .executor import disarm
from .jvm import JavaUnavailable, Jvm
from .recording import Recording
from .reflection import explain


class Session:
    interrupted = False
    _recording: Recording

    def __init__(
        self, configuration: dict[str, str], jars: list[str], query: dict[str, object]
    ) -> None:
        self._jvm = Jvm(configuration, jars)
        self._query = query
        hooks.close_worker_server()
        hooks.watch_calls(lambda *call: self._recording.around_call(*call))
        hooks.watch_streams(lambda j_stream: self._recording.stream_made(j_stream))
        hooks.watch_stream_graphs(lambda *built: self._recording.stream_graph_built(*built))
        hooks.watch_environments(
            lambda j_env: disarm(j_env, self._jvm.probe.executor),
            lambda j_table_env: self._recording.planner_made(j_table_env),
        )

    def record(self, script: Path, arguments: list[str], directory: Path) -> dict[str, object]:
        recording = self._recording = Recording(script, self._jvm, self._query)
        if self._jvm.is_running:
            self._jvm.probe.restart()
        failure = None
        try:
            with _as_main(script, arguments, directory):
                runpy.run_path(str(script), run_name="__main__")
        except BaseException as error:
            self.interrupted = isinstance(error, KeyboardInterrupt)
            if not (isinstance(error, SystemExit) and error.code in (None, 0)):
                failure = self._failure(error)
        if not self.interrupted:
            recording.finish()
        return {
            "flink_version": __version__,
            "calls": recording.calls,
            "submissions": recording.submissions,
            "failure": failure,
        }

    def close(self) -> None:
        self._jvm.close()

    def _failure(self, error: BaseException) -> dict[str, object]:
        frames = reversed(list(traceback.walk_tb(error.__traceback__)))
        java = getattr(error, "java_exception", None)
        if isinstance(error, JavaUnavailable):
            kind, message = "java", str(error)
        elif java is not None:
            kind, message = "script", explain(java)
        else:
            kind, message = "script", f"{type(error).__name__}: {error}".rstrip(": ")
        return {
            "kind": kind,
            "message": message,
            "stack": self._recording.stacks.describe(frames, ""),
        }


@contextlib.contextmanager
def _as_main(script: Path, arguments: list[str], directory: Path) -> Iterator[None]:
    """The state that `python script.py` starts in, undone afterwards for the next script."""
    search_path, modules, environment = list(sys.path), set(sys.modules), dict(os.environ)
    sys.argv = [str(script), *arguments]
    sys.path.insert(0, str(script.parent))
    os.chdir(directory)
    try:
        yield
    finally:
        added = tuple(str(Path(entry).resolve()) for entry in sys.path if entry not in search_path)
        for name in set(sys.modules) - modules:
            if str(vars(sys.modules[name]).get("__file__")).startswith(added):
                del sys.modules[name]
        sys.path[:] = search_path
        os.environ.clear()
        os.environ.update(environment)
