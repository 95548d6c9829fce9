"""The edit that moved an operator's ID.

A generated ID is made from three things: the IDs of the operator's inputs, the number of its
outputs that chain, and the number of operators that got their IDs before it.
"""

import functools
import json
from collections.abc import Iterator
from typing import NamedTuple

from flinklint.diff.outline import Outline, Part
from flinklint.diff.pairing import Pairing
from flinklint.diff.sameness import comparable
from flinklint.diff.states import has_volatile_uid
from flinklint.edits import Action, CallEdit
from flinklint.generator.breaks import Break, Cause
from flinklint.generator.hashes import generate_hashes
from flinklint.generator.operators import Trait
from flinklint.provenance.origin import FLINK, Authority, Origin
from flinklint.rules.support.steps import is_own
from flinklint.rules.support.wording import code

_REMOVABLE = (
    "set_parallelism",
    "start_new_chain",
    "disable_chaining",
    "disable_operator_chaining",
    "slot_sharing_group",
    "rebalance",
    "rescale",
    "shuffle",
)


class Edit(NamedTuple):
    """`text` is a clause that fits "because ...". `origin` is in the new revision."""

    text: str
    origin: Origin = FLINK
    undo: CallEdit | None = None


def uid_restored(old: Part, new: Part) -> CallEdit | None:
    """The edit that gives an operator the uid that it had, or none if it had none."""
    call = "" if old.uid is None else f"uid({json.dumps(old.uid, ensure_ascii=False)})"
    if new.node.uid and (place := new.node.uid.origin.place):
        return CallEdit(Action.REPLACE if call else Action.REMOVE, place, call)
    return CallEdit(Action.APPEND, new.origin.place, call) if call and new.origin.place else None


def telling_reason(reasons: tuple[Break, ...]) -> Break:
    """A rebalance that nobody asked for is only the result of another reason."""
    return min(reasons, key=lambda r: (r.origin.place is None, r.cause is Cause.PARTITIONER))


class Causes:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._old_order, self._new_order = _hashing_order(pairing.old), _hashing_order(pairing.new)
        self._edits: dict[Part, Edit | None] = {}
        for new in self._new_order:
            old = pairing.leading_partner(new)
            if old is None or old.id != new.id or has_volatile_uid(new):
                self._edits[new] = next(self._candidates(old, new), None)

    def of(self, new: Part) -> Edit | None:
        return self._edits.get(new)

    def _candidates(self, old: Part | None, new: Part) -> Iterator[Edit]:
        """The most direct explanation first."""
        if old:
            yield from _uid_edits(old, new)
        upstream = (self._pairing.new.leader(edge.source) for edge in new.in_edges)
        if new.node.uid is None:
            yield from filter(None, map(self._edits.get, upstream))
        if old is None:
            yield self._appearance(new)
            return
        yield from self._input_edits(old, new)
        if len(old.operator.chained_outputs) != len(new.operator.chained_outputs):
            yield from self._output_edits(old, new)
        yield from self._reordering

    def _input_edits(self, old: Part, new: Part) -> Iterator[Edit]:
        before = [self._pairing.old.leader(edge.source) for edge in old.in_edges]
        after = [self._pairing.new.leader(edge.source) for edge in new.in_edges]
        partners = [self._pairing.leading_partner(part) for part in before]
        if partners != after:
            gone = (part for part, partner in zip(before, partners, strict=True) if not partner)
            yield from map(self._disappearance, gone)
            yield Edit(f"{new.title} has other inputs, or has them in another order", new.origin)

    def _output_edits(self, old: Part, new: Part) -> Iterator[Edit]:
        pairing = self._pairing
        were_chained = {
            pairing.old.leader(edge.target): not pairing.old.graph.breaks[edge]
            for edge in old.node.out_edges
        }
        targets = [pairing.new.leader(edge.target) for edge in new.node.out_edges]
        for edge, target in zip(new.node.out_edges, targets, strict=True):
            before, reasons = pairing.partner.get(target), pairing.new.graph.breaks[edge]
            if before in were_chained and before and were_chained[before] == bool(reasons):
                yield _cut(new, before, target, reasons) if reasons else _joined(new, target)
        own = pairing.new.parts_of[new.node]
        yield from (self._appearance(p) for p in (*targets, *own) if p not in pairing.partner)
        yield from (self._disappearance(p) for p in were_chained if not pairing.leading_partner(p))
        yield from (self._appearance(p) for p in targets if not pairing.leading_partner(p))
        yield Edit(f"other operators are chained to {new.title}", new.origin)

    @functools.cached_property
    def _reordering(self) -> list[Edit]:
        """Where the two revisions first part ways in the order of giving out IDs."""
        partner = self._pairing.leading_partner
        for old, new in zip(self._old_order, self._new_order, strict=False):
            if not partner(new):
                return [self._appearance(new)]
            if not (expected := partner(old)):
                return [self._disappearance(old)]
            if expected is not new:
                return [Edit(f"{new.title} now comes before {expected.title}", new.origin)]
        return []

    def _appearance(self, new: Part) -> Edit:
        """Why a step is an operator of its own that was none before."""
        partner = self._pairing.partner
        siblings = (sibling for upstream in new.inputs[:1] for sibling in upstream.consumers)
        if added := next((part for part in (new, *siblings) if part not in partner), None):
            return Edit(f"{_as_written(added)} was added", added.origin)
        if not new.node.unfused:
            return Edit(f"{new.title} is no longer fused with the step before it", new.origin)
        reason = telling_reason(new.node.unfused)
        text = f"{new.title} is no longer fused with the step before it: {reason}"
        return Edit(text, reason.origin, _undone(reason, partner[new]))

    def _disappearance(self, old: Part) -> Edit:
        if new := self._pairing.partner.get(old):
            return Edit(f"{new.title} is now fused with the step before it", new.origin)
        return Edit(f"{_as_written(old)} was removed")


