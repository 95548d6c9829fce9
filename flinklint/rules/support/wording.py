"""Phrases that several rules use."""

from collections.abc import Iterable

from flinklint.generator.operators import KEY_EXTRACTOR, Trait
from flinklint.generator.slots import Slots
from flinklint.generator.stream_graph import StreamNode
from flinklint.generator.stream_nodes import operator_name
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.rules.support.steps import Step, steps

_MOST_LISTED = 4
_LONGEST_NAME = 60
_JAVA_CALLS = {
    "start_new_chain(": "startNewChain(",
    "disable_chaining(": "disableChaining(",
    "slot_sharing_group(": "slotSharingGroup(",
    "set_parallelism(": "setParallelism(",
    "set_uid_hash(": "setUidHash(",
}


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def counted_vertices(count: int) -> str:
    return f"{count} {'vertex' if count == 1 else 'vertices'}"


def counted_slots(slots: Slots) -> str:
    return f"{slots} {'slot' if slots.exact == 1 else 'slots'}"


def hops(count: int) -> str:
    return counted(count, "extra network hop")


def code(name: object) -> str:
    text = str(name).replace("`", "'")
    return f"`{text}`" if len(text) <= _LONGEST_NAME else f"`{text[: _LONGEST_NAME - 3]}...`"


def listed(names: Iterable[object], conjunction: str = "and") -> str:
    """Distinct names in backticks, as a sentence lists them."""
    return joined(map(code, names), conjunction)


def joined(phrases: Iterable[str], conjunction: str = "and") -> str:
    """Distinct phrases as a sentence lists them; a long list is cut short."""
    items = list(dict.fromkeys(phrases))
    if len(items) > _MOST_LISTED:
        items[_MOST_LISTED - 1 :] = [f"{len(items) - _MOST_LISTED + 1} more"]
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def title(step: Step) -> str:
    """An operator as its author knows it: by its first step that the script wrote, if any."""
    if isinstance(step, StreamNode) and len(parts := steps(step)) > 1:
        step = next((part for part in parts if Trait.HIDDEN not in part.traits), parts[0])
    name = operator_name(step) if isinstance(step, PhysicalTransformation) else step.name
    if name != step.name or Trait.HIDDEN not in step.traits or not step.origin.label:
        return code(name)
    kind = "key extractor" if step.name == KEY_EXTRACTOR else "operator"
    return f"the hidden {kind} of `{step.origin.label}`"


def in_java(text: str) -> str:
    for python, java in _JAVA_CALLS.items():
        text = text.replace(python, java)
    return text


def sentence(text: str) -> str:
    """For text that starts with a title."""
    return text[0].upper() + text[1:]
