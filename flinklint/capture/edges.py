"""The `inputs` of a dump's nodes, with the unions and partitioners that dissolved into them."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from flinklint.capture.facts import CallFacts
from flinklint.capture.history import is_table_call
from flinklint.capture.job_form import Data
from flinklint.capture.steps import Steps, is_virtual
from flinklint.capture.stream_facts import EdgeFacts, NodeFacts, StreamGraphFacts
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.provenance.origin import Authority

# By the nearest of these among a partitioner's classes.
_PARTITIONERS = {
    "ForwardForUnspecifiedPartitioner": Partitioner.FORWARD_FOR_UNSPECIFIED,
    "ForwardForConsecutiveHashPartitioner": Partitioner.FORWARD_FOR_CONSECUTIVE_HASH,
    "ForwardPartitioner": Partitioner.FORWARD,
    "RescalePartitioner": Partitioner.RESCALE,
    "RebalancePartitioner": Partitioner.REBALANCE,
    "ShufflePartitioner": Partitioner.SHUFFLE,
    "KeyGroupStreamPartitioner": Partitioner.HASH,
    "BinaryHashPartitioner": Partitioner.HASH,
    "BroadcastPartitioner": Partitioner.BROADCAST,
    "GlobalPartitioner": Partitioner.GLOBAL,
}


class _Route(NamedTuple):
    upstream: int
    partitions: tuple[int, ...] = ()
    union: int | None = None


class Edges:
    def __init__(
        self, graph: StreamGraphFacts, steps: Steps, ancestry: Mapping[int, Sequence[int]]
    ) -> None:
        self._asked_for = set(graph["partitioners"])
        self._steps = steps
        self._ancestry = ancestry
        self._partitions = {
            step["partitioner"]: number
            for number, step in steps.by_id.items()
            if step["partitioner"] is not None
        }

    def describe(self, node: NodeFacts, call: CallFacts) -> list[Data]:
        routes: defaultdict[int, deque[_Route]] = defaultdict(deque)
        for route in self._routes(node):
            routes[route.upstream].append(route)
        described = []
        for edge in node["inputs"]:
            names = (edge["source"], *self._ancestry[edge["source"]][-1:])
            route = next((routes[name].popleft() for name in names if routes[name]), _Route(0))
            described.append(self._edge(edge, route) | self._partitioner(edge, node, call))
        return described

    def _edge(self, edge: EdgeFacts, route: _Route) -> Data:
        winner = self._partitions.get(edge["partitioner"]["identity"])
        return {
            "id": edge["source"],
            "input_number": edge["input_number"] or None,
            "exchange_mode": None
            if edge["exchange_mode"] == "UNDEFINED"
            else edge["exchange_mode"],
            "output_tag": edge["output_tag"],
            "persistent": True if edge["cache"] else None,
            "union": None if route.union is None else self._call(route.union),
            "discarded": [
                {
                    "partitioner": _kind(self._steps.by_id[lost]["partitioner_types"] or ()).name,
                    "call": self._call(lost),
                }
                for lost in route.partitions
                if lost != winner
            ],
        }

    def _partitioner(self, edge: EdgeFacts, target: NodeFacts, call: CallFacts) -> Data:
        """Nothing where Flink's default rule decided, as that depends on the parallelism."""
        facts = edge["partitioner"]
        if facts["identity"] not in self._asked_for and not edge["hash_partitioner"]:
            return {}
        kind, final = _kind(facts["types"]), edge["hash_partitioner"] or facts
        by_function = _kind(final["types"]).is_by_function
        return {
            "partitioner": kind.name,
            "ship_strategy": final["name"] if by_function and final["name"] != kind.name else None,
            "partitioner_id": final["equality"] if by_function else None,
            "set_by": {"partitioner": self._origin(edge, target, call)},
        }

    def _origin(self, edge: EdgeFacts, target: NodeFacts, call: CallFacts) -> Data:
        steps = self._steps
        if partition := self._partitions.get(edge["partitioner"]["identity"]):
            maker = steps.history.maker(partition)
            authority = Authority.FLINK if is_table_call(maker) else Authority.OPERATOR
            return steps.sites.origin(authority, maker["stack"])
        ends = (*self._ancestry[target["id"]][:1], *self._ancestry[edge["source"]][-1:])
        for step in ends:
            if Trait.HIDDEN | Trait.PYTHON in steps.traits(step) and steps.is_aligned(step):
                return steps.sites.origin(Authority.PYFLINK, steps.history.maker(step)["stack"])
        return steps.sites.origin(Authority.FLINK, call["stack"])

    def _routes(self, node: NodeFacts) -> Iterator[_Route]:
        steps = self._steps
        heads = self._ancestry[node["id"]][:1]
        pending = [_Route(number) for head in heads for number in reversed(self._inputs(head))]
        while pending:
            route = pending.pop()
            step = steps.by_id.get(route.upstream)
            if step is None or not is_virtual(step):
                yield route
                continue
            if step["partitioner"] is not None:
                route = route._replace(partitions=(*route.partitions, step["id"]))
            elif "UnionTransformation" in step["types"] and route.union is None:
                route = route._replace(union=step["id"])
            pending += (route._replace(upstream=number) for number in reversed(step["inputs"]))

    def _inputs(self, number: int) -> list[int]:
        """Past the forward partitioner that PyFlink puts before a key extractor."""
        if self._steps.is_aligned(number) and (first := self._steps.first_input(number)):
            return [first]
        return self._steps.by_id[number]["inputs"]

    def _call(self, transformation: int) -> int | None:
        return self._steps.sites.index(self._steps.history.maker(transformation)["stack"])


def _kind(types: Sequence[str]) -> Partitioner:
    return next(
        (_PARTITIONERS[name] for name in types if name in _PARTITIONERS), Partitioner.CUSTOM
    )
