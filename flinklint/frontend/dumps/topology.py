"""The checks that every list of nodes in a dump must pass before it becomes a graph."""

from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeAlias

from flinklint import limits
from flinklint.frontend.dumps.values import Value
from flinklint.generator.parallelism import HIGHEST_MAX_PARALLELISM, UNDECIDED
from flinklint.provenance.origin import Setting

NodeId: TypeAlias = int | str
UNNAMED_JOB = "(unnamed job)"
CYCLE_SHOWN = 8  # nodes


def node_id(value: Value) -> NodeId:
    return value.text() if isinstance(value.data, str) else value.integer()


def read_parallelism(value: Value) -> Setting[int]:
    if value.integer(UNDECIDED, HIGHEST_MAX_PARALLELISM) == 0:
        raise value.error(f"{value.label} must be at least 1, or -1 for undecided.")
    return Setting(value.integer(), value.origin)


def nodes_by_id(nodes: Value) -> dict[NodeId, Value]:
    """The objects of an array by their `id`, in its order: at least one, and no ID twice."""
    items = nodes.items()
    if not items:
        raise nodes.error(f"{nodes.label} is empty, so the dump holds no operators.")
    check_size(len(items), nodes)
    found: dict[NodeId, Value] = {}
    for node in items:
        first = found.setdefault(node_id(node["id"]), node)
        if first is not node:
            cause = f"Duplicate node: {node.label} has the same `id` as {first.label}."
            raise node["id"].error(cause)
    return found


def check_size(operators: int, where: Value) -> None:
    if operators > limits.OPERATORS:
        raise where.error(f"The job has more than the limit of {limits.OPERATORS:,} operators.")


def upstream_first(
    nodes: Mapping[NodeId, Value], inputs: Callable[[Value], Iterable[Value]]
) -> list[NodeId]:
    """The IDs in a topological order. Refuses a missing node and a cycle.

    `inputs` gives the values by which one node names the nodes that it reads.
    """
    references: dict[NodeId, dict[NodeId, Value]] = {}
    for key, node in nodes.items():
        references[key] = {node_id(reference): reference for reference in inputs(node)}
        for source, reference in references[key].items():
            if source not in nodes:
                cause = f"Node {key} reads from node {source}, which is missing from the dump."
                raise reference.error(cause)
    try:
        return list(TopologicalSorter(references).static_order())
    except CycleError as error:
        cycle = error.args[1]
        shown = cycle if len(cycle) <= CYCLE_SHOWN else [*cycle[:CYCLE_SHOWN], "...", cycle[-1]]
        cause = f"The nodes form a cycle: {' → '.join(map(str, shown))}."
        raise references[cycle[-1]][cycle[-2]].error(cause) from None
