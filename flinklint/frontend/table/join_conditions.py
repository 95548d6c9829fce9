"""What a join's conditions make of it."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto

from flinklint.frontend.table.columns import Column, Time
from flinklint.frontend.table.conditions import MIRRORED
from flinklint.frontend.table.scalars import Call, Ref, Scalar, Scalars, positions


class JoinKind(Enum):
    INNER = auto()
    LEFT = auto()
    RIGHT = auto()
    FULL = auto()
    SEMI = auto()
    ANTI = auto()

    def pads(self, side: int) -> bool:
        """Whether the left (0) or right (1) side may be filled with nulls."""
        return self in (JoinKind.FULL, JoinKind.LEFT if side else JoinKind.RIGHT)

    @property
    def is_filter(self) -> bool:
        return self in (JoinKind.SEMI, JoinKind.ANTI)


class JoinMethod(Enum):
    """The values are the planner's names."""

    REGULAR = "Join"
    INTERVAL = "IntervalJoin"
    WINDOW = "WindowJoin"
    TEMPORAL = "TemporalJoin"
    LOOKUP = "LookupJoin"


def sides_read(scalar: Scalar, split: int) -> set[int]:
    return {int(position >= split) for position in positions(scalar)}


def _across(conditions: Scalars, split: int) -> Iterator[tuple[Scalar, str, Scalar]]:
    """The comparisons of something on the left with something on the right, in that order."""
    for condition in conditions:
        match condition:
            case Call(name, (first, second)) if name in MIRRORED or name == "IS_NOT_DISTINCT_FROM":
                sides = sides_read(first, split), sides_read(second, split)
                if sides == ({0}, {1}):
                    yield first, name, second
                elif sides == ({1}, {0}):
                    yield second, MIRRORED.get(name, name), first


def equalities(conditions: Scalars, split: int) -> list[tuple[Scalar, Scalar]]:
    pairs = _across(conditions, split)
    return [(left, right) for left, name, right in pairs if name in ("=", "IS_NOT_DISTINCT_FROM")]


def key_pairs(conditions: Scalars, split: int) -> list[tuple[int, int]]:
    """The columns on which the sides are equal, each counted within its own side."""
    return [
        (left.position, right.position - split)
        for left, right in equalities(conditions, split)
        if isinstance(left, Ref) and isinstance(right, Ref)
    ]


def join_method(
    kind: JoinKind, conditions: Scalars, as_of: Scalars, columns: Sequence[Column], split: int
) -> JoinMethod:
    if as_of:
        by_event = any(columns[position].time is Time.EVENT for position in positions(*as_of))
        return JoinMethod.TEMPORAL if by_event else JoinMethod.LOOKUP
    bounds = [
        (columns[left].bound, columns[split + right].bound)
        for left, right in key_pairs(conditions, split)
    ]
    equal = {left.name for left, right in bounds if left and right and left.name == right.name}
    if {"window_start", "window_end"} <= equal:
        return JoinMethod.WINDOW
    limits = "".join(
        "<>" if name == "=" else name
        for left, name, right in _across(conditions, split)
        if name in ("=", "<", "<=", ">", ">=")
        if _is_time_offset(left, columns) and _is_time_offset(right, columns)
    )
    bounded = "<" in limits and ">" in limits and not kind.is_filter
    return JoinMethod.INTERVAL if bounded else JoinMethod.REGULAR


def _is_time_offset(scalar: Scalar, columns: Sequence[Column]) -> bool:
    """Whether it is a time attribute, give or take a constant."""
    match scalar:
        case Ref(position):
            return columns[position].time is not None
        case Call("+" | "-" | "TIMESTAMPADD", operands):
            variable = [operand for operand in operands if positions(operand)]
            return len(variable) == 1 and _is_time_offset(variable[0], columns)
    return False
