"""Unions, partitioners and side outputs dissolve into the edges between stream nodes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import ExchangeMode, Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamEdge, StreamGraph, StreamNode
from flinklint.generator.transformations import (
    PartitionTransformation,
    SideOutputTransformation,
    Transformation,
    UnionTransformation,
)
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.provenance.unknown import Unknown


class Route(NamedTuple):
    """What lies between an operator and one of its consumers."""

    upstream: Transformation
    partitions: tuple[PartitionTransformation, ...] = ()  # nearest the consumer first
    output_tag: str | Unknown | None = None
    union: Origin | None = None


def routes(
    stream: Transformation, nodes: Mapping[Transformation, StreamNode]
) -> Iterator[tuple[StreamNode, Route]]:
    """The nodes whose records make up `stream`, in order."""
    pending = [Route(stream)]
    while pending:
        route = pending.pop()
        step = route.upstream
        if step in nodes:
            yield nodes[step], route
            continue
        if isinstance(step, PartitionTransformation):
            route = route._replace(partitions=(*route.partitions, step))
        elif isinstance(step, SideOutputTransformation) and route.output_tag is None:
            route = route._replace(output_tag=step.tag)
        elif isinstance(step, UnionTransformation) and route.union is None:
            route = route._replace(union=step.origin)
        pending += (route._replace(upstream=upstream) for upstream in reversed(step.inputs))


def add_edge(
    graph: StreamGraph, source: StreamNode, target: StreamNode, route: Route
) -> StreamEdge:
    """Of stacked partitioners the last one decides, but the exchange mode is the first one's."""
    asked = [Setting(partition.partitioner, partition.origin) for partition in route.partitions]
    edge = StreamEdge(source, target, _partitioner(graph, source, target, asked))
    edge.output_tag = route.output_tag
    edge.union = route.union
    if route.partitions:
        edge.discarded = tuple(asked[1:])
        edge.partitioner_identity = route.partitions[0]
        edge.partitioner_name = route.partitions[0].partitioner_name
        mode = route.partitions[-1].exchange_mode
        if graph.batch or mode is not ExchangeMode.BATCH:
            edge.exchange_mode = mode
    reject_uneven_forward(edge)
    return edge


def default_partitioner(
    graph: StreamGraph, source: StreamNode, target: StreamNode
) -> Setting[Partitioner]:
    if source.parallelism.value != target.parallelism.value:
        return Setting(Partitioner.REBALANCE)
    return Setting(Partitioner.FORWARD_FOR_UNSPECIFIED if graph.dynamic else Partitioner.FORWARD)


def _partitioner(
    graph: StreamGraph, source: StreamNode, target: StreamNode, asked: list[Setting[Partitioner]]
) -> Setting[Partitioner]:
    if not asked:
        return default_partitioner(graph, source, target)
    even = source.parallelism.value == target.parallelism.value
    if asked[0].value is Partitioner.FORWARD_FOR_CONSECUTIVE_HASH and not even:
        return Setting(Partitioner.HASH, asked[0].origin)
    return asked[0]


def reject_uneven_forward(edge: StreamEdge) -> None:
    """Only between literals: with P or an unknown on one side, some run is accepted."""
    source, target = edge.source, edge.target
    before, after = source.parallelism.value, target.parallelism.value
    if not (isinstance(before, int) and isinstance(after, int)) or before == after:
        return
    if not edge.partitioner.value.is_forward or Trait.OPAQUE in source.traits | target.traits:
        return
    origin = edge.partitioner.origin
    related = (
        (source.parallelism.origin, f"parallelism {before}"),
        (target.parallelism.origin, f"parallelism {after}"),
        (target.origin, "reads the edge"),
        *([(edge.union, "the streams meet here")] if edge.union else []),
    )
    if origin.authority is Authority.PYFLINK:
        raise JobRejected(
            f"PyFlink forwards records to a hidden operator of `{origin.label}`, and that edge "
            f"would change the parallelism from {before} to {after}.",
            origin,
            "Give the streams that meet here one parallelism, or put a `map` in between.",
            related,
        )
    raise JobRejected(
        f"A forward edge cannot change the parallelism from {before} to {after}.",
        origin,
        "Use `rebalance()` or `rescale()`, or give both operators one parallelism.",
        related,
    )
