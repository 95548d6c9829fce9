"""Work in and before an aggregate that the planner proves needless."""

from collections.abc import Collection
from dataclasses import replace

from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod, key_pairs
from flinklint.frontend.table.planner.calcs import calc, narrowed, projected, unaliased
from flinklint.frontend.table.planner.keys import is_unique
from flinklint.frontend.table.queries.steps import one_row
from flinklint.frontend.table.relations import Aggregate, Calc, Join, Relation, Union
from flinklint.frontend.table.scalars import (
    NULL,
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    call,
    inline,
    operands_of,
    positions,
    refs,
    shifted,
)

_EXTREMES = ("MIN", "MAX", "FIRST_VALUE", "LAST_VALUE")


def without_constant_keys(aggregate: Aggregate) -> Relation:
    """Literals are no keys. One always stays, so the exchange stays HASH."""
    source = aggregate.input
    if not (isinstance(source, Calc) and aggregate.is_plain):
        return aggregate
    values = inline(aggregate.keys, unaliased(source))
    kept = [at for at, value in enumerate(values) if not isinstance(value, Literal)] or [0]
    if len(kept) == len(values):
        return aggregate
    fewer = replace(aggregate, keys=tuple(aggregate.keys[at] for at in kept))
    keys = tuple(Ref(kept.index(at)) if at in kept else value for at, value in enumerate(values))
    return calc(fewer, keys + fewer.all[len(kept) :], aggregate.names, (), aggregate.origin)


def without_results_of_keys(aggregate: Aggregate, extremes: bool) -> Relation | None:
    """The mean of a key is that key, and so are its `extremes`. None if there is no such call."""
    if not aggregate.is_plain:
        return None
    keys, results = aggregate.keys, list(aggregate.all[: len(aggregate.keys)])
    kept: dict[Scalar, str] = {}
    for result, label in zip(aggregate.calls, aggregate.labels, strict=True):
        operands = operands_of(result, "AVG", *(_EXTREMES if extremes else ()))
        if len(operands) == 1 and operands[0] in keys:
            results.append(Ref(keys.index(operands[0])))
        else:
            kept.setdefault(result, label)
            results.append(Ref(len(keys) + list(kept).index(result)))
    if len(kept) == len(aggregate.calls):
        return None
    simpler = replace(aggregate, calls=tuple(kept), labels=list(kept.values()))
    return Calc(aggregate.origin, [simpler], tuple(results), aggregate.names)


def without_needless_step(aggregate: Aggregate) -> Relation:
    """Groups of one row need no aggregate, and no Calc is kept just to reorder its input."""
    source = aggregate.input
    if isinstance(source, Calc) and _only_picks(source):
        order = positions(*source.projections)
        if len(order) == len(source.input.columns):
            aggregate = aggregate.over(source.input, dict(enumerate(order)))
    values = tuple(filter(None, map(_single_value, aggregate.calls)))
    removable = aggregate.is_plain and aggregate.keys and len(values) == len(aggregate.calls)
    if removable and is_unique(aggregate.input, positions(*aggregate.keys)):
        return calc(aggregate.input, aggregate.keys + values, aggregate.names, (), aggregate.origin)
    moved = _into_unique_join(aggregate, values) if removable else None
    return moved or _into_cross_join(aggregate) or _with_keys_in_order(aggregate)


def _into_unique_join(aggregate: Aggregate, values: Scalars) -> Relation | None:
    """Where a group is one row of a join's unique side, the other side is made distinct instead.

    `values` are what the calls give for one row.
    """
    source = aggregate.input
    join, computed = (source.input, unaliased(source)) if isinstance(source, Calc) else (source, {})
    extremes = all(operands_of(result, "MIN", "MAX") for result in aggregate.calls)
    if not (isinstance(join, Join) and extremes):
        return None
    pairs, results = (
        key_pairs(join.conditions, join.split),
        inline(aggregate.keys + values, computed),
    )
    plain = join.kind is JoinKind.INNER and join.method is JoinMethod.REGULAR
    if not (plain and pairs and len(pairs) == len(join.conditions)):
        return None
    for side, start in enumerate((0, join.split)):
        own, other = join.inputs[side], join.inputs[1 - side]
        keys = [pair[side] for pair in pairs]
        grouped = set(refs(start + key for key in keys)) <= set(results[: len(aggregate.keys)])
        if grouped and len(other.columns) == len(pairs) and is_unique(own, keys):
            distinct = without_needless_step(Aggregate(aggregate.origin, [other], other.all))
            joined = replace(join, inputs=[distinct, own] if side else [own, distinct])
            conditions = source.conditions if isinstance(source, Calc) else ()
            return calc(joined, results, aggregate.names, conditions, aggregate.origin)
    return None


