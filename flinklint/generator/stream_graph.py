"""The StreamGraph: every operator with its effective settings, before any chaining."""

from flinklint.generator.breaks import Break
from flinklint.generator.configuration import Configuration
from flinklint.generator.operators import (
    DEFAULT_SLOT_SHARING_GROUP,
    ChainingStrategy,
    MemoryUse,
    Resources,
    Trait,
)
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.partitioners import ExchangeMode, GlobalExchangeMode, Partitioner
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.generator.versions import FlinkVersion
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown

DEFAULT_STREAMING_JOB_NAME = "Flink Streaming Job"
DEFAULT_BATCH_JOB_NAME = "Flink Batch Job"


class StreamNode:
    """One operator. `origin` is the call, SQL clause or dump entry that made it."""

    parallelism_configured = False
    max_parallelism: Setting[int | Unknown] | None = None
    # An inherited group keeps the origin of the call that declared it.
    slot_group: Setting[str | Unknown] = Setting(DEFAULT_SLOT_SHARING_GROUP)
    slot_group_declared = False
    co_location_group: str | None = None
    chaining: Setting[ChainingStrategy] = Setting(ChainingStrategy.ALWAYS)
    uid: Setting[str | Unknown] | None = None
    uid_hash: Setting[str | Unknown] | None = None
    recorded_id: str | None = None  # the OperatorID, where a dump states it
    description: str | None = None
    buffer_timeout: Setting[int] = Setting(-1)
    min_resources: Resources | None = None
    preferred_resources: Resources | None = None
    slot_memory: frozenset[MemoryUse] = frozenset()
    operator_memory_weight = 0
    # The script's steps that run here, with what each declared: several after fusion. The parts
    # of one Sink V2 all name its SinkTransformation. Empty where a dump does not tell.
    parts: tuple[PhysicalTransformation, ...] = ()
    unfused: tuple[Break, ...] = ()

    def __init__(
        self,
        number: int,
        name: str,
        origin: Origin,
        parallelism: Setting[Parallelism],
        traits: Trait = Trait.NONE,
    ) -> None:
        self.number = number
        self.name = name
        self.origin = origin
        self.parallelism = parallelism
        self.traits = traits
        self.in_edges: list[StreamEdge] = []
        self.out_edges: list[StreamEdge] = []


class StreamEdge:
    """Creating an edge appends it to the edges of both its ends.

    The origin of `partitioner` is the call that asked for it (Authority.OPERATOR), PyFlink's
    alignment (PYFLINK), a dump (DUMP), or Flink where nobody asked (FLINK).
    """

    input_number = 0  # Flink's type number: 0 on a one-input operator, else from 1
    exchange_mode = ExchangeMode.UNDEFINED
    output_tag: str | Unknown | None = None
    partitioner_name: str | None = None  # where Flink prints more than the kind: HASH[currency]
    # Two outputs can share a result only if their partitioners are equal. Those of one kind are,
    # except for HASH and CUSTOM, which need the same identity here.
    partitioner_identity: object = None
    persistent = False  # writes a cache
    union: Origin | None = None  # the union nearest the target that this edge passes through
    discarded: tuple[Setting[Partitioner], ...] = ()  # partitioners that a later one replaced

    def __init__(
        self, source: StreamNode, target: StreamNode, partitioner: Setting[Partitioner]
    ) -> None:
        self.source = source
        self.target = target
        self.partitioner = partitioner
        source.out_edges.append(self)
        target.in_edges.append(self)


class StreamGraph:
    """An acyclic graph of nodes, with the settings of the whole job.

    Chaining, checkpointing and the like are read from `configuration`.
    """

    batch = False
    dynamic = False
    exchange_mode = GlobalExchangeMode.ALL_EDGES_PIPELINED
    recorded = False  # Flink built it, so PLANNED nodes are exact
    # Why generated IDs cannot be known although the nodes give no sign of it.
    id_doubt: str | None = None

    def __init__(self, name: str, configuration: Configuration, version: FlinkVersion) -> None:
        self.name = name
        self.configuration = configuration
        self.version = version
        self.nodes: list[StreamNode] = []  # in the order of their numbers
        self.slot_group_resources: dict[str | Unknown, Resources] = {}

    @property
    def sources(self) -> list[StreamNode]:
        return [node for node in self.nodes if not node.in_edges]

    @property
    def edges(self) -> list[StreamEdge]:
        return [edge for node in self.nodes for edge in node.in_edges]
