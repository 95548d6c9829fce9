"""The interpreter's own kinds of Unknown. To a model they are all just Unknown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from flinklint.interpreter.host import External
from flinklint.interpreter.sources import Node, Source
from flinklint.interpreter.values.marks import mark_text, marks_of
from flinklint.provenance.origin import Assumption
from flinklint.provenance.unknown import Unknown, UnknownText

T = TypeVar("T")


class Derived(Unknown):
    """The result of an operation on an unknown, whose cause it keeps."""

    __slots__ = ("operands", "operation")

    def __init__(self, operation: str, operands: tuple[object, ...]) -> None:
        unknowns = [operand for operand in operands if isinstance(operand, Unknown)]
        culprit = next((unknown for unknown in unknowns if unknown.volatile), unknowns[0])
        super().__init__(culprit.cause, culprit.place, culprit.volatile)
        self.operation = operation
        self.operands = operands


class Variable(Unknown):
    """An environment variable that was read without a default."""

    __slots__ = ("name", "unset")

    def __init__(self, name: str, unset: Assumption) -> None:
        super().__init__(f"the environment variable {name}", unset.place)
        self.name = name
        self.unset = unset


class Present(External):
    """A module or class that cannot be read, but is certainly not None."""

    __slots__ = ()


class Harmless(Unknown):
    """A logger or the like: neither it nor what is reached from it changes its arguments."""

    __slots__ = ()


class Splat(Derived):
    """Stands for any number of arguments: `*unknown`, or `**unknown` under the keyword `**`."""

    __slots__ = ()


class Condition(NamedTuple):
    """An unknown condition: `node` in the source, or its opposite if not `positive`.

    A `vague` one asks whether a loop goes round, so its two sides are not all that can happen.
    """

    value: Unknown
    source: Source
    node: Node
    positive: bool = True
    vague: bool = False
    wording: tuple[str, str] | None = None  # of its two sides, where the node does not say it

    def assumed(self, side: bool) -> Assumption:
        snippet = self.source.snippet(self.node)
        yes, no = self.wording or (f"`{snippet}` true", f"`{snippet}` false")
        return Assumption(yes if side == self.positive else no, self.source.span(self.node))

    def opposite(self) -> "Condition":
        return self._replace(value=Derived("not", (self.value,)), positive=not self.positive)

    def given(self, other: "Condition") -> "Condition":
        """The test that both hold."""
        return self._replace(
            value=Either(other, self.value, False), vague=self.vague or other.vague
        )


class Either(Unknown):
    """One of two values, chosen by an unknown condition."""

    __slots__ = ("no", "test", "yes")

    def __init__(self, test: Condition, yes: object, no: object) -> None:
        unknowns = (each for each in (test.value, yes, no) if isinstance(each, Unknown))
        culprit = next((unknown for unknown in unknowns if unknown.volatile), test.value)
        super().__init__(culprit.cause, culprit.place, culprit.volatile)
        self.test = test
        self.yes = yes
        self.no = no


def first_unknown(values: Iterable[object]) -> Unknown | None:
    return next((value for value in values if isinstance(value, Unknown)), None)


def parts_of(value: T) -> Sequence[T | str | Unknown]:
    """The known and unknown parts of a text. Any other value is its only part."""
    return value.parts if isinstance(value, UnknownText) else (value,)


def joined(pieces: Iterable[str | Unknown]) -> str | Unknown:
    """The concatenation of pieces of text, which keeps their marks."""
    parts: list[str | Unknown] = []
    known: list[str] = []
    for piece in pieces:
        for part in parts_of(piece):
            if isinstance(part, str):
                known.append(part)
            else:
                parts += [_glued(known), part] if any(known) else [part]
                known = []
    if not parts:
        return _glued(known)
    return UnknownText((*parts, _glued(known)) if any(known) else tuple(parts))


def _glued(texts: list[str]) -> str:
    return mark_text("".join(texts), marks_of(texts))
