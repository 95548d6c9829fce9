"""Scalar expressions. They are values: two that compute the same way are equal."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple, TypeAlias

from flinklint import limits
from flinklint.frontend.table.unplannable import Unplannable


class FunctionKind(Enum):
    SCALAR = auto()
    TABLE = auto()
    AGGREGATE = auto()
    TABLE_AGGREGATE = auto()
    UNSEEN = auto()  # registered by the name of a class that cannot be read


class Function:
    """A user-defined function. `fields` name the columns of its result, if that is a known row."""

    def __init__(self, kind: FunctionKind, python: bool, fields: Sequence[str] = ()) -> None:
        self.kind = kind
        self.python = python
        self.fields = tuple(fields)


class Ref(NamedTuple):
    """A column of the input. The columns of a join's right side follow those of its left."""

    position: int


class Literal(NamedTuple):
    value: object
    type: str | None = None


class Name(NamedTuple):
    """A column as the user wrote it, until a `Scope` resolves it."""

    parts: tuple[str, ...]


class Call(NamedTuple):
    """An operator or a function, named in upper case.

    Syntax is written as calls too: `DESC(x)`, `DISTINCT(x)` and `FILTER(condition)` among an
    aggregate's operands, and `OVER(call, PARTITION(...), ORDER(...), frame)`.
    """

    name: str
    operands: "Scalars" = ()
    function: Function | None = None


Scalar: TypeAlias = Ref | Literal | Name | Call
Scalars: TypeAlias = tuple[Scalar, ...]

TRUE = Literal(True, "BOOLEAN")
FALSE = Literal(False, "BOOLEAN")
NULL = Literal(None)

WINDOW_PROPERTIES = frozenset({"WINDOW_START", "WINDOW_END", "WINDOW_ROWTIME", "WINDOW_PROCTIME"})
_AGGREGATES = WINDOW_PROPERTIES | {
    *("COUNT", "SUM", "SUM0", "AVG", "MIN", "MAX", "FIRST_VALUE", "LAST_VALUE", "SINGLE_VALUE"),
    *("STDDEV", "STDDEV_POP", "STDDEV_SAMP", "VARIANCE", "VAR_POP", "VAR_SAMP", "PERCENTILE"),
    *("LISTAGG", "LIST_AGG", "COLLECT", "ARRAY_AGG", "APPROX_COUNT_DISTINCT"),
    *("JSON_OBJECTAGG", "JSON_ARRAYAGG", "JSON_OBJECT_AGG", "JSON_ARRAY_AGG"),
    *("GROUPING", "GROUPING_ID", "GROUP_ID", "BITMAP_BUILD_AGG", "BITMAP_OR_AGG"),
}


def call(name: str, *operands: Scalar) -> Call:
    return Call(name, operands)


def refs(positions: Iterable[int]) -> Scalars:
    return tuple(map(Ref, positions))


def operands_of(scalar: Scalar, *names: str) -> Scalars:
    """The operands if it is a call of one of `names`, else none."""
    return scalar.operands if isinstance(scalar, Call) and scalar.name in names else ()


def is_aggregate(scalar: Scalar) -> bool:
    if not isinstance(scalar, Call):
        return False
    if scalar.function:
        return scalar.function.kind in (FunctionKind.AGGREGATE, FunctionKind.TABLE_AGGREGATE)
    return scalar.name in _AGGREGATES


def walk(*scalars: Scalar) -> Iterator[Scalar]:
    """The expressions and all their parts, in the order in which they are written."""
    pending = list(reversed(scalars))
    while pending:
        yield (scalar := pending.pop())
        if isinstance(scalar, Call):
            pending += reversed(scalar.operands)


def positions(*scalars: Scalar) -> list[int]:
    """The columns that are read, in order of first use."""
    return list(dict.fromkeys(part.position for part in walk(*scalars) if isinstance(part, Ref)))


def calls_python(*scalars: Scalar) -> bool:
    calls = (part for part in walk(*scalars) if isinstance(part, Call))
    return any(part.function and part.function.python for part in calls)


def rewrite(scalar: Scalar, replacement: Callable[[Scalar], Scalar | None]) -> Scalar:
    """The expression with its outermost parts that have a replacement replaced."""
    if (replaced := replacement(scalar)) is not None:
        return replaced
    if isinstance(scalar, Call):
        operands = tuple([rewrite(operand, replacement) for operand in scalar.operands])
        return Call(scalar.name, operands, scalar.function)
    return scalar


def inline(scalars: Iterable[Scalar], columns: Mapping[int, Scalar]) -> Scalars:
    """The expressions with each of `columns` replaced by what computes it."""

    def computed(part: Scalar) -> Scalar | None:
        return columns.get(part.position) if isinstance(part, Ref) else None

    inlined = tuple(rewrite(scalar, computed) for scalar in scalars)
    if next(islice(walk(*inlined), limits.SQL_EXPRESSION_SIZE, None), None) is not None:
        raise Unplannable(f"An expression grows past {limits.SQL_EXPRESSION_SIZE:,} terms.")
    return inlined


def numbered(kept: Iterable[int], first: int = 0) -> dict[int, int]:
    """Where each of the `kept` columns is, once they stand side by side from `first` on."""
    return {old: new for new, old in enumerate(kept, first)}


def moved(scalars: Iterable[Scalar], places: Mapping[int, int]) -> Scalars:
    return inline(scalars, {old: Ref(new) for old, new in places.items()})


def shifted(scalars: Sequence[Scalar], distance: int) -> Scalars:
    return moved(scalars, {old: old + distance for old in positions(*scalars)})
