"""PyFlink's DataStream."""

from typing import TYPE_CHECKING, Self

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink import sinks
from flinklint.frontend.pyflink.api import changing, result_of
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.functions import expect, function_traits
from flinklint.frontend.pyflink.holder import StreamHolder
from flinklint.frontend.pyflink.operator_settings import (
    OperatorSettings,
    force_non_parallel,
    is_forced,
    stays_serial,
)
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.pyflink.refusals import in_range, reject
from flinklint.frontend.pyflink.sinks import DataStreamSink
from flinklint.frontend.pyflink.types import StreamType, TypeInformation, declared, differ, spelled
from flinklint.frontend.pyflink.watermarks import assign_watermarks
from flinklint.generator.operators import CUSTOM_PARTITIONER, VALUE_EXTRACTOR, ChainingStrategy
from flinklint.generator.parallelism import HIGHEST_MAX_PARALLELISM
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.transformations import (
    CacheTransformation,
    PhysicalTransformation,
    Transformation,
    UnionTransformation,
)
from flinklint.interpreter.host import driver
from flinklint.job import Gap
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment
    from flinklint.frontend.pyflink.environment_settings import ExecutionConfig
    from flinklint.frontend.pyflink.keyed import KeyedStream
    from flinklint.frontend.pyflink.windows import AllWindowedStream


