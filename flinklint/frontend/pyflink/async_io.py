"""PyFlink's AsyncDataStream, whose operator fuses and chains like a `map`."""

from flinklint.frontend.pyflink.api import ApiObject, changing
from flinklint.frontend.pyflink.refusals import reject
from flinklint.frontend.pyflink.stream import DataStream, as_stream
from flinklint.frontend.pyflink.types import declared
from flinklint.generator.operators import Trait


class AsyncDataStream(ApiObject):
    @staticmethod
    def ordered_wait(
        data_stream: object,
        async_function: object,
        timeout: object,
        capacity: object = 100,
        output_type: object = None,
    ) -> DataStream:
        return _wait(data_stream, output_type)

    @staticmethod
    def ordered_wait_with_retry(
        data_stream: object,
        async_function: object,
        timeout: object,
        async_retry_strategy: object,
        capacity: object = 100,
        output_type: object = None,
    ) -> DataStream:
        return _wait(data_stream, output_type)

    unordered_wait = ordered_wait
    unordered_wait_with_retry = ordered_wait_with_retry


def _wait(stream: object, output_type: object) -> DataStream:
    flow = as_stream(stream)._flow
    if flow.pipeline.thread_mode:
        reject(
            "Asynchronous functions cannot run in thread mode.",
            "Set `python.execution-mode` to `process`.",
            "Exception",
        )
    return DataStream(
        flow.operator("async wait operator", changing(), declared(output_type), Trait.PYTHON)
    )
