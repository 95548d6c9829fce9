"""The JobGraph: what Flink really schedules."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from flinklint.generator.breaks import Break
from flinklint.generator.operators import MemoryUse, Resources
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.slots import Slots, slots_for
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown


class ResultPartitionType(Enum):
    PIPELINED_BOUNDED = auto()
    PIPELINED_APPROXIMATE = auto()
    BLOCKING = auto()
    BLOCKING_PERSISTENT = auto()
    HYBRID_FULL = auto()
    HYBRID_SELECTIVE = auto()

    @property
    def is_pipelined(self) -> bool:
        return self.name.startswith("PIPELINED")

    @property
    def is_hybrid(self) -> bool:
        return self.name.startswith("HYBRID")


class StreamConfig:
    """One operator in its chain. `id` is its OperatorID, or None where that cannot be known."""

    vertex: "JobVertex"
    id: str | None = None
    user_id: str | None = None  # from set_uid_hash: tried first when state is restored

    def __init__(self, node: StreamNode, chain_index: int) -> None:
        self.node = node
        self.chain_index = chain_index  # 0 for a chained source, 1 for the head
        self.chained_outputs: list[StreamEdge] = []
        self.followers: list[StreamConfig] = []  # the targets of the chained outputs
        self.non_chained_outputs: list[StreamEdge] = []
        self.managed_memory: dict[MemoryUse, float] = {}

    @property
    def is_chain_start(self) -> bool:
        return self.chain_index == 1

    @property
    def is_chain_end(self) -> bool:
        return self.chain_index > 0 and not self.chained_outputs


class JobVertex:
    """One chain, run as one task per subtask."""

    slot_sharing_group: "SlotSharingGroup"
    index = 0  # its position in JobGraph.vertices
    parallelism_configured = False
    co_location_group: "list[JobVertex] | None" = None
    min_resources: Resources | None = None
    preferred_resources: Resources | None = None
    supports_concurrent_attempts = True
    # What the cluster will use instead of `parallelism`, from the parallelism overrides.
    parallelism_override: Setting[int] | None = None

    def __init__(self, name: str, head: StreamConfig, operators: list[StreamConfig]) -> None:
        self.name = name
        self.head = head
        self.operators = operators  # chained sources, then depth first from the head
        self.parallelism: Setting[Parallelism] = head.node.parallelism
        self.max_parallelism = head.node.max_parallelism
        self.coordinators: list[StreamConfig] = []
        self.input_formats: list[StreamConfig] = []
        self.output_formats: list[StreamConfig] = []
        self.inputs: list[JobEdge] = []  # in physical order
        self.results: list[IntermediateDataSet] = []

    @property
    def id(self) -> str | None:
        return self.head.id

    @property
    def running_parallelism(self) -> Setting[Parallelism]:
        return self.parallelism_override or self.parallelism

    def transitive_out_edges(self) -> list[StreamEdge]:
        """The edges that leave the chain: an operator's own come after those of its followers."""
        backwards: list[StreamEdge] = []
        pending = [self.head]
        while pending:
            operator = pending.pop()
            backwards += reversed(operator.non_chained_outputs)
            pending += operator.followers
        return backwards[::-1]


class IntermediateDataSet:
    """What one output of a vertex produces. Several edges may consume it in BATCH."""

    def __init__(self, producer: JobVertex, result_type: ResultPartitionType) -> None:
        self.producer = producer
        self.result_type = result_type
        self.consumers: list[JobEdge] = []


class JobEdge(NamedTuple):
    """A boundary between two chains. `partitioner` is final, unlike that of `stream_edge`."""

    source: IntermediateDataSet
    target: JobVertex
    partitioner: Partitioner
    ship_strategy: str
    stream_edge: StreamEdge
    breaks: tuple[Break, ...]

    @property
    def distribution(self) -> str:
        return "POINTWISE" if self.partitioner.is_pointwise else "ALL_TO_ALL"


class SlotSharingGroup:
    """Vertices whose subtasks share slots. BATCH has one `default` per pipelined region."""

    def __init__(self, name: str | Unknown, resources: Resources | None) -> None:
        self.name = name
        self.resources = resources
        self.vertices: list[JobVertex] = []

    @property
    def slots(self) -> Slots:
        return slots_for([[vertex.running_parallelism.value for vertex in self.vertices]])


class CheckpointSettings(NamedTuple):
    """Flink's CheckpointCoordinatorConfiguration, with times in milliseconds."""

    enabled: bool | None  # None where that is not known
    origin: Origin
    interval: int | None
    timeout: int
    min_pause: int
    max_concurrent: int
    tolerable_failures: int
    exactly_once: bool
    unaligned: bool
    aligned_timeout: int
    retention: str
    after_tasks_finish: bool


class SavepointRestoreSettings(NamedTuple):
    path: str | Unknown
    allow_non_restored_state: bool
    claim_mode: str


class Artifacts(NamedTuple):
    """Files that travel with the job."""

    cached_files: tuple[str, ...]
    jars: tuple[str, ...]
    classpaths: tuple[str, ...]


class JobGraph(NamedTuple):
    stream_graph: StreamGraph
    vertices: list[JobVertex]  # in Flink's topological order
    operators: Mapping[StreamNode, StreamConfig]
    breaks: Mapping[StreamEdge, tuple[Break, ...]]  # every reason; empty on a chained edge
    slot_sharing_groups: list[SlotSharingGroup]
    approximate_local_recovery: bool
    schedule_mode: str | None  # only releases that have one
    checkpointing: CheckpointSettings
    savepoint_restore: SavepointRestoreSettings | None
    artifacts: Artifacts
    job_configuration: Mapping[str, str]  # only options that flinklint knows, so no credentials
    parallelism_overrides: Setting[Mapping[str, int]]
    # Why some IDs are None, or may differ from those that the cluster computes.
    id_doubt: str | None

    @property
    def name(self) -> str:
        return self.stream_graph.name

    @property
    def job_type(self) -> str:
        return "BATCH" if self.stream_graph.batch else "STREAMING"

    @property
    def edges(self) -> list[JobEdge]:
        return [edge for vertex in self.vertices for edge in vertex.inputs]

    @property
    def slots(self) -> Slots:
        """The slots needed to run every subtask at once."""
        return slots_for(
            [vertex.running_parallelism.value for vertex in group.vertices]
            for group in self.slot_sharing_groups
        )

    @property
    def assumes_default_parallelism(self) -> bool:
        """Whether some chain would form, and IDs move, if P were equal to a literal."""
        return any(
            all(reason.rests_on_default_parallelism for reason in reasons)
            for reasons in self.boundaries
        )

    @property
    def boundaries(self) -> list[tuple[Break, ...]]:
        """The reasons at each place where operators were not chained, or not fused."""
        unfused = (node.unfused for node in self.stream_graph.nodes)
        return [reasons for reasons in (*self.breaks.values(), *unfused) if reasons]
