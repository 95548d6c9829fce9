"""Scalars that remember the defaults they rest on, and strings that remember their literals.

They behave as the plain values do, so containers need no special care.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from flinklint.interpreter.sources import Node, Source
from flinklint.provenance.origin import Assumption

Anchor = tuple[Source, Node] | tuple[Path, str]
"""Where some text was written: a literal, or a file with its content."""

_MOST_KEPT = 64


class Marks(NamedTuple):
    assumptions: tuple[Assumption, ...] = ()
    anchors: tuple[Anchor, ...] = ()


UNMARKED = Marks()


class Marked:
    __slots__ = ()
    marks: Marks


class MarkedText(str, Marked):
    pass


class MarkedInt(int, Marked):
    pass


class MarkedFloat(float, Marked):
    pass


class MarkedConstant(Marked):
    """True, False or None, which cannot be subclassed."""

    def __init__(self, value: bool | None) -> None:
        self.value = value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __eq__(self, other: object) -> bool:
        return self.value == unmarked(other)

    def __hash__(self) -> int:
        return hash(self.value)


def unmarked(value: object) -> object:
    if not isinstance(value, Marked):
        return value
    if isinstance(value, MarkedText):
        return str.__str__(value)
    if isinstance(value, MarkedConstant):
        return value.value
    assert isinstance(value, MarkedInt | MarkedFloat)
    return int(value) if isinstance(value, MarkedInt) else float(value)


def marks_of(values: Iterable[object]) -> Marks:
    found = [value.marks for value in values if isinstance(value, Marked)]
    return combined(found) if found else UNMARKED


def assumptions_of(value: object) -> tuple[Assumption, ...]:
    return value.marks.assumptions if isinstance(value, Marked) else ()


def combined(all_marks: list[Marks]) -> Marks:
    if len(all_marks) == 1:
        return all_marks[0]
    assumptions = dict.fromkeys(each for marks in all_marks for each in marks.assumptions)
    anchors = dict.fromkeys(each for marks in all_marks for each in marks.anchors)
    return Marks(tuple(assumptions)[:_MOST_KEPT], tuple(anchors)[:_MOST_KEPT])


def mark(value: object, marks: Marks) -> object:
    """A scalar with `marks` added to its own. Any other value is returned as it is."""
    if not marks.assumptions and not (marks.anchors and isinstance(value, str)):
        return value
    if isinstance(value, Marked):
        marks = combined([value.marks, marks])
        value = unmarked(value)
    marked: Marked
    if isinstance(value, str):
        marked = MarkedText(value)
    elif value is None or isinstance(value, bool):
        marked = MarkedConstant(value)
    elif isinstance(value, int | float):
        marked = MarkedInt(value) if isinstance(value, int) else MarkedFloat(value)
    else:
        return value
    marked.marks = marks
    return marked


def mark_text(text: str, marks: Marks) -> str:
    marked = mark(text, marks)
    assert isinstance(marked, str)
    return marked


def mark_all(value: object, marks: Marks) -> object:
    """Like `mark`, but a new list, tuple or dict is copied with its items marked."""
    if marks == UNMARKED:
        return value
    if type(value) is list or type(value) is tuple:
        return type(value)(mark_all(item, marks) for item in value)
    if type(value) is dict:
        return {key: mark_all(item, marks) for key, item in value.items()}
    return mark(value, marks)


def resting_on(value: object, *causes: object) -> object:
    """`value`, marked with the assumptions of the values that chose it."""
    marks = marks_of(causes)
    return mark(value, Marks(marks.assumptions)) if marks.assumptions else value
