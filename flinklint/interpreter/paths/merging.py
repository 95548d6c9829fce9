"""Joins the states of two paths into one that holds for both."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.journal import Saved, World
from flinklint.interpreter.paths.knowledge import when_unset
from flinklint.interpreter.values.marks import Marks, mark, marks_of, unmarked
from flinklint.interpreter.values.objects import Attributes, Namespace
from flinklint.interpreter.values.unknowns import Condition, Derived, Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def merge_values(
    machine: Machine, test: Condition, yes: object, no: object, defaults: bool = True
) -> object:
    """`yes if test else no`. With `defaults`, a fallback for an unset variable is taken."""
    if identical(yes, no):
        return mark(yes, marks_of([no])) if yes is not no else yes
    machine.uncertain = True
    if test.vague:
        machine.journal.blurred += isinstance(no, Either) or not isinstance(no, Unknown)
        return Derived("loop", (test.value, yes, no))
    if defaults and (fallback := _fallback(machine, test, yes, no)) is not ABSENT:
        return fallback
    if not all(isinstance(option, Unknown | bool) for option in (yes, no)):
        return Either(test, yes, no)
    # `a or b` is one condition, however often it is written.
    return machine.state(_conditions).setdefault((test.value, yes, no), Either(test, yes, no))


def _fallback(machine: Machine, test: Condition, yes: object, no: object) -> object:
    """The known value that stands in for a variable when that is unset, or ABSENT."""
    unset = when_unset(test.value)
    if unset is None or unset.assumption.text in machine.withdrawn:
        return ABSENT
    fallback, given = (yes, no) if unset.holds else (no, yes)
    if isinstance(fallback, Unknown) or not _is_plain_unknown(given):
        return ABSENT
    return mark(fallback, Marks((unset.assumption,)))


def _conditions(machine: Machine) -> dict[tuple[object, ...], Either]:
    return {}


def merge_worlds(machine: Machine, test: Condition, yes: World, no: World) -> World:
    saved = {}
    for key, original in machine.journal.originals.items():
        first, second = yes.saved.get(key, original), no.saved.get(key, original)
        saved[key] = (
            first if _unchanged(first, second) else _merge_saved(machine, test, first, second)
        )
    return World(saved, yes.knowledge.shared_with(no.knowledge))


def identical(left: object, right: object) -> bool:
    if left is right:
        return True
    left, right = unmarked(left), unmarked(right)
    scalar = isinstance(left, str | int | float | bytes | None)
    return scalar and type(left) is type(right) and left == right


def _is_plain_unknown(value: object) -> bool:
    if isinstance(value, Either):
        return any(_is_plain_unknown(option) for option in (value.yes, value.no))
    return isinstance(value, Unknown)


def _unchanged(first: Saved, second: Saved) -> bool:
    if first.replacement is not None or second.replacement is not None:
        return first.replacement is second.replacement
    left, right = first.content, second.content
    if len(left) != len(right):
        return False
    if isinstance(left, dict) and isinstance(right, dict):
        return all(map(identical, left, right)) and all(
            map(identical, left.values(), right.values())
        )
    return left == right if isinstance(left, set) else all(map(identical, left, right))


def _merge_saved(machine: Machine, test: Condition, yes: Saved, no: Saved) -> Saved:
    container, left, right = yes.container, yes.content, no.content
    if (
        isinstance(left, dict)
        and isinstance(right, dict)
        and yes.replacement is no.replacement
        and (isinstance(container, Namespace) or left.keys() == right.keys())
    ):
        if not isinstance(container, Attributes):
            left, right = right | left, left | right
        content = {
            name: merge_values(machine, test, left.get(name, ABSENT), right.get(name, ABSENT))
            for name in right | left
        }
        return Saved(container, content, None)
    options = [
        side.content.copy() if side.replacement is None else side.replacement for side in (yes, no)
    ]
    replacement = merge_values(machine, test, options[0], options[1], defaults=False)
    assert isinstance(replacement, Unknown)
    return Saved(container, left, replacement)
