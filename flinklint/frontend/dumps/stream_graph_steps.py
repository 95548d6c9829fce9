"""The steps of a StreamGraph dump: the script's own operators, before PyFlink fused any."""

from collections.abc import Iterator, Mapping

from flinklint.frontend.dumps.stream_graph_calls import Calls
from flinklint.frontend.dumps.stream_graph_format import FIELDS, refuse_unknown_fields
from flinklint.frontend.dumps.stream_graph_settings import Declared
from flinklint.frontend.dumps.topology import NodeId, node_id
from flinklint.frontend.dumps.values import Value
from flinklint.generator import options
from flinklint.generator.breaks import Break, Cause
from flinklint.generator.fusion import fusion_obstacles
from flinklint.generator.operators import SlotGroup, Trait
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.generator.transformations import PartitionTransformation, PhysicalTransformation
from flinklint.job import Event, Observation
from flinklint.provenance.origin import Authority, Setting
from flinklint.redaction import redacted


class Steps:
    def __init__(
        self, job: Value, graph: StreamGraph, calls: Calls, cluster_default: Setting[Parallelism]
    ) -> None:
        self._graph = graph
        self._calls = calls
        self._entries: dict[PhysicalTransformation, Value] = {}
        self._by_id: dict[NodeId, PhysicalTransformation] = {}
        for entry in job.items_of("steps"):
            step = self._by_id[node_id(entry["id"])] = self._step(entry, cluster_default)
            self._entries[step] = entry

    def assign(self, entries: Mapping[StreamNode, Value]) -> None:
        """Give each node its parts, and the reasons why it did not fuse with the one before."""
        for node, entry in entries.items():
            node.parts = tuple(map(self._named, entry.items_of("steps")))
        for node in entries:
            upstream = [part for edge in node.in_edges for part in edge.source.parts[-1:]]
            for part in node.parts:
                self._link(part, upstream or [part])
                upstream = [part]
            if len(node.in_edges) == 1 and could_fuse(node.in_edges[0]):
                node.unfused = self._obstacles(node.in_edges[0])

    def observations(self, job: Value) -> Iterator[Observation]:
        for entry in job.items_of("observations"):
            related, step = entry.get("related"), entry.get("step")
            yield Observation(
                entry["event"].choice(Event.__members__),
                self._calls.origin(entry.get("call"), Authority.OPERATOR, entry),
                self._calls.origin(related, Authority.OPERATOR, related) if related else None,
                self._named(step) if step else None,
            )

    def _step(self, entry: Value, cluster_default: Setting[Parallelism]) -> PhysicalTransformation:
        refuse_unknown_fields(entry, FIELDS["step"])
        declared = Declared(entry, self._calls, self._graph.configuration)
        step = PhysicalTransformation(
            redacted(entry["name"].text()),
            declared.origin,
            [],
            declared.parallelism(cluster_default),
            declared.traits() or Trait.NONE,
        )
        step.parallelism_configured = declared.parallelism_configured()
        step.max_parallelism = declared.max_parallelism()
        step.uid = declared.text("uid")
        step.uid_hash = declared.uid_hash()
        step.chaining = declared.chaining() or step.chaining
        if group := declared.text("slot_sharing_group"):
            resources = self._graph.slot_group_resources.get(group.value)
            step.slot_group = Setting(SlotGroup(group.value, resources), group.origin)
        step.overwritten = tuple(map(self._overwritten, entry.items_of("overwritten")))
        return step

    def _overwritten(self, entry: Value) -> Setting[object]:
        value = node_id(entry["value"])
        origin = self._calls.origin(entry.get("call"), Authority.OPERATOR, entry)
        return Setting(SlotGroup(value) if isinstance(value, str) else value, origin)

    def _named(self, reference: Value) -> PhysicalTransformation:
        if node_id(reference) not in self._by_id:
            raise reference.error(f"{reference.label} is not the `id` of an entry of `steps`.")
        return self._by_id[node_id(reference)]

    def _link(self, step: PhysicalTransformation, upstream: list[PhysicalTransformation]) -> None:
        if step.inputs or Trait.SOURCE in step.traits:
            return
        step.inputs = list(upstream)
        if forward := self._entries[step].get("forward"):
            origin = self._calls.origin(forward, Authority.OPERATOR, forward)
            step.inputs[0] = PartitionTransformation(upstream[0], Partitioner.FORWARD, origin)

    def _obstacles(self, edge: StreamEdge) -> tuple[Break, ...]:
        enabled, origin = self._graph.configuration.get(options.PYTHON_FUSION)
        if not enabled:
            return (Break(Cause.FUSION_DISABLED, origin),)
        up, down = edge.source.parts[0], edge.target.parts[0]
        return tuple(fusion_obstacles(up, down, len(edge.source.out_edges)))


def could_fuse(edge: StreamEdge) -> bool:
    """Whether nothing but their settings keeps the two ends from being one Python operator."""
    source, target = edge.source, edge.target
    direct = (
        edge.partitioner.value.is_forward or edge.partitioner.origin.authority is Authority.FLINK
    )
    return (
        bool(source.parts and target.parts)
        and Trait.PYTHON in source.traits & target.traits
        and Trait.KEYED not in target.traits
        and len(target.in_edges) == 1
        and direct
        and edge.output_tag is None
    )
