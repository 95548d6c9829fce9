"""Remedies in words. An edit is only spelt out where rebuilding the job has proven it."""

import functools
from collections.abc import Sequence

from flinklint.diff.key_groups import Clash, Conflict, key_groups
from flinklint.diff.remedies import Concern, Remedies, find_remedies, hash_call
from flinklint.diff.restore import Restore
from flinklint.diff.states import State, has_volatile_uid
from flinklint.edits import Action, CallEdit
from flinklint.findings import Fix
from flinklint.generator.operators import Trait
from flinklint.rules.support.restoring import takes_uid_hash
from flinklint.rules.support.wording import code, joined, sentence

_PHRASES = {
    Action.APPEND: "add `.{call}` after `{method}` at {where}",
    Action.REPLACE: "change `{method}` at {where} to `.{call}`",
    Action.REMOVE: "remove `{method}` at {where}",
}
_WITHOUT_EDIT = {
    Clash.CHANGED: "Set the max parallelism to {}.",
    Clash.OUTGROWN: "Keep the parallelism at {} or below.",
    Clash.MIXED: "Keep its chain as it was, so that it gets its {} key groups.",
}


class Advice:
    def __init__(self, restore: Restore) -> None:
        self._restore = restore

    def for_losses(self, states: Sequence[State]) -> str:
        """For the operators of one call, which share their remedy."""
        old, new = states[0].old, states[0].new
        assert old
        if has_volatile_uid(states[0].part):
            return "Give it a uid that is the same on every run. Its present state cannot be kept."
        if new is None:
            return _how_to_drop(states)
        if old.operator in self._remedies.mended and not self._fix.edits:
            return f"Add `.{hash_call(old)}` to {new.title}. With that its state restores."
        return self._proven(old.operator, "its state restores") or (
            f"{_without_edit(states[0])} {_how_to_drop(states)}"
        )

    def for_conflict(self, conflict: Conflict) -> str:
        plain = _WITHOUT_EDIT[conflict.clash].format(key_groups(conflict.saved))
        remedy = self._proven(conflict.saved, "the savepoint fits") or plain
        return f"{remedy} Any other number of key groups needs a start without state."

    def fix_for(self, concern: Concern) -> Fix | None:
        """The job's one fix, if that mends this too."""
        return self._fix if concern in self._remedies.mended and self._fix.edits else None

    @functools.cached_property
    def _remedies(self) -> Remedies:
        return find_remedies(self._restore)

    @functools.cached_property
    def _fix(self) -> Fix:
        return Fix(self._remedies.edits, moved_state=())

    def _proven(self, concern: Concern, outcome: str) -> str:
        if not self.fix_for(concern):
            return ""
        own = dict.fromkeys(self._remedies.by_concern.get(concern, ()))
        if not own:
            return f"With the edits for the job's other findings, {outcome}."
        others = "" if len(own) == len(self._fix.edits) else " and the edits for the other findings"
        return f"{sentence(', and '.join(map(self._phrase, own)))}. With that{others}, {outcome}."

    def _phrase(self, edit: CallEdit) -> str:
        place = edit.place
        method = self._restore.new.code.method_at(place)
        where = f"{place.path.name}:{place.line}"
        return _PHRASES[edit.action].format(call=edit.call, method=method, where=where)


def _without_edit(state: State) -> str:
    if state.old and state.old.uid:
        return f"Give it back the uid {code(state.old.uid)}."
    if takes_uid_hash(state.part.traits):
        why = "No call was found at which `set_uid_hash` reaches this operator alone."
    elif Trait.SOURCE in state.part.traits:
        why = "With `set_uid_hash` the job would start, but the source would forget what it read."
    else:
        why = "`set_uid_hash` cannot be put on this operator."
    return f"Undo the change to keep its state. {why}"


def _how_to_drop(states: Sequence[State]) -> str:
    """A volatile uid has been dealt with, so every loss has an ID."""
    names = (state.old.id for state in states if state.old)
    return f"To start without it, pass {joined(f'`--allow-drop {name}`' for name in names)}."