def _hashing_order(outline: Outline) -> list[Part]:
    hashes = generate_hashes(outline.graph.stream_graph, dict(outline.graph.breaks))
    return [outline.leader(node) for node in hashes.by_node]


def _as_written(part: Part) -> str:
    hidden = Trait.HIDDEN in part.traits and part.origin.label
    return f"a call of {code(part.origin.label)}" if hidden else part.title


def _uid_edits(old: Part, new: Part) -> Iterator[Edit]:
    before, after = old.node.uid, new.node.uid
    undo = uid_restored(old, new)
    if after and has_volatile_uid(new):
        yield Edit(f"the uid of {new.title} differs on every run", after.origin)
    elif after and not before:
        yield Edit(f"{new.title} was given a uid", after.origin, undo)
    elif after and before and comparable(after) != comparable(before):
        text = f"the uid {code(before.value)} became {code(after.value)}"
        yield Edit(text, after.origin, undo if old.uid else None)
    elif before and not after:
        for part in new.node.parts[1:]:
            if part.uid and part.uid.value == before.value:
                text = f"the uid {code(before.value)} is on a fused step, where PyFlink drops it"
                yield Edit(text, part.uid.origin, undo)
        yield Edit(f"the uid {code(before.value)} was removed", new.origin, undo)


def _cut(upstream: Part, old: Part, new: Part, reasons: tuple[Break, ...]) -> Edit:
    reason = telling_reason(reasons)
    text = f"{new.title} is no longer chained to {upstream.title}: {reason}"
    return Edit(text, reason.origin, _undone(reason, old))


def _joined(upstream: Part, target: Part) -> Edit:
    call = "disable_chaining()" if Trait.SINK in target.traits else "start_new_chain()"
    place = target.origin.place
    undo = CallEdit(Action.APPEND, place, call) if place else None
    return Edit(f"{target.title} is now chained to {upstream.title}", target.origin, undo)


def _undone(reason: Break, old: Part) -> CallEdit | None:
    origin = reason.origin
    if origin.place is None or origin.authority is Authority.DUMP or origin.label not in _REMOVABLE:
        return None
    width = old.node.parallelism
    if origin.label == "set_parallelism" and is_own(width) and isinstance(width.value, int):
        return CallEdit(Action.REPLACE, origin.place, f"set_parallelism({width.value})")
    return CallEdit(Action.REMOVE, origin.place)
