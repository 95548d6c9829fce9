"""Which operator of a recorded chain an edge leaves from. Flink names only the vertex."""

from bisect import bisect_left
from collections.abc import Sequence

from flinklint.frontend.dumps.traits import planner_number, traits_of
from flinklint.generator.operators import CUSTOM_PARTITIONER, KEY_EXTRACTOR, Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamNode

_KEY_MAKERS = {KEY_EXTRACTOR: Partitioner.HASH, CUSTOM_PARTITIONER: Partitioner.CUSTOM}


class Outlets:
    """The operators of one chain, before any edge leaves it, sorted by what they can feed."""

    def __init__(self, chain: Sequence[StreamNode]) -> None:
        self._sink_ends: list[StreamNode] = []
        self._key_makers: dict[Partitioner, list[StreamNode]] = {}
        others = []
        for node in chain:
            traits = traits_of(node.name, has_inputs=True)
            if partitioner := _KEY_MAKERS.get(node.name.rpartition(", ")[2]):
                self._key_makers.setdefault(partitioner, []).append(node)
            elif Trait.SINK not in traits:
                others.append(node)
            elif not node.out_edges and Trait.LEGACY not in traits:
                self._sink_ends.append(node)
        self._loose_ends = [node for node in others if not node.out_edges]
        self._fallback = (self._loose_ends or others or chain)[-1]
        self._planned = sorted(filter(_number, others), key=_number)
        if any(_number(node) for node in self._loose_ends):
            self._planned = sorted(self._loose_ends, key=_number)

    def likeliest(self, partitioner: Partitioner, target: StreamNode) -> StreamNode:
        """An operator that nothing in the chain reads is there to feed an edge."""
        if Trait.SINK | Trait.INTERNAL in traits_of(target.name, has_inputs=True):
            candidates = self._sink_ends
        else:
            candidates = self._key_makers.get(partitioner, [])
        if candidates:
            return _take(candidates)
        if earlier := bisect_left(self._planned, _number(target), key=_number):
            return self._planned[earlier - 1]  # the planner numbers inputs first
        return _take(self._loose_ends) if self._loose_ends else self._fallback


def _take(candidates: list[StreamNode]) -> StreamNode:
    """Each in turn, and the last one from then on."""
    return candidates.pop(0) if len(candidates) > 1 else candidates[0]


def _number(node: StreamNode) -> int:
    return planner_number(node.name) or 0
