"""What an operator's name tells about it, where Flink or PyFlink chose that name."""

import re

from flinklint.generator.operators import (
    CUSTOM_PARTITIONER,
    KEY_EXTRACTOR,
    VALUE_EXTRACTOR,
    ChainingStrategy,
    Trait,
)
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamGraph, StreamNode
from flinklint.provenance.origin import Authority, Setting

_PYTHON_HELPERS = (KEY_EXTRACTOR, VALUE_EXTRACTOR, CUSTOM_PARTITIONER, "Extract-Timestamp")
_PYTHON_NAMES = (*_PYTHON_HELPERS, "PROCESS", "KEYED PROCESS")
_LEGACY_SOURCES = ("Custom Source", "Collection Source", "Socket Stream", "Custom File Source")
_PRINT_SINKS = (
    "Sink: Print to Std. Out",
    "Sink: Print to Std. Err",
    "Sink: Data stream collect sink",
    "Sink: Collect table sink",
)
_ITERATION_ENDS = ("IterationSource-", "IterationSink-")
_FILE_WRITERS = ("StreamingFileWriter", "streaming-writer")
_FILE_SINK_PARTS = ("compact-coordinator", "compact-operator", "PartitionCommitter", "Sink: end")
_SINK_PARTS = (
    "Committer",
    "Global Committer",
    "CompactorCoordinator",
    "CompactorOperator",
    "CompactorCoordinatorPlaceHolder",
    "CompactorOperatorPlaceHolder",
)
_SOURCE = Trait.SOURCE | Trait.STATEFUL
_WRITER = Trait.SINK | Trait.YIELDING
_SINK_PART = Trait.SINK | Trait.INTERNAL


def traits_of(name: str, has_inputs: bool) -> Trait:
    """Nothing but SOURCE is concluded from a name that a user may have chosen."""
    if name.startswith(_ITERATION_ENDS):
        return Trait.INTERNAL
    if not has_inputs:
        legacy = name.removeprefix("Source: ") in _LEGACY_SOURCES or planner_kind(name) == "Values"
        return _SOURCE | Trait.LEGACY if legacy else _SOURCE
    return _sink_traits(name) or _python_traits(name) or _operator_traits(name)


def planner_kind(name: str) -> str | None:
    """`Calc` for `Calc[3]`, and for `Calc(select=[a])` as releases before 1.15 name it."""
    match = re.match(r"(?:Source: )?([A-Z]\w*)(?:\[\d+\]$|\(\w+=\[)", name)
    return match[1] if match else None


def planner_number(name: str) -> int | None:
    """3 for `Calc[3]` and for `orders[3]: Writer`."""
    match = re.search(r"\[(\d{1,9})\](?:: \w+)?$", name)
    return int(match[1]) if match else None


def is_planned(node: StreamNode) -> bool:
    """Whether the planner made this operator, so that no chaining call can have reached it."""
    return planner_number(node.name) is not None


def infer_operators(graph: StreamGraph) -> None:
    """Give the nodes of a connected graph their traits, and the chaining that Flink forces."""
    for node in graph.nodes:
        node.traits = traits_of(node.name, bool(node.in_edges))
        if strategy := _forced_strategy(node.name):
            node.chaining = Setting(strategy, node.origin._replace(authority=Authority.FLINK))
    # Java's async operator yields; PyFlink's, of the same name, does not.
    python = any(Trait.PYTHON in node.traits for node in graph.nodes)
    for node in graph.nodes:
        if node.name == "async wait operator" and not python:
            node.traits |= Trait.YIELDING
        if any(edge.partitioner.value is Partitioner.HASH for edge in node.in_edges):
            node.traits |= _traits_after_hash(node, graph.batch)


def _sink_traits(name: str) -> Trait:
    sink, _, part = name.rpartition(": ")
    if name in _FILE_SINK_PARTS or name == "end: Writer":
        return _SINK_PART | _WRITER if sink == "end" else _SINK_PART
    if sink and part == "Writer":
        return _WRITER
    if sink and part in _SINK_PARTS:
        return _SINK_PART | Trait.STATEFUL if part.endswith("Committer") else _SINK_PART
    if name in _FILE_WRITERS:
        return Trait.SINK | Trait.STATEFUL
    if name in _PRINT_SINKS:
        return Trait.SINK | Trait.LEGACY | Trait.PRINT
    return Trait.SINK | Trait.LEGACY if name.startswith("Sink: ") else Trait.NONE


def _python_traits(name: str) -> Trait:
    fused = name.split(", ")
    if all(part in _PYTHON_HELPERS for part in fused):
        return Trait.PYTHON | Trait.HIDDEN
    if any(part in _PYTHON_NAMES for part in fused):
        return Trait.PYTHON | _operator_traits(fused[0])
    return Trait.HIDDEN if name == "Remove-Timestamp" else Trait.NONE


def _operator_traits(name: str) -> Trait:
    if name.startswith("Split Reader: "):
        return Trait.INTERNAL | Trait.STATEFUL
    if kind := planner_kind(name):
        aggregates = kind.endswith("Aggregate") and "Over" not in kind
        window = Trait.WINDOW if "Window" in kind else Trait.NONE
        return window | Trait.AGGREGATE if aggregates else window
    assigner = r"(?:Window\(|TriggerWindow\()?(?:Tumbling|Sliding|Dynamic|EventTime|ProcessingTime)"
    if re.match(assigner + r"\w*Windows\b", name):
        return Trait.WINDOW | Trait.STATEFUL
    return Trait.NONE


def _traits_after_hash(node: StreamNode, batch: bool) -> Trait:
    """A batch query and a sink may be hash-partitioned without keeping any keyed state."""
    if batch or Trait.SINK in node.traits:
        return Trait.NONE
    return Trait.KEYED if node.name.startswith(VALUE_EXTRACTOR) else Trait.KEYED | Trait.STATEFUL


def _forced_strategy(name: str) -> ChainingStrategy | None:
    if name.startswith(_ITERATION_ENDS):
        return ChainingStrategy.NEVER  # these have no operator to chain
    if name.startswith("Split Reader: ") or name == "CacheWrite":
        return ChainingStrategy.HEAD
    return ChainingStrategy.HEAD_WITH_SOURCES if planner_kind(name) == "MultipleInput" else None
