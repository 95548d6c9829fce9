"""Windowed streams. Whatever the function, a window is one keyed Python operator."""

from typing import TYPE_CHECKING, Self

from flinklint.frontend.pyflink.api import changing
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.functions import class_name, expect
from flinklint.frontend.pyflink.holder import StreamHolder
from flinklint.frontend.pyflink.keyed import keyed
from flinklint.frontend.pyflink.stream import DataStream, as_stream
from flinklint.frontend.pyflink.types import StreamType, declared
from flinklint.frontend.pyflink.window_assigners import describe_assigner
from flinklint.generator.operators import Trait
from flinklint.interpreter.host import External

if TYPE_CHECKING:
    from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment

_WINDOW = Trait.PYTHON | Trait.WINDOW | Trait.AGGREGATE


class WindowedStream(StreamHolder):
    _kind = "Window"

    def __init__(self, keyed_stream: object, window_assigner: object) -> None:
        self._keyed = as_stream(keyed_stream)
        self._assigner = window_assigner
        self._trigger: str | None = None

    def get_execution_environment(self) -> "StreamExecutionEnvironment":
        return self._keyed.get_execution_environment()

    def get_input_type(self) -> StreamType:
        return self._keyed._value_type()

    def trigger(self, trigger: object) -> Self:
        if isinstance(trigger, External):
            names = trigger.name.split(".")
            self._trigger = next((name for name in names if "Trigger" in name), "?")
        else:
            self._trigger = class_name(trigger)
        return self

    def allowed_lateness(self, time_ms: object) -> Self:
        return self

    def side_output_late_data(self, output_tag: object) -> Self:
        return self

    def reduce(
        self, reduce_function: object, window_function: object = None, output_type: object = None
    ) -> DataStream:
        if window_function is None and output_type is None:
            output_type = self.get_input_type()
        return self._incremental(reduce_function, window_function, output_type)

    def aggregate(
        self,
        aggregate_function: object,
        window_function: object = None,
        accumulator_type: object = None,
        output_type: object = None,
    ) -> DataStream:
        return self._incremental(aggregate_function, window_function, output_type)

    def apply(self, window_function: object, output_type: object = None) -> DataStream:
        return self._operator([window_function], output_type)

    def process(self, process_window_function: object, output_type: object = None) -> DataStream:
        return self._operator([process_window_function], output_type)

    def _incremental(self, function: object, finish: object, output_type: object) -> DataStream:
        if finish is None:
            return self._operator([function], output_type)
        expect(finish, f"Process{self._kind}Function", f"{self._kind}Function")
        return self._operator([function, finish], output_type)

    def _operator(self, functions: list[object], output_type: object) -> DataStream:
        assigner = describe_assigner(self._assigner)
        traits = _WINDOW | (Trait.EVENT_TIME if assigner.event_time else Trait.NONE)
        origin = changing(self._assigner)
        flow = self._keyed._flow.operator(assigner.name, origin, declared(output_type), traits)
        parts = (assigner.text, self._trigger or assigner.trigger, *map(class_name, functions))
        flow.transformation.description = f"{self._kind}({', '.join(parts)})"
        return DataStream(flow)

    def _missing(self, name: str) -> object:
        return self._keyed if name == "_keyed_stream" else super()._missing(name)

    def _flows(self) -> list[Flow]:
        return self._keyed._flows()


class AllWindowedStream(WindowedStream):
    _kind = "AllWindow"

    def __init__(self, data_stream: object, window_assigner: object) -> None:
        on_one_key = keyed(as_stream(data_stream)._unkeyed(), declared(None), constant=True)
        super().__init__(on_one_key, window_assigner)
