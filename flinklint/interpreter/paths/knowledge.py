"""What the path being evaluated has settled about unknown conditions."""

from typing import NamedTuple

from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.unknowns import Derived, Either, Present, Variable
from flinklint.provenance.origin import Assumption
from flinklint.provenance.unknown import Unknown, UnknownText

_DEPTH = 6  # conditions are trees that share nodes, so a full walk could be exponential
_REMEMBERED = 16


class Knowledge:
    """`truths` of conditions, and the `values` of unknowns that were found equal to a constant."""

    def __init__(self, truths: dict[Unknown, bool], values: dict[Unknown, object]) -> None:
        self.truths = truths
        self.values = values
        self.work = 0  # for the limit on steps

    def copy(self) -> "Knowledge":
        return Knowledge(self.truths.copy(), self.values.copy())

    def shared_with(self, other: "Knowledge") -> "Knowledge":
        # Not by set intersection: its order would differ between a run and its replay.
        return Knowledge(
            dict(item for item in self.truths.items() if item in other.truths.items()),
            dict(item for item in self.values.items() if item in other.values.items()),
        )

    def truth(self, value: object, depth: int = _DEPTH) -> bool | None:
        """Whether a value is true, as far as can be told without calling the script."""
        if not isinstance(value, Unknown):
            plain = unmarked(value)
            return bool(plain) if plain is None or isinstance(plain, int | float | str) else None
        if value in self.truths:
            return self.truths[value]
        if isinstance(value, Present):
            return True
        if isinstance(value, UnknownText):
            return any(isinstance(part, str) for part in value.parts) or None
        if depth and isinstance(value, Derived) and value.operation == "not":
            inner = self.truth(value.operands[0], depth - 1)
            return None if inner is None else not inner
        if depth and isinstance(value, Either):
            self.work += 1
            side = self.truth(value.test.value, depth - 1)
            found = self._truth_on(value, side is not False, depth - 1)
            if (
                side is not None
                or found is None
                or found is self._truth_on(value, False, depth - 1)
            ):
                return found
        return None

    def assume(self, value: object, truth: bool) -> None:
        self._record(value, truth)
        # "not (a and b)" says nothing of `b` until `a` is found true.
        for earlier in [each for each in self.truths if isinstance(each, Either)][-_REMEMBERED:]:
            self._infer(earlier)

    def _record(self, value: object, truth: bool) -> None:
        if not isinstance(value, Unknown) or value in self.truths:
            return
        self.truths[value] = truth
        if isinstance(value, Either):
            self._infer(value)
        elif isinstance(value, Derived) and value.operation == "not":
            self._record(value.operands[0], not truth)
        elif isinstance(value, Derived) and value.operation in ("==", "is") and truth:
            subject, constant = value.operands
            if isinstance(subject, Unknown) and isinstance(constant, str | int | None):
                self.values[subject] = constant

    def _infer(self, either: Either) -> None:
        truth, chosen = self.truths[either], self.truth(either.test.value)
        for side in (True, False):
            if chosen is side or self._truth_on(either, not side) is (not truth):
                self._record(either.test.value, side)
                self._record(either.yes if side else either.no, truth)

    def _truth_on(self, either: Either, side: bool, depth: int = _DEPTH) -> bool | None:
        option = either.yes if side else either.no
        return side if option is either.test.value else self.truth(option, depth)


class Unset(NamedTuple):
    """Whether a condition `holds` under the `assumption` that a variable is unset."""

    assumption: Assumption
    holds: bool


def when_unset(value: object, depth: int = _DEPTH) -> Unset | None:
    """The truth of a condition that one environment variable decides by being unset."""
    if isinstance(value, Variable):
        return Unset(value.unset, False)
    if depth and isinstance(value, Either):
        return _either_when_unset(value, depth - 1)
    if depth and isinstance(value, Derived):
        return _derived_when_unset(value, depth - 1)
    return None


def _either_when_unset(either: Either, depth: int) -> Unset | None:
    found = when_unset(either.test.value, depth)
    if found is None:
        second = when_unset(either.yes, depth) if either.no is False else None  # of an `and`
        return second if second and not second.holds else None
    option = unmarked(either.yes if found.holds else either.no)
    if isinstance(option, bool):
        return found._replace(holds=option)
    return found if option is either.test.value else None


def _derived_when_unset(value: Derived, depth: int) -> Unset | None:
    subject = value.operands[0]
    if value.operation == "not" and (found := when_unset(subject, depth)):
        return found._replace(holds=not found.holds)
    if value.operation in ("==", "is") and isinstance(subject, Variable):
        constant = value.operands[1]
        return Unset(subject.unset, constant is None) if constant in (None, "") else None
    if value.operation == "and":
        parts = [when_unset(operand, depth) for operand in value.operands]
        failing = next((part for part in parts if part and not part.holds), None)
        return failing or (parts[0] if len(set(parts)) == 1 else None)
    return None
