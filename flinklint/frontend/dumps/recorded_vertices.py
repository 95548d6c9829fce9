"""The vertices of a JobGraph as Flink's REST API gives them."""

from collections.abc import Mapping
from typing import NamedTuple

from flinklint.frontend.dumps.chain_text import Chain, parse_chain, unescaped
from flinklint.frontend.dumps.topology import (
    NodeId,
    check_size,
    nodes_by_id,
    read_parallelism,
    upstream_first,
)
from flinklint.frontend.dumps.values import Value
from flinklint.generator.hashes import is_hex_id
from flinklint.generator.job_graph import ResultPartitionType
from flinklint.generator.parallelism import HIGHEST_MAX_PARALLELISM
from flinklint.provenance.origin import Origin, Setting
from flinklint.redaction import redacted

_EXCHANGES = {kind.name.lower(): kind for kind in ResultPartitionType} | {
    "pipelined": ResultPartitionType.PIPELINED_BOUNDED
}


class RecordedInput(NamedTuple):
    producer: str
    ship_strategy: Value
    result_type: ResultPartitionType


class RecordedVertex(NamedTuple):
    """A plan alone has no name, max parallelism or slot sharing group."""

    id: str
    origin: Origin
    name: str | None
    chain: Chain
    parallelism: Setting[int]
    max_parallelism: Setting[int] | None
    slot_group: Setting[str] | None
    inputs: list[RecordedInput]


def read_vertices(plan: Value, details: Value | None) -> list[RecordedVertex]:
    """Join a plan's nodes with the `vertices` of the job's details, in the order of those."""
    nodes = nodes_by_id(plan["nodes"])
    order = upstream_first(nodes, lambda node: [edge["id"] for edge in node.items_of("inputs")])
    listed: Mapping[NodeId, Value] = {}
    if details and details.items():
        listed = nodes_by_id(details)
        for key, vertex in listed.items():
            if key not in nodes:
                raise vertex["id"].error(f"The node of {vertex.label} is missing from the plan.")
    vertices, operators = [], 0
    for key in dict.fromkeys([*listed, *order]):
        vertices.append(_vertex(nodes[key], listed.get(key)))
        operators += len(vertices[-1].chain.operators)
        check_size(operators, nodes[key])
    return vertices


def _vertex(node: Value, details: Value | None) -> RecordedVertex:
    description = node["description"]
    name = redacted(details["name"].text()) if details else None
    # The details follow a job that was rescaled; its plan may not.
    parallelism = (details or node)["parallelism"]
    limit = details.get("maxParallelism") if details else None
    group = details.get("slotSharingGroupId") if details else None
    limited = limit and limit.integer(highest=HIGHEST_MAX_PARALLELISM) > 0
    return RecordedVertex(
        id=_vertex_id(node["id"]),
        origin=description.origin,
        name=name,
        chain=parse_chain(redacted(unescaped(description.text())), name),
        parallelism=read_parallelism(parallelism),
        max_parallelism=Setting(limit.integer(), limit.origin) if limit and limited else None,
        slot_group=Setting(group.text(), group.origin) if group else None,
        inputs=[_input(edge) for edge in node.items_of("inputs")],
    )


def _input(edge: Value) -> RecordedInput:
    exchange = edge.get("exchange")
    result_type = exchange.choice(_EXCHANGES) if exchange else _EXCHANGES["pipelined"]
    return RecordedInput(edge["id"].text(), edge["ship_strategy"], result_type)


def _vertex_id(value: Value) -> str:
    if not is_hex_id(value.text()):
        raise value.error(f"{value.label} must be a vertex ID of 32 hexadecimal digits.")
    return value.text()
