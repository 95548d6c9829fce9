"""Where the conditions on and above a join end up."""

from dataclasses import replace
from typing import NamedTuple

from flinklint.frontend.table.conditions import (
    COMPARISONS,
    comparison,
    conjuncts,
    never_null,
    simplified,
    without_searches,
)
from flinklint.frontend.table.join_conditions import (
    JoinKind,
    JoinMethod,
    equalities,
    key_pairs,
    sides_read,
)
from flinklint.frontend.table.planner.calcs import calc, projected
from flinklint.frontend.table.planner.keys import constants
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Join, Relation
from flinklint.frontend.table.scalars import (
    Call,
    Ref,
    Scalar,
    Scalars,
    call,
    calls_python,
    inline,
    moved,
    operands_of,
    positions,
    refs,
    rewrite,
    shifted,
)
from flinklint.generator import versions


class Placed(NamedTuple):
    kind: JoinKind
    left: Scalars
    right: Scalars
    on: Scalars
    above: Scalars


def place(join: Join, filters: Scalars, settings: Settings) -> Placed:
    """`filters` apply to the join's result."""
    kind, split = _kind_under(join, filters, settings), join.split
    on = simplified(join.conditions, join.paired)
    if kind is JoinKind.INNER:
        on, filters = conjuncts(*on, *filters), ()
        on = conjuncts(*on, *(part for either in on for part in _implied_by(either, split)))
    pairs = key_pairs(on, split)
    takes_filter = (not kind.pads(0), not (kind.pads(1) or join.as_of))
    takes_condition = (
        kind in (JoinKind.INNER, JoinKind.RIGHT, JoinKind.SEMI),
        kind not in (JoinKind.RIGHT, JoinKind.FULL) and not join.as_of,
    )
    below: tuple[list[Scalar], list[Scalar]] = ([], [])
    stay_on, above = (
        _sink(conditions, takes, below, split)
        for conditions, takes in ((on, takes_condition), (filters, takes_filter))
    )
    if kind is not JoinKind.FULL and not (kind.is_filter or join.as_of):
        to_right = {left: split + right for left, right in pairs}
        to_left = {right: left for left, right in to_right.items()}
        for_left, for_right = _copied(below[1], to_left), _copied(below[0], to_right)
        below[0].extend(for_left if takes_condition[0] else ())
        below[1].extend(for_right if takes_condition[1] else ())
    if kind is JoinKind.INNER:
        above = tuple(c for c in stay_on if calls_python(c) and not equalities((c,), split))
        stay_on = tuple(condition for condition in stay_on if condition not in above)
    return Placed(kind, tuple(below[0]), shifted(below[1], -split), stay_on, above)


def _sink(
    conditions: Scalars,
    takes: tuple[bool, bool],
    below: tuple[list[Scalar], list[Scalar]],
    split: int,
) -> Scalars:
    """Move each condition to the one side that it reads, if that takes it. Gives the others."""
    others = []
    for condition in conditions:
        sides = sides_read(condition, split)
        if len(sides) == 1 and takes[side := sides.pop()]:
            below[side].append(condition)
        else:
            others.append(condition)
    return tuple(others)


def _kind_under(join: Join, filters: Scalars, settings: Settings) -> JoinKind:
    # Flink does not see that a SEARCH rejects nulls.
    kind, narrowest = _narrowed_kind(join, without_searches(filters)), _narrowed_kind(join, filters)
    if kind is narrowest or not settings.version.has(versions.RANGES_MAY_NARROW_JOINS):
        return kind
    settings.doubt("A range may or may not make this outer join an inner one.", join.origin)
    return narrowest  # it gives no updates, so no sink is wrongly said to refuse them


def _narrowed_kind(join: Join, filters: Scalars) -> JoinKind:
    """An outer join whose padded rows are filtered away needs no padding."""
    if join.kind.is_filter:
        return join.kind
    demanded = {int(position >= join.split) for position in never_null(filters)}
    left, right = (join.kind.pads(side) and side not in demanded for side in (0, 1))
    if left:
        return JoinKind.FULL if right else JoinKind.RIGHT
    return JoinKind.LEFT if right else JoinKind.INNER


def _implied_by(condition: Scalar, split: int) -> list[Scalar]:
    """What `(a AND x) OR (b AND y)` demands of each side alone."""
    branches = [conjuncts(branch) for branch in operands_of(condition, "OR")]
    implied: list[Scalar] = []
    for side in sides_read(condition, split) if branches else ():
        parts = [[part for part in b if sides_read(part, split) == {side}] for b in branches]
        if all(parts):
            implied.append(call("OR", *(call("AND", *part) for part in parts)))
    return implied if len(sides_read(condition, split)) == 2 else []


def _copied(conditions: list[Scalar], counterparts: dict[int, int]) -> Scalars:
    """Simple tests of a join key hold for the other side's key too."""
    simple = [
        condition
        for condition in conditions
        if isinstance(condition, Call) and condition.name in (*COMPARISONS, "IN")
        if condition.name == "IN" or comparison(condition)
        if set(positions(condition)) <= counterparts.keys()
    ]
    return moved(simple, counterparts)


def reduced(conditions: Scalars, left: Relation, right: Relation) -> Scalars:
    """Keys that are constant on both sides are no keys."""
    split = len(left.columns)
    fixed = constants(left) | {split + at: value for at, value in constants(right).items()}
    return simplified(inline(conditions, fixed), left.columns + right.columns)


def with_computed_keys(join: Join) -> Relation:
    """Each side computes the expressions that it is joined on."""
    split = join.split
    pairs = equalities(join.conditions, split)
    left, right = (
        tuple(dict.fromkeys(pair[side] for pair in pairs if not isinstance(pair[side], Ref)))
        for side in (0, 1)
    )
    if not (left or right) or (join.method is not JoinMethod.REGULAR and not join.as_of):
        return join
    width = len(join.paired)
    kept = [*range(split), *range(split + len(left), width + len(left))]
    places: dict[Scalar, Scalar] = dict(zip(refs(range(width)), refs(kept), strict=True))
    places |= {key: Ref(at) for at, key in enumerate(left, split)}
    places |= {key: Ref(at) for at, key in enumerate(right, width + len(left))}
    inputs = [_extended(join.input, left), _extended(join.inputs[1], shifted(right, -split))]
    conditions = tuple(rewrite(condition, places.get) for condition in join.conditions)
    keyed = replace(join, inputs=inputs, conditions=conditions)
    return calc(keyed, refs(kept[: len(join.columns)]), join.names, (), join.origin)


def _extended(source: Relation, added: Scalars) -> Relation:
    labels = [f"$f{at}" for at, _ in enumerate(added, len(source.columns))]
    return projected(source, source.all + added, [*source.names, *labels], source.origin)