def _into_cross_join(aggregate: Aggregate) -> Relation | None:
    """Each side of a cross join is aggregated alone, and the totals are multiplied afterwards."""
    source, origin = aggregate.input, aggregate.origin
    join = source.input if isinstance(source, Calc) and _only_picks(source) else source
    if not (isinstance(join, Join) and join.kind is JoinKind.INNER and aggregate.is_plain):
        return None
    if join is not source and isinstance(source, Calc):
        aggregate = aggregate.over(join, dict(enumerate(positions(*source.projections))))
    if join.conditions or join.as_of or not all(map(_can_be_split, aggregate.calls)):
        return None
    counts = not all(operands_of(result, "MIN", "MAX") for result in aggregate.calls)
    sides, places = [], {}
    for side, start in zip(join.inputs, (0, join.split), strict=True):
        own = range(start, start + len(side.columns))
        keys = [key for key in aggregate.keys if positions(key)[0] in own]
        calls = [c for c in aggregate.calls if set(positions(c)) & set(own)] + [
            Call("COUNT")
        ] * counts
        places |= {key: Ref(at) for at, key in enumerate(keys, sum(len(s.columns) for s in sides))}
        labels = [f"$f{at}" for at, _ in enumerate(calls)]
        grouped = Aggregate(
            origin, [side], shifted(keys, -start), (), shifted(calls, -start), labels
        )
        needless = keys and is_unique(side, positions(*grouped.keys))
        sides.append(
            narrowed(side, grouped.reads)
            if needless
            else grouped
            if keys or calls
            else one_row(origin)
        )
    joined = replace(join, inputs=sides)
    totals = (call("TOTAL", Literal(at), *joined.all) for at, _ in enumerate(aggregate.calls))
    return calc(
        joined, (*map(places.__getitem__, aggregate.keys), *totals), aggregate.names, (), origin
    )


def _can_be_split(result: Scalar) -> bool:
    operands = operands_of(result, "COUNT", "SUM", "AVG", "MIN", "MAX")
    return result == Call("COUNT") or (len(operands) == 1 and isinstance(operands[0], Ref))


def _with_keys_in_order(aggregate: Aggregate) -> Relation:
    """An aggregate gives its keys in the order of its input."""
    keys = refs(sorted(positions(*aggregate.keys)))
    results = refs(map(keys.index, aggregate.keys)) + aggregate.all[len(keys) :]
    return calc(replace(aggregate, keys=keys), results, aggregate.names, (), aggregate.origin)


def _single_value(result: Scalar) -> Scalar | None:
    """What an aggregate call gives for a group of one row, where the planner knows that."""
    operands = operands_of(result, "SUM", "MIN", "MAX")
    if len(operands) != 1:
        return None
    return (operands_of(operands[0], "DISTINCT") or operands)[0]


def without_needless_input(aggregate: Aggregate, drops_joins: bool) -> Aggregate:
    """Under a DISTINCT, another in a union's branch is needless, and so is an unread LEFT JOIN."""
    source = aggregate.input
    if not _is_distinct(aggregate):
        return aggregate
    if isinstance(source, Calc) and _only_picks(source):
        inner = source.input
        read = positions(*inline(aggregate.keys, dict(enumerate(source.projections))))
        if drops_joins and isinstance(inner, Join) and only_keeps_left(inner, read):
            unread = dict.fromkeys(range(inner.split, len(inner.columns)), NULL)
            values = inline(source.projections, unread)
            source = calc(inner.input, values, source.labels, (), source.origin)
        elif isinstance(inner, Union):
            source = projected(inner, source.projections, source.labels, source.origin)
    if isinstance(source, Union) and len(aggregate.keys) == len(source.columns):
        branches = [_with_duplicates(branch, drops_joins) for branch in source.inputs]
        source = replace(source, inputs=branches)
    return replace(aggregate, inputs=[source])


def only_keeps_left(join: Join, needed: Collection[int]) -> bool:
    unread = all(position < join.split for position in needed)
    return join.kind is JoinKind.LEFT and unread and join.method is not JoinMethod.LOOKUP


def _with_duplicates(branch: Relation, drops_joins: bool) -> Relation:
    if not (isinstance(branch, Aggregate) and _is_distinct(branch)):
        return branch
    source = without_needless_input(branch, drops_joins).input
    return projected(source, branch.keys, branch.names, branch.origin)


def _is_distinct(aggregate: Aggregate) -> bool:
    return aggregate.is_plain and not aggregate.calls


def _only_picks(node: Calc) -> bool:
    """Whether it gives columns as they are, each at most once."""
    picks = all(isinstance(projection, Ref) for projection in node.projections)
    return picks and not node.conditions and len(set(node.projections)) == len(node.projections)
