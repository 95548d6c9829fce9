"""Edits that make a restore succeed, each proven by rebuilding the job with it."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from flinklint.diff.causes import Causes, uid_restored
from flinklint.diff.key_groups import Clash, key_groups
from flinklint.diff.outline import Part
from flinklint.diff.restore import Restore
from flinklint.diff.states import Fate, State
from flinklint.edits import Action, CallEdit
from flinklint.generator.job_graph import JobVertex, StreamConfig
from flinklint.generator.operators import Trait
from flinklint.provenance.unknown import Unknown
from flinklint.rules.support.restoring import assign_states, takes_uid_hash

# The old operator or vertex that an edit is for. Those stay the same from one rebuild to the next.
Concern = StreamConfig | JobVertex
Proposals = Iterator[tuple[Concern, CallEdit | None]]

_MOST_REBUILDS = 8


class Remedies(NamedTuple):
    """With all of `edits`, the `mended` restore. Not each of those needs an edit of its own."""

    by_concern: Mapping[Concern, Sequence[CallEdit]]
    mended: frozenset[Concern]

    @property
    def edits(self) -> tuple[CallEdit, ...]:
        return tuple(dict.fromkeys(edit for own in self.by_concern.values() for edit in own))


def find_remedies(restore: Restore) -> Remedies:
    """Undoing an edit comes first, since it may bring other IDs back too, but only if it helps."""
    if restore.new.file.reread is None:
        return _for_a_dump(restore)
    without_undoing = _search(restore, (_uid_hashes, _rival_uids, _key_groups))
    if not any(edit for _, edit in _undoings(restore)):
        return without_undoing
    thorough = _search(restore, (_undoings, _uid_hashes, _rival_uids, _key_groups))
    return thorough if thorough.mended > without_undoing.mended else without_undoing


def _search(restore: Restore, steps: Sequence[Callable[[Restore], Proposals]]) -> Remedies:
    troubles = _troubles(restore)
    best = tried = Remedies({}, frozenset())
    for _ in range(_MOST_REBUILDS):
        proposals = next(filter(None, (_untried(step(restore), tried) for step in steps)), None)
        if proposals is None:
            break
        by_concern = {concern: list(own) for concern, own in tried.by_concern.items()}
        for concern, edit in proposals:
            by_concern.setdefault(concern, []).append(edit)
        tried = tried._replace(by_concern=by_concern)
        if (edited := restore.new.rebuilt(tried.edits)) is None:
            break
        restore = Restore(restore.old, edited, restore.dropped)
        left = _troubles(restore)
        if left <= troubles and troubles - left > best.mended:
            best = tried._replace(mended=troubles - left)
    return best


def _untried(proposals: Proposals, tried: Remedies) -> list[tuple[Concern, CallEdit]]:
    known = set(tried.edits)
    return [(concern, edit) for concern, edit in proposals if edit and edit not in known]


def _troubles(restore: Restore) -> frozenset[Concern]:
    states = (s.old.operator for s in restore.states if s.old and s.fate is not Fate.KEPT)
    return frozenset([*states, *(conflict.saved for conflict in restore.conflicts)])


def _moved(restore: Restore) -> Iterator[tuple[Part, Part, State]]:
    return ((state.old, state.new, state) for state in restore.losses if state.old and state.new)


def _undoings(restore: Restore) -> Proposals:
    stuck = [(old, new) for old, new, _ in _moved(restore) if not takes_uid_hash(new.traits)]
    causes = Causes(restore.pairing)
    for old, new in stuck:
        if old.uid is None:
            yield old.operator, (cause := causes.of(new)) and cause.undo
        elif Trait.INTERNAL not in new.traits:  # the later parts of a sink follow its writer
            yield old.operator, uid_restored(old, new)


def _uid_hashes(restore: Restore) -> Proposals:
    """A call that makes several operators, in a loop or a helper, cannot give each its own."""
    leaders = restore.pairing.new.leaders
    calls = Counter(part.origin.place for part in leaders if Trait.HIDDEN not in part.traits)
    for old, new, _ in _moved(restore):
        place, present = new.origin.place, new.node.uid_hash
        if (
            old.id
            and new.operator.user_id != old.id
            and takes_uid_hash(new.traits)
            and calls[place] == 1
        ):
            if present and present.origin.place:
                yield old.operator, CallEdit(Action.REPLACE, present.origin.place, hash_call(old))
            elif place:
                yield old.operator, CallEdit(Action.APPEND, place, hash_call(old))


def hash_call(old: Part) -> str:
    return f'set_uid_hash("{old.id}")'


def _rival_uids(restore: Restore) -> Proposals:
    """An operator that has come by another's old ID needs one of its own, or it takes the state."""
    for old, new, state in _moved(restore):
        rival = state.heir if new.operator.user_id == old.id else None
        if rival and rival.origin.place and rival.id and Trait.HIDDEN not in rival.traits:
            call = f'uid("{rival.origin.label or "operator"}-{rival.id[:6]}")'
            if rival.node.uid and rival.node.uid.origin.place:
                yield old.operator, CallEdit(Action.REPLACE, rival.node.uid.origin.place, call)
            else:
                yield old.operator, CallEdit(Action.APPEND, rival.origin.place, call)


def _key_groups(restore: Restore) -> Proposals:
    for clash, vertex, saved in restore.conflicts:
        outgrown = clash is Clash.OUTGROWN
        setting = vertex.running_parallelism if outgrown else vertex.max_parallelism
        method = "set_parallelism" if outgrown else "set_max_parallelism"
        groups = key_groups(saved)
        if isinstance(groups, Unknown) or clash is Clash.UNKNOWN:
            continue
        if clash is Clash.MIXED and (place := vertex.head.node.origin.place):
            yield saved, CallEdit(Action.APPEND, place, f"{method}({groups})")
        elif setting and setting.origin.label == method and (place := setting.origin.place):
            yield saved, CallEdit(Action.REPLACE, place, f"{method}({groups})")


def _for_a_dump(restore: Restore) -> Remedies:
    """There is no script to edit, but what uid hashes would do can still be worked out."""
    hashed: dict[StreamConfig, StreamConfig] = {}  # a copy of a new operator, with its uid hash
    heirs: dict[StreamConfig, StreamConfig] = {}  # that copy, by the old operator
    for old, new, _ in _moved(restore):
        if takes_uid_hash(new.traits):
            heir = hashed[new.operator] = heirs[old.operator] = copy.copy(new.operator)
            heir.user_id = old.id
    handovers = assign_states(
        restore.old.job.graph.operators.values(),
        [hashed.get(operator, operator) for operator in restore.new.job.graph.operators.values()],
    )
    reached = (old for old, heir in heirs.items() if old.id and handovers[old].reaches(heir))
    return Remedies({}, frozenset(reached))
