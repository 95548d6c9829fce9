"""The nodes of a compiled plan as the planner's ExecNodes."""

import re
from collections.abc import Mapping, Sequence

from flinklint.frontend.dumps.compiled_tables import is_event_time, read_table
from flinklint.frontend.dumps.topology import NodeId, node_id, upstream_first
from flinklint.frontend.dumps.values import Value
from flinklint.frontend.table.planner.exec_nodes import Exchange, ExecNode, Sink, TableSourceScan
from flinklint.generator.partitioners import Partitioner

_DISTRIBUTIONS = {
    "HASH": Partitioner.HASH,
    "SINGLETON": Partitioner.GLOBAL,
    "BROADCAST": Partitioner.BROADCAST,
    "KEEP_INPUT_AS_IS": Partitioner.FORWARD_FOR_CONSECUTIVE_HASH,
}
_SOURCES = ("TableSourceScan", "Values")


def read_nodes(entries: Mapping[NodeId, Value], edges: Value) -> dict[NodeId, ExecNode]:
    """The nodes in the order of `entries`."""
    inputs: dict[Value, list[Value]] = {entry: [] for entry in entries.values()}
    for edge in edges.items():
        target = node_id(edge["target"])
        if target not in entries:
            cause = f"{edge.label} leads to node {target}, which is missing from the dump."
            raise edge["target"].error(cause)
        inputs[entries[target]].append(edge["source"])
    nodes: dict[NodeId, ExecNode] = {}
    for key in upstream_first(entries, inputs.__getitem__):
        sources = [node_id(source) for source in inputs[entries[key]]]
        nodes[key] = _node(entries[key], [nodes[source] for source in sources])
        nodes[key].number = entries[key]["id"].integer()
        if nodes[key].kind == "Match":
            nodes[key].event_time = _has_event_time(entries[sources[0]])
    return {key: nodes[key] for key in entries}


def is_batch(entry: Value) -> bool:
    return entry["type"].text().startswith("batch-")


def _node(entry: Value, inputs: Sequence[ExecNode]) -> ExecNode:
    origin, kind = entry["type"].origin, _kind(entry["type"])
    _check_inputs(entry, kind, len(inputs))
    if kind == "TableSourceScan":
        source = entry["scanTableSource"]
        scan = TableSourceScan(read_table(source["table"], origin))
        abilities = (ability["type"].text() for ability in source.items_of("abilities"))
        scan.event_time = "WatermarkPushDown" in abilities
        return scan
    if kind == "Sink":
        return _sink(entry, inputs[0])
    if kind == "Exchange":
        return _exchange(entry, inputs[0])
    return ExecNode(kind, origin, inputs)


def _kind(node_type: Value) -> str:
    """`GroupAggregate` for `stream-exec-group-aggregate_1`."""
    match = re.fullmatch(r"(?:stream|batch)-exec-([a-z-]+)_\d+", node_type.text())
    if match is None:
        raise node_type.error(f"{node_type.label} must be a node type like `stream-exec-calc_1`.")
    return match[1].title().replace("-", "")


def _check_inputs(entry: Value, kind: str, count: int) -> None:
    expected = len(entry.items_of("inputProperties")) or int(kind not in _SOURCES)
    if count != expected or (kind in _SOURCES and count):
        cause = (
            f"Node {entry['id'].data} takes {expected} input(s), but {count} edge(s) lead to it."
        )
        raise entry["id"].error(cause)


def _sink(entry: Value, source: ExecNode) -> Sink:
    origin = entry["type"].origin
    sink = Sink(source, read_table(entry["dynamicTableSink"]["table"], origin), origin)
    sink.updating = any(kind.text() != "INSERT" for kind in entry.items_of("inputChangelogMode"))
    materialize = entry.get("requireUpsertMaterialize")
    sink.materialize = materialize is not None and materialize.boolean()
    sink.event_time = _has_event_time(entry)
    return sink


def _exchange(entry: Value, source: ExecNode) -> Exchange:
    requirements = entry["inputProperties"].items()
    if not requirements:
        raise entry["inputProperties"].error(f"{entry.label} does not say how it distributes.")
    partitioner = requirements[0]["requiredDistribution"]["type"].choice(_DISTRIBUTIONS)
    keys = None
    if is_batch(entry) and partitioner is Partitioner.HASH:
        keys = re.search(r"\bhash\[([^\]]*)", entry["description"].text())
    return Exchange(source, partitioner, entry["type"].origin, keys[1].split(", ") if keys else ())


def _has_event_time(entry: Value) -> bool:
    row = entry.get("outputType")
    fields = row.items_of("fields") if row and row.has("fields") else []
    return any(is_event_time(field["fieldType"]) for field in fields)
