"""Columns that nothing reads are dropped, and with them the steps that only made them."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from flinklint.frontend.table.connectors import Ability
from flinklint.frontend.table.join_conditions import JoinKind, key_pairs
from flinklint.frontend.table.planner.calcs import calc, narrowed, projected
from flinklint.frontend.table.planner.keys import FIRST_ROW, is_unique, upsert_keys
from flinklint.frontend.table.relations import (
    Aggregate,
    Calc,
    Join,
    Normalize,
    Over,
    Rank,
    Relation,
    Scan,
    Sort,
    Stage,
    TableAggregate,
    Union,
    Watermark,
    WindowFunction,
)
from flinklint.frontend.table.scalars import (
    Call,
    Literal,
    Ref,
    Scalar,
    inline,
    moved,
    operands_of,
    positions,
)

S = TypeVar("S", bound=Stage)


class Pruned(NamedTuple):
    """`places` says where the old columns are now; it holds at least those that were needed."""

    relation: Relation
    places: dict[int, int]


def pruned(relation: Relation) -> Relation:
    """The same rows and columns."""
    return _exactly(relation, range(len(relation.columns))).relation


def _numbered(kept: Iterable[int]) -> dict[int, int]:
    return {old: new for new, old in enumerate(kept)}


def _exactly(relation: Relation, needed: Collection[int]) -> Pruned:
    result, places = _prune(relation, needed)
    if not needed:  # a row has at least one column
        return Pruned(projected(result, (Literal(0),), ["$f0"], result.origin), {})
    return Pruned(narrowed(result, [places[at] for at in needed]), _numbered(needed))


def _prune(relation: Relation, needed: Collection[int]) -> Pruned:
    match relation:
        case Scan() if Ability.PROJECTION in relation.table.connector.abilities:
            kept = needed or [0]
            read = tuple(relation.read[position] for position in kept)
            return Pruned(replace(relation, read=read), _numbered(kept))
        case Calc():
            return _calc(relation, needed)
        case Union():
            branches = [_exactly(branch, needed).relation for branch in relation.inputs]
            return Pruned(replace(relation, inputs=branches), _numbered(needed))
        case Join():
            return _join(relation, needed)
        case Aggregate() if not isinstance(relation, TableAggregate):
            return _aggregate(relation, needed)
        case Over():
            return _over(relation, needed)
        case Rank():
            return _rank(relation, needed)
        case Sort():
            return _sort(relation, needed)
        case Watermark() if _can_narrow(relation.input):
            return _narrowed_stage(relation, needed)
        case Normalize() | WindowFunction():
            return _narrowed_stage(relation, needed)
        case Stage():
            relation = replace(relation, inputs=[pruned(relation.input)])
    return Pruned(relation, _numbered(range(len(relation.columns))))


def _can_narrow(source: Relation) -> bool:
    """Whether reading fewer of its columns takes no Calc that is not there already."""
    if isinstance(source, Scan):
        return Ability.PROJECTION in source.table.connector.abilities
    return isinstance(source, Calc)


def _calc(node: Calc, needed: Collection[int]) -> Pruned:
    projections = tuple(node.projections[position] for position in needed) or (Literal(0),)
    labels = [node.labels[position] for position in needed] or ["$f0"]
    read = positions(*projections, *node.conditions)
    source, places = _prune(node.input, read if isinstance(node.input, Scan) else sorted(read))
    projections, conditions = moved(projections, places), moved(node.conditions, places)
    if conditions:
        return Pruned(calc(source, projections, labels, conditions, node.origin), _numbered(needed))
    return Pruned(projected(source, projections, labels, node.origin), _numbered(needed))


def _rebuilt(stage: S, source: Pruned) -> S:
    keys, order, calls = (moved(s, source.places) for s in (stage.keys, stage.order, stage.calls))
    return replace(stage, inputs=[source.relation], keys=keys, order=order, calls=calls)


def _reads(stage: Stage) -> list[int]:
    return positions(*stage.keys, *stage.order, *stage.calls)


def _narrowed_stage(stage: Stage, needed: Collection[int]) -> Pruned:
    """For a step that gives its input's columns, and then its own."""
    width = len(stage.input.columns)
    source = _exactly(stage.input, sorted({at for at in needed if at < width}.union(_reads(stage))))
    shift = len(source.relation.columns) - width
    added = {position: position + shift for position in range(width, len(stage.columns))}
    return Pruned(_rebuilt(stage, source), source.places | added)


def _with_needed_calls(stage: S, needed: Collection[int], least: int = 0) -> tuple[S, list[int]]:
    """The stage without the results that nothing reads, and the columns that it still has."""
    first = len(stage.columns) - len(stage.calls)
    kept = [at for at in range(first, len(stage.columns)) if at in needed]
    kept = kept or list(range(first, len(stage.columns))[:least])
    calls = tuple(stage.calls[at - first] for at in kept)
    labels = [stage.labels[at - first] for at in kept]
    return replace(stage, calls=calls, labels=labels), [*range(first), *kept]


def _over(over: Over | Rank, needed: Collection[int]) -> Pruned:
    over, kept = _with_needed_calls(over, needed)
    if isinstance(over, Over) and not over.calls:
        return _prune(over.input, needed)
    now = _numbered(kept)
    result, places = _narrowed_stage(over, [now[position] for position in needed])
    return Pruned(result, {position: places[now[position]] for position in needed})