class DataStream(OperatorSettings, StreamHolder):
    def __init__(self, j_data_stream: object) -> None:
        if not isinstance(j_data_stream, Flow):
            from flinklint.frontend.pyflink.java import flow_from_java

            j_data_stream = flow_from_java(j_data_stream)
        self._flow = j_data_stream

    # Settings that a sink does not have

    def set_max_parallelism(self, max_parallelism: object) -> Self:
        operator, origin = self._operator(), changing(max_parallelism)
        width = in_range(max_parallelism, "Max parallelism", 1, HIGHEST_MAX_PARALLELISM)
        if not (is_forced(operator) and stays_serial(operator, width, "max parallelism", origin)):
            operator.max_parallelism = Setting(width, origin)
        return self

    def force_non_parallel(self) -> Self:
        force_non_parallel(self._operator(), changing())
        return self

    def start_new_chain(self) -> Self:
        self._operator().chaining = Setting(ChainingStrategy.HEAD, changing())
        return self

    def set_buffer_timeout(self, timeout_millis: object) -> Self:
        operator, timeout = self._operator(), in_range(timeout_millis, "A buffer timeout", -1)
        if isinstance(timeout, int):
            operator.buffer_timeout = Setting(timeout, changing(timeout_millis))
        return self

    def get_name(self) -> str:
        return self._operator().name

    def get_type(self) -> StreamType:
        return self._flow.type

    def get_execution_environment(self) -> "StreamExecutionEnvironment":
        from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment

        return StreamExecutionEnvironment(self._flow.pipeline)

    def get_execution_config(self) -> "ExecutionConfig":
        return self.get_execution_environment().get_config()

    # Operators

    def map(self, func: object, output_type: object = None) -> "DataStream":
        expect(func, "MapFunction", or_callable=True)
        return self._apply("Map", func, declared(output_type))

    def flat_map(self, func: object, output_type: object = None) -> "DataStream":
        expect(func, "FlatMapFunction", or_callable=True)
        return self._apply("FlatMap", func, declared(output_type))

    def filter(self, func: object) -> "DataStream":
        expect(func, "FilterFunction", or_callable=True)
        return self._apply("Filter", func, self._value_type())

    def process(self, func: object, output_type: object = None) -> "DataStream":
        return self._apply("PROCESS", func, declared(output_type))

    def project(self, *field_indexes: object) -> "DataStream":
        flow = self._values()
        if isinstance(flow.type, TypeInformation) and flow.type._kind != "TUPLE":
            reject("Only a stream whose type is `Types.TUPLE` can be projected.", kind="Exception")
        parts = flow.type._parts if isinstance(flow.type, TypeInformation) else ()
        fields = [
            parts[index]
            if isinstance(index, int) and 0 <= index < len(parts)
            else Unknown("a type")
            for index in field_indexes
        ]
        return DataStream(flow.operator("Projection", changing(), TypeInformation("TUPLE", fields)))

    def assign_timestamps_and_watermarks(self, watermark_strategy: object) -> "DataStream":
        return DataStream(assign_watermarks(self._flow, watermark_strategy))

    def get_side_output(self, output_tag: object) -> "DataStream":
        from flinklint.frontend.pyflink.side_outputs import side_output

        return DataStream(side_output(self._flow.pipeline, self._operator(), output_tag))

    def cache(self) -> "CachedDataStream":
        cache = CacheTransformation(self._operator(), changing())
        self._flow.pipeline.caches.append(cache)
        return CachedDataStream(self._flow._replace(transformation=cache))

    # Partitioning

    def key_by(self, key_selector: object, key_type: object = None) -> "KeyedStream":
        from flinklint.frontend.pyflink.keyed import keyed

        expect(key_selector, "KeySelector", or_callable=True)
        constant = driver().facts(key_selector, "get_key").constant
        return keyed(self._unkeyed(), declared(key_type), constant)

    def window_all(self, window_assigner: object) -> "AllWindowedStream":
        from flinklint.frontend.pyflink.windows import AllWindowedStream

        return AllWindowedStream(self, window_assigner)

    def forward(self) -> "DataStream":
        return self._partitioned(Partitioner.FORWARD)

    def rebalance(self) -> "DataStream":
        return self._partitioned(Partitioner.REBALANCE)

    def rescale(self) -> "DataStream":
        return self._partitioned(Partitioner.RESCALE)

    def shuffle(self) -> "DataStream":
        return self._partitioned(Partitioner.SHUFFLE)

    def broadcast(self, broadcast_state_descriptor: object = None, *others: object) -> object:
        stream = self._partitioned(Partitioner.BROADCAST)
        if broadcast_state_descriptor is None:
            return stream
        from flinklint.frontend.pyflink.connected import BroadcastStream

        return BroadcastStream(stream, [broadcast_state_descriptor, *others])

    def partition_custom(self, partitioner: object, key_selector: object) -> "DataStream":
        flow, origin = self._repartitionable(), changing()
        numbered = flow.hidden(CUSTOM_PARTITIONER, origin, flow.type)
        partitioned = numbered.partitioned(Partitioner.CUSTOM, origin)
        return DataStream(partitioned.hidden(VALUE_EXTRACTOR, origin, flow.type))

    def union(self, *streams: object) -> "DataStream":
        first, origin = self._values(), changing(*streams)
        others = [as_stream(stream)._values() for stream in streams]
        for other in others:
            if differ(first.type, other.type):
                reject(
                    f"Streams of the types {spelled(first.type)} and {spelled(other.type)} "
                    "cannot be united.",
                    "Give them the same `output_type`; without one, a stream is pickled.",
                )
        united = UnionTransformation([flow.transformation for flow in (first, *others)], origin)
        types = (flow.type for flow in (first, *others) if not isinstance(flow.type, Unknown))
        return DataStream(Flow(first.pipeline, united, next(types, first.type)))

    def connect(self, ds: object) -> object:
        from flinklint.frontend.pyflink.connected import connect

        return connect(self, ds)

    # Sinks

    def print(self, sink_identifier: object = None) -> DataStreamSink:
        return sinks.print_to_stdout(self._values())

    def add_sink(self, sink_func: object) -> DataStreamSink:
        return sinks.add_sink_function(self._values(), sink_func)

    def sink_to(self, sink: object) -> DataStreamSink:
        def redirect(fused: Transformation) -> None:
            self._flow = self._flow._replace(transformation=fused)

        return sinks.add_sink(self._flow, sink, redirect)

    def execute_and_collect(
        self, job_execution_name: object = None, limit: object = None
    ) -> Unknown:
        self._flow = sinks.collect(self._flow, job_execution_name)
        return result_of("execute_and_collect")

    # What the models share, and what differs on a keyed stream

    def _operator(self) -> PhysicalTransformation:
        transformation = self._flow.transformation
        if not isinstance(transformation, PhysicalTransformation):
            method, maker = driver().origin().label, transformation.origin.label
            reject(
                f"`{method}` needs an operator, and `{maker}` does not make one.",
                f"Call it before `{maker}`, or on the operator that follows.",
                "Py4JError",
            )
        return transformation

    def _apply(self, name: str, function: object, output_type: StreamType) -> "DataStream":
        traits = function_traits(function)
        return DataStream(self._flow.operator(name, changing(), output_type, traits))

    def _partitioned(self, partitioner: Partitioner) -> "DataStream":
        return DataStream(self._repartitionable().partitioned(partitioner, changing()))

    def _repartitionable(self) -> Flow:
        return self._flow

    def _unkeyed(self) -> Flow:
        """The stream as it was before any `key_by`."""
        return self._flow

    def _values(self) -> Flow:
        """The stream without keys. On a keyed stream, that takes an operator."""
        return self._flow

    def _value_type(self) -> StreamType:
        return self._flow.type

    def _missing(self, name: str) -> object:
        if name == "_j_data_stream":
            from flinklint.frontend.pyflink.java import JavaStream

            return JavaStream(self._flow)
        return super()._missing(name)

    def _flows(self) -> list[Flow]:
        return [self._flow]


class CachedDataStream(DataStream):
    def invalidate(self) -> None:
        cache = self._flow.transformation
        if isinstance(cache, CacheTransformation) and not cache.inputs:
            cause = "A cache that was invalidated is shown as if it were still read."
            program().doubt(Gap(cause, changing(), SUPPLY), cache)


def as_stream(value: object) -> DataStream:
    """A stream that the current call takes. A source stands in for one that is not known."""
    if isinstance(value, DataStream):
        return value
    from flinklint.frontend.pyflink.opaque import unknown_stream

    return unknown_stream(value)
