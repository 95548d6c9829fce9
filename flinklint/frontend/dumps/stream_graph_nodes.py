"""The nodes and edges of a StreamGraph dump."""

from collections.abc import Mapping, Sequence

from flinklint import limits
from flinklint.frontend.dumps.stream_graph_calls import Calls
from flinklint.frontend.dumps.stream_graph_format import FIELDS, refuse_unknown_fields
from flinklint.frontend.dumps.stream_graph_settings import Declared, read_resources
from flinklint.frontend.dumps.topology import NodeId, node_id, nodes_by_id, upstream_first
from flinklint.frontend.dumps.traits import infer_operators
from flinklint.frontend.dumps.values import Value
from flinklint.generator import options
from flinklint.generator.operators import DEFAULT_SLOT_SHARING_GROUP, MemoryUse, Trait
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.partitioners import ExchangeMode, Partitioner
from flinklint.generator.stream_edges import default_partitioner, reject_uneven_forward
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.provenance.origin import Authority, Setting
from flinklint.provenance.unknown import Unknown
from flinklint.redaction import redacted


def add_nodes(
    graph: StreamGraph, nodes: Value, calls: Calls, cluster_default: Setting[Parallelism]
) -> dict[StreamNode, Value]:
    """Fill the graph, and give each node's entry. Nodes count as made in the order of the dump."""
    entries = nodes_by_id(nodes)
    order = upstream_first(entries, lambda entry: map(_source, entry.items_of("inputs")))
    if sum(len(entry.items_of("inputs")) for entry in entries.values()) > limits.EDGES:
        raise nodes.error(f"The job has more than {limits.EDGES:,} edges.")
    declared = {key: Declared(entry, calls, graph.configuration) for key, entry in entries.items()}
    by_id = {
        key: _node(graph, number, declared[key], cluster_default)
        for number, key in zip(_numbers(list(entries)), entries, strict=True)
    }
    graph.nodes = list(by_id.values())
    for key, node in by_id.items():
        for entry in entries[key].items_of("inputs"):
            _connect(graph, by_id[node_id(_source(entry))], node, entry, calls)
    infer_operators(graph)
    for key in order:
        _override_inferred(by_id[key], declared[key])
        _set_slot_group(by_id[key], declared[key])
        _order_outputs(by_id[key], entries[key], by_id)
    for edge in graph.edges:
        reject_uneven_forward(edge)
    return {node: entries[key] for key, node in by_id.items()}


def _numbers(ids: list[NodeId]) -> Sequence[int]:
    """Flink's own where the dump has them: release 1.11 orders sources by their hash."""
    numbers = sorted(key for key in ids if isinstance(key, int))
    return numbers if numbers == ids else range(1, len(ids) + 1)


def _source(entry: Value) -> Value:
    """An input is the ID of a node, or an object that has it."""
    return entry["id"] if isinstance(entry.data, dict) else entry


def _node(
    graph: StreamGraph, number: int, declared: Declared, cluster_default: Setting[Parallelism]
) -> StreamNode:
    entry = declared.entry
    refuse_unknown_fields(entry, FIELDS["node"])
    name = redacted(entry["name"].text())
    node = StreamNode(number, name, declared.origin, declared.parallelism(cluster_default))
    node.parallelism_configured = declared.parallelism_configured()
    node.max_parallelism = declared.max_parallelism() or _default_max_parallelism(graph, entry)
    node.uid = declared.text("uid")
    node.uid_hash = declared.uid_hash()
    node.min_resources = read_resources(entry.get("min_resources"))
    node.preferred_resources = (
        read_resources(entry.get("preferred_resources")) or node.min_resources
    )
    node.slot_memory = frozenset(
        use.choice(MemoryUse.__members__) for use in entry.items_of("slot_memory")
    )
    if description := entry.get("description"):
        node.description = redacted(description.text())
    if group := entry.get("co_location_group"):
        node.co_location_group = group.text()
    if timeout := entry.get("buffer_timeout"):
        node.buffer_timeout = Setting(timeout.integer(-1), declared.decider("buffer_timeout"))
    if weight := entry.get("operator_memory_weight"):
        node.operator_memory_weight = weight.integer(0)
    return node


def _default_max_parallelism(graph: StreamGraph, entry: Value) -> Setting[int | Unknown] | None:
    """-1 says that the job's own did not reach the node. One that is given only now still does."""
    default = graph.configuration.width(options.MAX_PARALLELISM)
    known_to_dump = default and default.origin.authority is Authority.JOB
    return None if known_to_dump and entry.get("max_parallelism") else default


def _connect(
    graph: StreamGraph, source: StreamNode, target: StreamNode, entry: Value, calls: Calls
) -> None:
    edge = StreamEdge(source, target, default_partitioner(graph, source, target))
    if not isinstance(entry.data, dict):
        return
    refuse_unknown_fields(entry, FIELDS["input"])
    if kind := entry.get("partitioner"):
        origin = calls.decider(entry, "partitioner", kind, Authority.OPERATOR)
        edge.partitioner = Setting(kind.choice(Partitioner.__members__), origin)
    if name := entry.get("ship_strategy"):
        edge.partitioner_name = redacted(name.text())
    if identity := entry.get("partitioner_id"):
        edge.partitioner_identity = (node_id(identity),)
    if number := entry.get("input_number"):
        edge.input_number = number.integer(0)
    if mode := entry.get("exchange_mode"):
        edge.exchange_mode = mode.choice(ExchangeMode.__members__)
    if tag := entry.get("output_tag"):
        edge.output_tag = tag.text()
    if persistent := entry.get("persistent"):
        edge.persistent = persistent.boolean()
    if union := entry.get("union"):
        edge.union = calls.origin(union, Authority.OPERATOR, union)
    edge.discarded = tuple(
        Setting(
            lost["partitioner"].choice(Partitioner.__members__),
            calls.origin(lost.get("call"), Authority.OPERATOR, lost),
        )
        for lost in entry.items_of("discarded")
    )


def _override_inferred(node: StreamNode, declared: Declared) -> None:
    """What the entry states replaces what was guessed from its name."""
    if (traits := declared.traits()) is not None:
        node.traits = traits if node.in_edges else traits | Trait.SOURCE
    node.chaining = declared.chaining() or node.chaining


def _set_slot_group(node: StreamNode, declared: Declared) -> None:
    """A group that the node would inherit anyway counts as inherited, unless a call set it."""
    groups = {edge.source.slot_group.value for edge in node.in_edges}
    if len(groups) == 1:
        node.slot_group = node.in_edges[0].source.slot_group
    group = declared.text("slot_sharing_group")
    if group is None:
        return
    by_call = declared.entry.has("set_by") and group.origin.authority is Authority.OPERATOR
    if by_call or group.value != node.slot_group.value:
        node.slot_group = group
        node.slot_group_declared = by_call or group.value != DEFAULT_SLOT_SHARING_GROUP


def _order_outputs(node: StreamNode, entry: Value, nodes: Mapping[NodeId, StreamNode]) -> None:
    outputs = entry.get("outputs")
    if outputs is None:
        return
    edges: dict[StreamNode | None, list[StreamEdge]] = {}
    for edge in reversed(node.out_edges):
        edges.setdefault(edge.target, []).append(edge)
    targets = (edges.get(nodes.get(node_id(target))) for target in outputs.items())
    ordered = [remaining.pop() for remaining in targets if remaining]
    if not len(ordered) == len(node.out_edges) == len(outputs.items()):
        raise outputs.error(f"{outputs.label} must list exactly the nodes that read this one.")
    node.out_edges = ordered