def _rank(rank: Rank, needed: Collection[int]) -> Pruned:
    """Its input keeps its keys, and a rank that is always 1 is a literal."""
    number = len(rank.input.columns)
    wanted = {*needed, *(position for key in upsert_keys(rank.input) for position in key)}
    if rank.detail != FIRST_ROW or number not in needed:
        return _over(rank, wanted)
    result, places = _over(rank, wanted - {number})
    labels = [*result.names, *rank.labels]
    numbered = calc(result, (*result.all, FIRST_ROW), labels, (), rank.origin)
    return Pruned(numbered, places | {number: len(result.columns)})


def _sort(sort: Sort, needed: Collection[int]) -> Pruned:
    """A projection under a sort moves above it, and a bare LIMIT is handed to the source."""
    source = pruned(sort.input)
    everything = _numbered(range(len(sort.columns)))
    if isinstance(source, Calc) and not source.conditions:
        order = inline(sort.order, dict(enumerate(source.projections)))
        if all(isinstance((operands_of(key, "DESC") or [key])[0], Ref) for key in order):
            inner = _limited(replace(sort, inputs=source.inputs, order=order))
            return Pruned(
                calc(inner, source.projections, source.labels, (), sort.origin), everything
            )
    return Pruned(_limited(replace(sort, inputs=[source])), everything)


def _limited(sort: Sort) -> Sort:
    scan = sort.input
    if sort.order or not (
        isinstance(scan, Scan) and Ability.LIMIT in scan.table.connector.abilities
    ):
        return sort
    return replace(sort, inputs=[replace(scan, limit=sort.detail)])


def _join(join: Join, needed: Collection[int]) -> Pruned:
    split, (left, right) = join.split, join.inputs
    on_right = [pair[1] for pair in key_pairs(join.conditions, split)]
    if _only_keeps_left(join, needed) and is_unique(right, on_right):
        return _prune(left, needed)
    read = sorted({*needed, *positions(*join.conditions, *join.as_of)})
    if join.as_of:  # it needs the version's time and key
        times = [at for at, column in enumerate(right.columns) if column.time]
        keys = [position for key in upsert_keys(right) for position in key]
        read = sorted({*read, *(split + position for position in times + keys)})
    first = _exactly(left, [position for position in read if position < split])
    second = _exactly(right, [position - split for position in read if position >= split])
    shift = len(first.relation.columns)
    places = first.places | {split + old: shift + new for old, new in second.places.items()}
    inputs = [first.relation, second.relation]
    conditions, as_of = moved(join.conditions, places), moved(join.as_of, places)
    return Pruned(replace(join, inputs=inputs, conditions=conditions, as_of=as_of), places)


def _only_keeps_left(join: Join, needed: Collection[int]) -> bool:
    unread = all(position < join.split for position in needed)
    return join.kind is JoinKind.LEFT and unread and not join.as_of


def _aggregate(aggregate: Aggregate, needed: Collection[int]) -> Pruned:
    places = _numbered(range(len(aggregate.columns)))
    if not aggregate.order:
        aggregate, kept = _with_needed_calls(aggregate, needed, least=int(not aggregate.keys))
        places = _numbered(kept)
    if aggregate.is_plain and not aggregate.calls:
        aggregate = replace(aggregate, inputs=[_ignoring_duplicates(aggregate.input, aggregate)])
    source = _exactly(aggregate.input, _reads(aggregate))
    if isinstance(source.relation, Calc) and _is_permutation(source.relation):
        order = positions(*source.relation.projections)
        if len(order) == len(source.relation.input.columns):
            source = Pruned(source.relation.input, {o: order[n] for o, n in source.places.items()})
    aggregate = _rebuilt(aggregate, source)
    values = [_single_value(result) for result in aggregate.calls]
    removable = aggregate.is_plain and aggregate.keys and None not in values
    if removable and is_unique(aggregate.input, positions(*aggregate.keys)):
        results = aggregate.keys + tuple(value for value in values if value is not None)
        return Pruned(calc(aggregate.input, results, aggregate.names, (), aggregate.origin), places)
    return Pruned(aggregate, places)


def _is_permutation(node: Calc) -> bool:
    """Whether it only picks columns, each at most once."""
    picks = all(isinstance(projection, Ref) for projection in node.projections)
    return picks and not node.conditions and len(set(node.projections)) == len(node.projections)


def _single_value(result: Scalar) -> Scalar | None:
    """What an aggregate gives for a group of one row, where the planner knows that."""
    operands = operands_of(result, "SUM", "MIN", "MAX")
    if len(operands) != 1:
        return None
    return operands_of(operands[0], "DISTINCT")[0] if isinstance(operands[0], Call) else operands[0]


def _ignoring_duplicates(source: Relation, distinct: Aggregate) -> Relation:
    """Under a DISTINCT, another in a union's branch is needless, and so is an unread LEFT JOIN."""
    read = positions(*distinct.keys)
    if isinstance(source, Calc) and _is_permutation(source):
        keys = inline(distinct.keys, dict(enumerate(source.projections)))
        inner = source.input
        if isinstance(inner, Join) and _only_keeps_left(inner, positions(*keys)):
            own = tuple(
                p if positions(p)[0] < inner.split else Literal(0) for p in source.projections
            )
            return calc(inner.input, own, source.labels, (), source.origin)
        if isinstance(inner, Union):
            source = projected(inner, source.projections, source.labels, source.origin)
    if isinstance(source, Union) and len(read) == len(source.columns):
        return replace(source, inputs=[_undistinct(branch) for branch in source.inputs])
    return source


def _undistinct(branch: Relation) -> Relation:
    if not (isinstance(branch, Aggregate) and branch.is_plain and not branch.calls):
        return branch
    source = _ignoring_duplicates(branch.input, branch)
    return projected(source, branch.keys, branch.names, branch.origin)
