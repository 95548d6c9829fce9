"""The places at which the recorder enters PyFlink."""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
from typing import Callable, Iterator

from pyflink.datastream import StreamExecutionEnvironment
from pyflink.datastream.data_stream import DataStream, DataStreamSink
from pyflink.table import TableEnvironment

from .reflection import Java

Function = Callable[..., object]

# The classes whose methods shape or submit a job. Some exist only in newer releases.
_WATCHED = {
    "pyflink.common": "Configuration ExecutionConfig WatermarkStrategy",
    "pyflink.datastream": "AsyncDataStream CheckpointConfig StreamExecutionEnvironment",
    "pyflink.datastream.data_stream": (
        "AllWindowedStream BroadcastConnectedStream CachedDataStream ConnectedStreams "
        "DataStream DataStreamSink KeyedStream WindowedStream"
    ),
    "pyflink.table": (
        "CompiledPlan StatementSet StreamTableEnvironment Table TableConfig TableEnvironment "
        "TablePipeline"
    ),
    "pyflink.table.statement_set": "StreamStatementSet",
}


def watch_calls(around: Callable[[str, str, Function, list[object]], object]) -> None:
    """Route every public method through `around(owner, method, proceed, arguments)`."""
    for owner in _watched_classes():
        for name, member in list(vars(owner).items()):
            static = isinstance(member, staticmethod)
            if not name.startswith("_") and (static or inspect.isfunction(member)):
                method = _routed(owner.__name__, getattr(owner, name), static, around)
                setattr(owner, name, staticmethod(method) if static else method)


def watch_streams(made: Callable[[Java], None]) -> None:
    """Report the Java object behind every new stream and sink."""
    _after(DataStream, "__init__", lambda stream, _: made(stream._j_data_stream))
    _after(DataStreamSink, "__init__", lambda sink, _: made(sink._j_data_stream_sink))


def watch_environments(made: Callable[[Java], None], planning: Callable[[Java], None]) -> None:
    """Report every Java StreamExecutionEnvironment, and every Java TableEnvironment."""
    _after(
        StreamExecutionEnvironment,
        "__init__",
        lambda env, _: made(env._j_stream_execution_environment),
    )
    _after(TableEnvironment, "__init__", lambda t_env, _: planning(t_env._j_tenv))


def watch_stream_graphs(built: Callable[[Java, Java], None]) -> None:
    _after(
        StreamExecutionEnvironment,
        "_generate_stream_graph",
        lambda env, graph: built(env._j_stream_execution_environment, graph),
    )


def close_worker_server() -> None:
    """A local environment opens a server for Python workers, on every network interface."""
    StreamExecutionEnvironment._open = TableEnvironment._open = lambda env: None


def _watched_classes() -> Iterator[type]:
    for module, names in _WATCHED.items():
        importlib.import_module(module)
        yield from filter(None, (vars(sys.modules[module]).get(name) for name in names.split()))


def _routed(
    owner: str,
    method: Function,
    static: bool,
    around: Callable[[str, str, Function, list[object]], object],
) -> Function:
    @functools.wraps(method)
    def routed(*args: object, **kwargs: object) -> object:
        arguments = [*([None] if static else []), *args, *kwargs.values()]
        return around(owner, method.__name__, functools.partial(method, *args, **kwargs), arguments)

    return routed


def _after(owner: type, name: str, then: Callable[[Java, Java], None]) -> None:
    method = getattr(owner, name)

    @functools.wraps(method)
    def followed(self: object, *args: object, **kwargs: object) -> object:
        result = method(self, *args, **kwargs)
        then(self, result)
        return result

    setattr(owner, name, followed)
