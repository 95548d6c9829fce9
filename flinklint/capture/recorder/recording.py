"""What one script does with PyFlink: its calls, what each made, and the jobs it submits."""

from __future__ import annotations

import sys
import traceback
from pathlib import Path
from unittest.mock import MagicMock

from .arguments import first_value, marks
from .hooks import Function
from .jvm import Jvm
from .reflection import Java
from .stacks import Stacks


class Recording:
    def __init__(self, script: Path, jvm: Jvm, query: dict[str, object]) -> None:
        self.stacks = Stacks(script)
        self.calls: list[dict[str, object]] = []
        self.submissions: list[dict[str, object]] = []
        self._jvm = jvm
        self._query = query
        self._method: str | None = None  # of the script's call that PyFlink is working on
        self._made: list[int] = []
        self._plan: tuple[Java, Java, int] | None = None
        self._planning = False
        # By id(), each with its object so that the id stays taken.
        self._results: dict[int, tuple[object, int]] = {}
        self._transformations: dict[str, int] = {}  # by Py4J's name for the Java stream

    def around_call(
        self, owner: str, method: str, proceed: Function, arguments: list[object]
    ) -> object:
        """Run a method of PyFlink. `arguments` begin with its receiver."""
        if self._method is not None:
            return proceed()
        index = self._begin_call(owner, method, arguments)
        try:
            result = proceed()
        except Exception:
            if not self._take_submission(index):
                raise
            return MagicMock(name="the result of a job that was captured and not run")
        finally:
            self._method = None
        if type(result).__module__.startswith("pyflink."):
            self._results[id(result)] = result, index
        return result

    def stream_made(self, j_stream: Java) -> None:
        if j_stream is not None and j_stream._target_id not in self._transformations:
            own, new = self._jvm.probe.track(j_stream)
            self._transformations[j_stream._target_id] = own
            if self._method is None:  # the script wraps a stream that it made through Java
                self._begin_call("DataStream", "DataStream", [None])
                self._method = None
            self._made += new

    def stream_graph_built(self, j_env: Java, j_graph: Java) -> None:
        if self._method == "get_execution_plan":
            self._plan = j_env, j_graph, len(self.calls) - 1

    def planner_made(self, j_table_env: Java) -> None:
        if not self._planning:
            self._jvm.probe.restart_planner_numbering(j_table_env)
        self._planning = True

    def finish(self) -> None:
        """Take a job that was submitted through Java, or else the last plan asked for."""
        if self.calls:
            self._take_submission(len(self.calls) - 1)
        if self._plan is not None and not self.submissions:
            j_env, j_graph, index = self._plan
            self._jvm.probe.submit(j_graph, j_env.getConfiguration())
            self._take_submission(index)

    def _begin_call(self, owner: str, method: str, arguments: list[object]) -> int:
        receiver, *rest = arguments
        self._method, self._made = method, []
        frames = traceback.walk_stack(sys._getframe())
        own_frames = (
            frame for frame in frames if frame[0].f_globals.get("__package__") != __package__
        )
        self.calls.append(
            {
                "owner": owner,
                "method": method,
                "stack": self.stacks.describe(own_frames, method),
                "receiver": self._call_behind(receiver),
                "subject": self._transformation_of(receiver),
                "arguments": [self._call_behind(argument) for argument in rest],
                "value": first_value(owner, method, rest),
                "marks": marks(method, rest),
                "made": self._made,
            }
        )
        return len(self.calls) - 1

    def _call_behind(self, value: object) -> int | None:
        return self._results.get(id(value), (None, None))[1]

    def _transformation_of(self, stream: object) -> int | None:
        for name in ("_j_data_stream", "_j_data_stream_sink"):
            j_stream = getattr(stream, name, None)
            if j_stream is not None:
                return self._transformations.get(j_stream._target_id)
        return None

    def _take_submission(self, call: int) -> bool:
        answer = self._jvm.probe.take_submission(self._query) if self._jvm.is_running else None
        if answer:
            self.submissions.append({"call": call, **answer})
        return bool(answer)
