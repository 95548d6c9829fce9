"""Which step of the new job is which step of the old one.

IDs cannot say: that they move is the very trouble. Steps that are plainly the same are paired
first, in linear time. The few that are left are weighed against each other.
"""

import difflib
import itertools
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

import networkx as nx

from flinklint.diff.code import Code
from flinklint.diff.outline import Outline, Part
from flinklint.generator.operators import Trait
from flinklint.rules.support.evidence import grouped

_ROLES = Trait.SOURCE | Trait.SINK | Trait.INTERNAL
_STATE_LAYOUTS = Trait.KEYED | Trait.WINDOW | Trait.BROADCAST_STATE | Trait.LEGACY

_WEIGHTS = {"arguments": 5, "uid": 4, "name": 1, "id": 1, "anchor": 1, "source": 1}
_OTHER_UID = -1.5
_OTHER_METHOD = -2.5
_ENOUGH = 2
_MOST_RIVALS = 64  # pairs that share one feature; beyond that only order tells them apart
_MOST_WEIGHED = 200  # steps in one tangle; the best matching takes cubic time
_COMPARED_CHARACTERS = 200


class _Features(NamedTuple):
    """`anchor` is the nearest paired step upstream, and `source` the farthest."""

    kind: Hashable
    method: str
    name: str
    arguments: str
    uid: str | None
    id: str | None
    anchor: Part | None
    source: Part | None


class Pairing:
    """`partner` leads from an old step to its new one, and back."""

    def __init__(self, old: Outline, new: Outline, code: tuple[Code, Code] | None) -> None:
        """`code` is that of the old and the new revision, if both are scripts."""
        self.old = old
        self.new = new
        self.partner: dict[Part, Part] = {}
        self._code = code
        self._old_parts = set(old.parts)
        self._shared_uids = {part.uid for part in old.parts} & {part.uid for part in new.parts}
        self._shared_uids.discard(None)
        self._pair_alike(lambda f: f.uid and (f.name, f.arguments, f.uid))
        self._pair_alike(lambda f: _is_source(f) and self._likeness(f))
        self._pair_by_weight(_is_source)
        self._pair_alike(lambda f: self._likeness(f, f.source), alone=True)
        self._pair_alike(lambda f: self._likeness(f, f.anchor))
        self._pair_by_weight(lambda _: True)

    def leading_partner(self, part: Part) -> Part | None:
        """The partner, unless it is fused into another operator there."""
        partner = self.partner.get(part)
        return partner if partner and partner.leads else None

    def anchors(self, outline: Outline) -> dict[Part, Part | None]:
        """The nearest paired step upstream of each, along first inputs."""
        anchors: dict[Part, Part | None] = {}
        for part in outline.parts:
            first = part.inputs[0] if part.inputs else None
            anchors[part] = first if first is None or first in self.partner else anchors[first]
        return anchors

    def _likeness(self, features: _Features, position: Part | None = None) -> Hashable:
        """None for a step whose uid is on the other side too, and so has a say."""
        shared = features.uid in self._shared_uids
        return None if shared else (features.name, features.arguments, position)

    def _pair_alike(self, key: Callable[[_Features], Hashable], alone: bool = False) -> None:
        """Pair steps with equal keys in their order; with `alone`, only a key's single pair."""
        for old, new in self._buckets(self._unpaired(), key):
            if not alone or len(old) == len(new) == 1:
                self._pair(zip(old, new, strict=False))

    def _pair_by_weight(self, chosen: Callable[[_Features], bool]) -> None:
        features = {part: own for part, own in self._unpaired().items() if chosen(own)}
        parts = list(features)
        index = {part: number for number, part in enumerate(parts)}  # sets of numbers keep order
        rivals: nx.Graph[int] = nx.Graph()
        for old, new in self._candidates(features):
            if (weight := self._weight(features[old], features[new])) >= _ENOUGH:
                rivals.add_edge(index[old], index[new], weight=round(weight * 100))
        for tangle in nx.connected_components(rivals):
            self._pair((parts[a], parts[b]) for a, b in _best_matching(rivals, tangle))

    def _weight(self, old: _Features, new: _Features) -> float:
        """Different uids speak against a pair, unless two operators merely exchanged theirs."""
        uids = {old.uid, new.uid}
        replaced = len(uids) == 2 and None not in uids and not uids <= self._shared_uids
        return _resemblance(old, new) + (_OTHER_UID if replaced else 0)

    def _candidates(self, features: dict[Part, _Features]) -> Iterable[tuple[Part, Part]]:
        pairs: dict[tuple[Part, Part], None] = {}
        for index in map(_Features._fields.index, _WEIGHTS):
            for old, new in self._buckets(features, operator.itemgetter(index)):
                few = len(old) * len(new) <= _MOST_RIVALS
                pairs |= dict.fromkeys(
                    itertools.product(old, new) if few else zip(old, new, strict=False)
                )
        return pairs

    def _buckets(
        self, features: dict[Part, _Features], key: Callable[[_Features], Hashable]
    ) -> Iterator[tuple[list[Part], list[Part]]]:
        keys = {part: (own.kind, value) for part, own in features.items() if (value := key(own))}
        for parts in grouped(keys, keys.__getitem__):
            yield (
                [part for part in parts if part in self._old_parts],
                [part for part in parts if part not in self._old_parts],
            )

    def _pair(self, pairs: Iterable[tuple[Part, Part]]) -> None:
        for one, other in pairs:
            self.partner[one], self.partner[other] = other, one

    def _unpaired(self) -> dict[Part, _Features]:
        features = {}
        for outline, code in zip((self.old, self.new), self._code or (None, None), strict=True):
            sources: dict[Part, Part] = {}
            for part, anchor in self.anchors(outline).items():
                sources[part] = sources[part.inputs[0]] if part.inputs else part
                if part not in self.partner:
                    features[part] = _Features(
                        _kind(part, from_script=code is not None),
                        part.origin.label if code else "",
                        part.stem,
                        code.arguments_at(part.origin.place) if code else "",
                        part.uid,
                        None if part.uid else part.id,
                        self._as_old(anchor),
                        self._as_old(sources[part]) if part.inputs else None,
                    )
        return features

    def _as_old(self, part: Part | None) -> Part | None:
        return part if part is None or part in self._old_parts else self.partner.get(part)


