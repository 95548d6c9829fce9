"""Functions that record what a running job does to them. Needs PyFlink.

Python workers run as threads of the script's process, so they all see this module's `SEEN`.
"""

# mypy: disallow-subclassing-any=false

import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pyflink.common import Types
from pyflink.common.watermark_strategy import TimestampAssigner
from pyflink.datastream import KeyedProcessFunction, MapFunction, RuntimeContext
from pyflink.datastream.state import ValueStateDescriptor

SEEN: defaultdict[str, list[Any]] = defaultdict(list)


class Record(MapFunction):
    """Records each value with its subtask, and the operator's widths when it opens."""

    def __init__(self, name: str, slow_subtask: int | None = None) -> None:
        self.name = name
        self.slow_subtask = slow_subtask

    def open(self, context: RuntimeContext) -> None:
        self.subtask = context.get_index_of_this_subtask()
        widths = (
            context.get_number_of_parallel_subtasks(),
            context.get_max_number_of_parallel_subtasks(),
        )
        SEEN[f"{self.name} widths"].append(widths)

    def map(self, value: int) -> int:
        if self.subtask == self.slow_subtask:
            time.sleep(0.3)
        SEEN[self.name].append((self.subtask, value))
        return value


class FailOnce(MapFunction):
    """Fails the job at one value, and records the others."""

    def __init__(self, name: str, at: int) -> None:
        self.name = name
        self.at = at

    def map(self, value: int) -> int:
        if value == self.at and not SEEN["failed"]:
            SEEN["failed"].append(value)
            raise RuntimeError("the planned failure")
        SEEN[self.name].append(value)
        return value


class Count(KeyedProcessFunction):
    def open(self, context: RuntimeContext) -> None:
        self.count = context.get_state(ValueStateDescriptor("count", Types.LONG()))

    def process_element(self, value: int, context: object) -> Iterator[int]:
        self.count.update((self.count.value() or 0) + 1)
        yield self.count.value()


class Assigner(TimestampAssigner):
    def __init__(self, name: str) -> None:
        self.name = name

    def extract_timestamp(self, value: int, record_timestamp: int) -> int:
        SEEN[self.name].append(value)
        return value


def recorded_key(value: int) -> int:
    SEEN["key"].append(value)
    return value


def values(name: str) -> list[int]:
    return [value for _, value in SEEN[name]]


def subtasks(name: str) -> list[int]:
    return [subtask for subtask, _ in SEEN[name]]
