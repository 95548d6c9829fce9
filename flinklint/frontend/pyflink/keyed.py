"""PyFlink's KeyedStream, whose records are rows of a key and a value."""

from typing import TYPE_CHECKING, NoReturn

from flinklint.frontend.pyflink.api import changing
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.functions import expect
from flinklint.frontend.pyflink.refusals import reject
from flinklint.frontend.pyflink.stream import DataStream
from flinklint.frontend.pyflink.types import StreamType, TypeInformation, declared
from flinklint.generator.operators import KEY_EXTRACTOR, VALUE_EXTRACTOR, Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.interpreter.host import driver

if TYPE_CHECKING:
    from flinklint.frontend.pyflink.windows import WindowedStream


class KeyedStream(DataStream):
    def __init__(
        self, j_keyed_stream: object, original_data_type_info: object, origin_stream: object
    ) -> None:
        super().__init__(j_keyed_stream)
        self._origin_flow = DataStream(origin_stream)._flow

    def process(self, func: object, output_type: object = None) -> DataStream:
        expect(func, "KeyedProcessFunction")
        return self._apply("KEYED PROCESS", func, declared(output_type))

    def reduce(self, func: object) -> DataStream:
        expect(func, "ReduceFunction", or_callable=True)
        return self._reduced()

    def sum(self, position_to_sum: object = 0) -> DataStream:
        return self._reduced()

    def min(self, position_to_min: object = 0) -> DataStream:
        return self._reduced()

    def max(self, position_to_max: object = 0) -> DataStream:
        return self._reduced()

    def min_by(self, position_to_min_by: object = 0) -> DataStream:
        return self._reduced()

    def max_by(self, position_to_max_by: object = 0) -> DataStream:
        return self._reduced()

    def window(self, window_assigner: object) -> "WindowedStream":
        from flinklint.frontend.pyflink.windows import WindowedStream

        return WindowedStream(self, window_assigner)

    def count_window(self, size: object, slide: object = 0) -> "WindowedStream":
        from flinklint.frontend.pyflink import window_assigners

        if slide == 0:
            return self.window(window_assigners.CountTumblingWindowAssigner(size))
        return self.window(window_assigners.CountSlidingWindowAssigner(size, slide))

    def _reduced(self) -> DataStream:
        traits = Trait.PYTHON | Trait.VOLATILE_STATE
        return DataStream(self._flow.operator("Reduce", changing(), self._value_type(), traits))

    def _operator(self) -> NoReturn:
        reject(
            f"`{driver().origin().label}` cannot be called on a keyed stream.",
            "Call it on the operator that follows `key_by`.",
            "Exception",
        )

    def _repartitionable(self) -> NoReturn:
        reject(
            f"`{driver().origin().label}` cannot change the partitioning of a keyed stream.",
            "Remove either this call or the `key_by`.",
            "Exception",
        )

    def _unkeyed(self) -> Flow:
        return self._origin_flow

    def _values(self) -> Flow:
        return self._flow.hidden(VALUE_EXTRACTOR, changing(), self._value_type())

    def _value_type(self) -> StreamType:
        return self._origin_flow.type


def keyed(flow: Flow, key_type: StreamType, constant: bool) -> KeyedStream:
    origin = changing()
    traits = Trait.PYTHON | Trait.HIDDEN | (Trait.CONSTANT_KEY if constant else Trait.NONE)
    row = TypeInformation("ROW", [key_type, flow.type])
    with_keys = flow.operator(KEY_EXTRACTOR, origin, row, traits)
    return KeyedStream(with_keys.partitioned(Partitioner.HASH, origin), flow.type, flow)