def _kind(part: Part, from_script: bool) -> Hashable:
    """Steps of different kinds cannot read each other's state, so they are never the same."""
    if not from_script:
        return part.traits & _ROLES, None
    stateless = not part.traits & (Trait.STATEFUL | _ROLES)
    return part.traits & (_ROLES | _STATE_LAYOUTS), part.origin.label if stateless else None


def _is_source(features: _Features) -> bool:
    return features.source is None and features.anchor is None


def _resemblance(old: _Features, new: _Features) -> float:
    weight: float = sum(
        points
        for feature, points in _WEIGHTS.items()
        if getattr(old, feature) and getattr(old, feature) == getattr(new, feature)
    )
    if old.method != new.method:
        weight += _OTHER_METHOD
    if old.arguments != new.arguments:
        texts = old.arguments[:_COMPARED_CHARACTERS], new.arguments[:_COMPARED_CHARACTERS]
        weight += difflib.SequenceMatcher(None, *texts).quick_ratio()
    return weight + 1 if _is_source(old) else weight  # sources have no upstream to agree on


def _best_matching(rivals: "nx.Graph[int]", tangle: set[int]) -> Iterable[tuple[int, int]]:
    if 2 < len(tangle) <= _MOST_WEIGHED:
        return nx.max_weight_matching(rivals.subgraph(tangle).copy())
    heaviest_first = sorted(rivals.edges(tangle), key=lambda edge: -rivals.edges[edge]["weight"])
    pairs, taken = [], set[int]()
    for one, other in heaviest_first:
        if taken.isdisjoint((one, other)):
            taken.update((one, other))
            pairs.append((one, other))
    return pairs
