"""What becomes of each operator's state."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from flinklint.diff.outline import Part
from flinklint.diff.pairing import Pairing
from flinklint.diff.sameness import comparable
from flinklint.generator.job_graph import StreamConfig
from flinklint.generator.operators import Trait
from flinklint.provenance.unknown import Unknown
from flinklint.rules.support.restoring import Handover


class Fate(Enum):
    """The worst first."""

    LOST = "lost"
    HANDED_OVER = "handed over"
    UNKNOWN = "cannot tell"
    DROPPED = "dropped"  # lost, and acknowledged
    NEW = "new"
    KEPT = "kept"


class State(NamedTuple):
    """`old` and `new` are one operator in both revisions. `heir` is another one that claims its
    state, and `refused` says that Flink refuses the savepoint because of it."""

    fate: Fate
    old: Part | None
    new: Part | None
    heir: Part | None = None
    refused: bool = False

    @property
    def part(self) -> Part:
        """The operator, as the newest revision that has it."""
        part = self.new or self.old
        assert part
        return part

    @property
    def is_loss(self) -> bool:
        return self.fate in (Fate.LOST, Fate.HANDED_OVER)


def trace_states(
    pairing: Pairing, handovers: Mapping[StreamConfig, Handover], changed: bool
) -> Iterator[State]:
    """`changed` says whether the graph may have changed."""
    old, new = pairing.old, pairing.new
    hides_operators = any(_may_hide_an_operator(part, pairing) for part in new.leaders)
    traced = set()
    for part in old.leaders:
        holds_state, partner = old.holds_state(part), pairing.partner.get(part)
        if holds_state is None and partner and not old.job.form.has_settings:
            holds_state = new.holds_state(partner)  # a script tells what a dump of it does not
        if holds_state is False:
            continue
        state = _trace(part, pairing, handovers.get(part.operator), changed)
        if state.is_loss and (holds_state is None or (hides_operators and not state.new)):
            state = State(Fate.UNKNOWN, part, state.new)
        evident = holds_state and (part.id or old.job.form.has_settings)
        if evident or state.fate is not Fate.KEPT:
            yield state
        traced.add(state.new)
    for part in new.leaders:
        if part not in traced and new.holds_state(part):
            yield State(Fate.NEW, None, part)


def _may_hide_an_operator(part: Part, pairing: Pairing) -> bool:
    """Whether an old operator that seems to be gone may be this one, or inside it."""
    unplaced = part.id is None and part not in pairing.partner
    return Trait.OPAQUE in part.traits or (
        unplaced and bool(part.traits & (Trait.PLANNED | Trait.STATEFUL))
    )


def has_volatile_uid(part: Part) -> bool:
    uid = part.node.uid
    return uid is not None and isinstance(uid.value, Unknown) and uid.value.volatile


def _trace(old: Part, pairing: Pairing, handover: Handover | None, changed: bool) -> State:
    new = pairing.leading_partner(old)
    if new and handover and handover.reaches(new.operator):
        return State(Fate.KEPT, old, new)
    if has_volatile_uid(old) or (new and has_volatile_uid(new)):
        return State(Fate.LOST, old, new, refused=not (handover and handover.mapped))
    if handover is None or (new and new.id is None):
        same_uid = new and old.node.uid and comparable(old.node.uid) == comparable(new.node.uid)
        return State(Fate.KEPT if same_uid or not changed else Fate.UNKNOWN, old, new)
    claimants = (pairing.new.leader(operator.node) for operator in handover.claimants)
    heir = next((part for part in claimants if part is not new), None)
    fate = Fate.HANDED_OVER if heir and pairing.new.holds_state(heir) else Fate.LOST
    return State(fate, old, new, heir, refused=not handover.mapped)
