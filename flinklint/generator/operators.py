"""Facts about an operator that hold from its transformation through to its place in a chain."""

from enum import Enum, Flag, auto
from typing import NamedTuple

from flinklint.provenance.unknown import Unknown

# PyFlink recognises its hidden operators by these names.
KEY_EXTRACTOR = "_stream_key_by_map_operator"
VALUE_EXTRACTOR = "_keyed_stream_values_operator"
CUSTOM_PARTITIONER = "_partition_custom_map_operator"

DEFAULT_SLOT_SHARING_GROUP = "default"


class Trait(Flag):
    """What an operator is and does. A fused operator has the traits of all its parts."""

    NONE = 0

    # What Flink's generator looks at.
    SOURCE = auto()
    LEGACY = auto()  # with SOURCE or SINK: a SourceFunction or a SinkFunction
    UNBOUNDED = auto()
    SINK = auto()  # a SinkFunction, or any part of an expanded sink
    KEYED = auto()  # reads a keyed stream on some input
    YIELDING = auto()  # never joins a chain that a legacy source heads
    COORDINATED = auto()  # has an OperatorCoordinator, as every new-style source does
    INPUT_FORMAT = auto()
    OUTPUT_FORMAT = auto()
    SINGLE_ATTEMPT = auto()  # does not support concurrent execution attempts
    INPUT_SELECTABLE = auto()
    OUTPUT_AT_END = auto()  # emits only after its input has ended

    # What PyFlink's steps look at.
    PYTHON = auto()  # a Python DataStream operator; Python UDFs of the Table API are not
    THREAD_MODE = auto()
    BROADCAST_STATE = auto()

    # What rules and reports look at.
    HIDDEN = auto()  # added by PyFlink beside the operator that a call stands for
    INTERNAL = auto()  # a later part of a connector; the edge into it is the connector's choice
    NON_PARALLEL = auto()
    STATEFUL = auto()  # a savepoint holds state under its ID
    VOLATILE_STATE = auto()  # names its state at random
    WINDOW = auto()
    AGGREGATE = auto()  # emits far fewer records than it reads
    EVENT_TIME = auto()  # uses timestamps or watermarks
    ASSIGNS_TIMESTAMPS = auto()  # runs a timestamp assigner
    CONSTANT_KEY = auto()  # on a key extractor: every record gets the same key
    PRINT = auto()  # a print or collect sink

    # How much is known.
    PLANNED = auto()  # predicted for Flink's planner: its name and ID are not claimed
    GENERIC = auto()  # stands for a connector that flinklint has no facts about
    OPAQUE = auto()  # stands for whatever code that cannot be read does to a stream


class ChainingStrategy(Enum):
    ALWAYS = auto()
    HEAD = auto()  # start_new_chain()
    NEVER = auto()  # disable_chaining()
    HEAD_WITH_SOURCES = auto()


class MemoryUse(Enum):
    """Flink's ManagedMemoryUseCase. Only OPERATOR is divided among operators by weight."""

    OPERATOR = auto()
    STATE_BACKEND = auto()
    PYTHON = auto()


class Resources(NamedTuple):
    """Flink's ResourceSpec, with memory in bytes. None stands for its UNKNOWN."""

    cpu_cores: float
    task_heap: int
    task_off_heap: int = 0
    managed: int = 0
    external: tuple[tuple[str, float], ...] = ()  # sorted by name


class SlotGroup(NamedTuple):
    """A slot sharing group as an operator declares it."""

    name: str | Unknown
    resources: Resources | None = None
