"""The JSON of `getExecutionPlan()`: a StreamGraph without most of its settings."""

from collections import Counter
from collections.abc import Mapping

from flinklint.frontend.dumps.edges import carries_committables, connect
from flinklint.frontend.dumps.topology import (
    UNNAMED_JOB,
    NodeId,
    node_id,
    nodes_by_id,
    read_parallelism,
    upstream_first,
)
from flinklint.frontend.dumps.traits import infer_operators, planner_kind, planner_number
from flinklint.frontend.dumps.values import Value
from flinklint.generator import options
from flinklint.generator.generate import create_job_graph
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.job_mode import configure_job_mode
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.parallelism import UNDECIDED
from flinklint.generator.partitioners import ExchangeMode, Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.job import Deployment, Form, Job
from flinklint.provenance.origin import Setting
from flinklint.redaction import redacted

SETTINGS_ASSUMED = (
    "An execution plan omits uids, slot sharing groups and chaining calls. "
    "The job is assumed to have none, and no IDs are claimed."
)
SOURCES_GUESSED = (
    "A sink writer never joins the chain of a legacy source, such as `datagen`, but a plan does "
    "not mark those. Only sources with a legacy default name, like `Custom Source`, count as such."
)
PARALLELISM_GUESSED = (
    "The execution plan of a batch job does not say where parallelism was set. Operators at the "
    "default, or else at the commonest parallelism, are shown as left to the scheduler."
)

_BATCH_OPERATORS = (
    "MultipleInput",
    "HashAggregate",
    "LocalHashAggregate",
    "SortAggregate",
    "LocalSortAggregate",
    "HashJoin",
    "SortMergeJoin",
    "NestedLoopJoin",
    "AdaptiveJoin",
)


def read_job(dump: Value, deployment: Deployment) -> Job:
    configuration = deployment.configuration
    name = configuration.get(options.NAME).value or UNNAMED_JOB
    graph = StreamGraph(name, configuration, deployment.version)
    graph.id_doubt = "an execution plan does not carry uids"
    _add_nodes(graph, nodes_by_id(dump["nodes"]))
    configure_job_mode(graph, _is_batch(graph))
    infer_operators(graph)
    _mark_configured_parallelism(graph)
    for node in graph.nodes:
        _complete_settings(graph, node)
    job_graph = create_job_graph(graph)
    remarks = (
        SETTINGS_ASSUMED,
        *([SOURCES_GUESSED] if _source_kind_matters(job_graph) else ()),
        *([PARALLELISM_GUESSED] if graph.dynamic else ()),
    )
    return Job(
        dump.place.path, Form.STREAM_PLAN, job_graph, dump.origin, deployment, remarks=remarks
    )


def _add_nodes(graph: StreamGraph, entries: Mapping[NodeId, Value]) -> None:
    inputs = {entry: entry.items_of("predecessors") for entry in entries.values()}
    order = upstream_first(entries, lambda entry: [edge["id"] for edge in inputs[entry]])
    nodes = {key: _node(entry) for key, entry in entries.items()}
    graph.nodes = sorted(nodes.values(), key=lambda node: node.number)

    # Out-edges follow the order in which the job made their targets. Fused operators and sink
    # parts are numbered last, but each was made before the operators that read it.
    made = {key: planner_number(node.name) or node.number for key, node in nodes.items()}
    for key in reversed(order):
        for edge in inputs[entries[key]]:
            source = node_id(edge["id"])
            made[source] = min(made[source], made[key])
    for key in sorted(nodes, key=lambda key: (made[key], nodes[key].number)):
        for edge in inputs[entries[key]]:
            connect(nodes[node_id(edge["id"])], nodes[key], edge["ship_strategy"])


def _node(entry: Value) -> StreamNode:
    name = entry["type"]
    node = StreamNode(
        entry["id"].integer(),
        redacted(name.text()),
        name.origin,
        read_parallelism(entry["parallelism"]),
    )
    if contents := entry.get("contents"):
        node.description = redacted(contents.text())
    return node


def _is_batch(graph: StreamGraph) -> bool:
    """A plan does not state its mode, but batch queries have operators and edges of their own."""
    return (
        graph.configuration.get(options.RUNTIME_MODE).value == "BATCH"
        or any(planner_kind(node.name) in _BATCH_OPERATORS for node in graph.nodes)
        or any(map(_is_batch_shuffle, graph.edges))
    )


def _is_batch_shuffle(edge: StreamEdge) -> bool:
    """The batch planner alone names the keys, as in `HASH[currency]`."""
    named = edge.partitioner.value is Partitioner.HASH and edge.partitioner_name is not None
    return named and planner_kind(edge.target.name) is not None


def _mark_configured_parallelism(graph: StreamGraph) -> None:
    """A GLOBAL edge forces its target to 1, even where that is the default."""
    commonest = Counter(node.parallelism.value for node in graph.nodes).most_common(1)[0][0]
    default = graph.configuration.width(options.DEFAULT_PARALLELISM)
    unset = (UNDECIDED, default.value if default else commonest)
    for node in graph.nodes:
        node.parallelism_configured = node.parallelism.value not in unset or any(
            edge.partitioner.value is Partitioner.GLOBAL for edge in node.in_edges
        )


def _complete_settings(graph: StreamGraph, node: StreamNode) -> None:
    node.max_parallelism = graph.configuration.width(options.MAX_PARALLELISM)
    if node.parallelism.value == UNDECIDED and not graph.dynamic:
        node.parallelism = graph.configuration.default_parallelism
    for number, edge in enumerate(node.in_edges, 1):
        if node.chaining.value is ChainingStrategy.HEAD_WITH_SOURCES:
            edge.input_number = number
        if graph.batch and carries_committables(edge):
            edge.exchange_mode = ExchangeMode.BATCH
        elif graph.dynamic and edge.partitioner.value is Partitioner.FORWARD:
            edge.partitioner = Setting(Partitioner.FORWARD_FOR_UNSPECIFIED, edge.partitioner.origin)


def _source_kind_matters(graph: JobGraph) -> bool:
    """Whether a writer is fed, by a forward edge, from a chain that starts at a source."""
    return any(
        Trait.YIELDING in edge.target.traits
        and edge.partitioner.value.is_forward
        and len(edge.target.in_edges) == 1
        and Trait.SOURCE in graph.operators[edge.source].vertex.head.node.traits
        for edge in graph.stream_graph.edges
    )
