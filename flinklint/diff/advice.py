"""Remedies in words."""

from flinklint.diff.key_groups import Clash, Conflict, key_groups
from flinklint.diff.remedies import Concern, Remedies, hash_call, takes_uid_hash
from flinklint.diff.states import State, has_volatile_uid
from flinklint.edits import Action, CallEdit
from flinklint.generator.operators import Trait
from flinklint.provenance.place import Place
from flinklint.rules.wording import code, sentence

_PHRASES = {
    Action.APPEND: "add `.{call}` after the call at {where}",
    Action.REPLACE: "change the call at {where} to `.{call}`",
    Action.REMOVE: "remove the call at {where}",
}


def for_loss(state: State, remedies: Remedies) -> str:
    old, new = state.old, state.new
    assert old
    if has_volatile_uid(state.part):
        return "Give it a uid that is the same on every run. Its present state cannot be kept."
    accept = f"To start without this state, pass `--allow-drop {old.id or code(old.name)[1:-1]}`."
    if new is None:
        return accept
    if old.operator in remedies.mended and not remedies.by_concern:
        return f"Add `.{hash_call(old)}` to {new.title}. With that the state restores."
    if proven := _proven(old.operator, remedies):
        return proven
    if old.uid:
        return f"It had the uid {code(old.uid)}. No edit that gives that back was found. {accept}"
    return f"{_why_no_hash(state)} Undo the change to keep its state. {accept}"


def for_conflict(conflict: Conflict, remedies: Remedies) -> str:
    groups = key_groups(conflict.saved)
    setting = "parallelism" if conflict.clash is Clash.OUTGROWN else "max parallelism"
    plain = f"Keep the {setting} at {groups}{' or below' * (conflict.clash is Clash.OUTGROWN)}."
    proven = _proven(conflict.saved, remedies) if remedies.by_concern else ""
    return (
        f"{proven or plain} More key groups mean a start without state, or a rewritten savepoint."
    )


def _proven(concern: Concern, remedies: Remedies) -> str:
    if concern not in remedies.mended:
        return ""
    own = remedies.by_concern.get(concern)
    if not own:
        return "The edits for the job's other findings bring this state back too."
    steps = sentence(", and ".join(map(_phrase, dict.fromkeys(own))))
    alone = len(remedies.by_concern) == 1 or set(own) == set(remedies.edits)
    company = "that" if alone else "that and the edits for its other findings"
    return f"{steps}. Rebuilt with {company}, the job gets this state back."


def _phrase(edit: CallEdit) -> str:
    return _PHRASES[edit.action].format(call=edit.call, where=_located(edit.place))


def _located(place: Place) -> str:
    return f"{place.path.name}:{place.line}:{place.column}"


def _why_no_hash(state: State) -> str:
    part = state.part
    if takes_uid_hash(part):
        return "No call was found at which `set_uid_hash` reaches this operator alone."
    if Trait.SOURCE in part.traits:
        return "`set_uid_hash` would start the job but lose what the source has already read."
    return "`set_uid_hash` cannot be put on this operator."
