"""Pairs of streams, and their two-input operators."""

from flinklint.frontend.pyflink.api import changing
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.functions import expect, function_traits
from flinklint.frontend.pyflink.holder import StreamHolder
from flinklint.frontend.pyflink.opaque import OpaqueStream
from flinklint.frontend.pyflink.refusals import reject
from flinklint.frontend.pyflink.stream import DataStream, as_stream
from flinklint.frontend.pyflink.types import TypeInformation, declared, differ, spelled
from flinklint.generator.operators import Trait
from flinklint.interpreter.host import driver


class BroadcastStream(StreamHolder):
    def __init__(self, input_stream: object, broadcast_state_descriptors: object) -> None:
        self.input_stream = as_stream(input_stream)
        self.broadcast_state_descriptors = broadcast_state_descriptors

    def _flows(self) -> list[Flow]:
        return self.input_stream._flows()


class _Pair(StreamHolder):
    def __init__(self, stream1: object, stream2: object) -> None:
        self.stream1 = as_stream(stream1)
        self.stream2 = as_stream(stream2)

    def _operator(self, name: str, output_type: object, traits: Trait) -> DataStream:
        first, second = self._flows()
        return DataStream(first.operator(name, changing(), declared(output_type), traits, second))

    def _flows(self) -> list[Flow]:
        return [self.stream1._flow, self.stream2._flow]


class ConnectedStreams(_Pair):
    def key_by(
        self, key_selector1: object, key_selector2: object, key_type: object = None
    ) -> "ConnectedStreams":
        return ConnectedStreams(
            self.stream1.key_by(key_selector1, key_type),
            self.stream2.key_by(key_selector2, key_type),
        )

    def map(self, func: object, output_type: object = None) -> DataStream:
        expect(func, "CoMapFunction")
        return self._apply("Co-Map", func, output_type)

    def flat_map(self, func: object, output_type: object = None) -> DataStream:
        expect(func, "CoFlatMapFunction")
        return self._apply("Co-Flat Map", func, output_type)

    def process(self, func: object, output_type: object = None) -> DataStream:
        if not isinstance(self.stream2, OpaqueStream):  # which may be a broadcast stream
            expect(func, "CoProcessFunction", "KeyedCoProcessFunction")
        return self._apply("Keyed Co-Process" if self._keyed else "Co-Process", func, output_type)

    @property
    def _keyed(self) -> bool:
        return all(flow.keyed for flow in self._flows())

    def _apply(self, name: str, function: object, output_type: object) -> DataStream:
        if self._keyed:
            self._check_key_types()
        return self._operator(name, output_type, function_traits(function))

    def _check_key_types(self) -> None:
        rows = [flow.type for flow in self._flows() if isinstance(flow.type, TypeInformation)]
        keys = [row._parts[0] for row in rows if row._parts]
        if len(keys) == 2 and differ(*keys):
            reject(
                f"The connected streams have keys of the types {spelled(keys[0])} "
                f"and {spelled(keys[1])}.",
                "Give both `key_by` calls the same `key_type`; without one, a key is pickled.",
            )


class BroadcastConnectedStream(_Pair):
    def process(self, func: object, output_type: object = None) -> DataStream:
        keyed = self.stream1._flow.keyed
        kinds = ("BroadcastProcessFunction", "KeyedBroadcastProcessFunction")
        if kinds[not keyed] in driver().class_names(func) and not isinstance(
            self.stream1, OpaqueStream
        ):
            expect(func, kinds[keyed])
        name = "Keyed-Co-Process-Broadcast" if keyed else "Co-Process-Broadcast"
        traits = function_traits(func) | Trait.BROADCAST_STATE | Trait.STATEFUL
        stream = self._operator(name, output_type, traits)
        stream._flow.transformation.parallelism_configured = True
        return stream


def connect(first: DataStream, second: object) -> ConnectedStreams | BroadcastConnectedStream:
    driver().touch()
    if isinstance(second, BroadcastStream):
        return BroadcastConnectedStream(first, second.input_stream)
    return ConnectedStreams(first, second)
