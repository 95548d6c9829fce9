"""Work in and before an aggregate that the planner proves needless."""

from collections.abc import Collection
from dataclasses import replace

from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod
from flinklint.frontend.table.planner.aggregate_pushdown import (
    into_cross_join,
    into_keyed_join,
    of_single_rows,
)
from flinklint.frontend.table.planner.calcs import calc, projected, unaliased
from flinklint.frontend.table.planner.keys import is_unique
from flinklint.frontend.table.relations import Calc, Join, Relation, Union
from flinklint.frontend.table.scalars import (
    NULL,
    Literal,
    Ref,
    Scalar,
    inline,
    operands_of,
    positions,
    refs,
)
from flinklint.frontend.table.stages import Aggregate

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
    unpicked = _without_picks(aggregate)
    if len(unpicked.input.columns) == len(aggregate.input.columns):
        aggregate = unpicked
    if (results := of_single_rows(aggregate)) and is_unique(
        aggregate.input, positions(*aggregate.keys)
    ):
        return calc(aggregate.input, results, aggregate.names, (), aggregate.origin)
    join = unpicked.input
    if isinstance(join, Join) and join.kind is JoinKind.INNER and unpicked.is_plain:
        moved = (
            into_keyed_join(unpicked, join) if join.conditions else into_cross_join(unpicked, join)
        )
        return moved or _with_keys_in_order(aggregate)
    return _with_keys_in_order(aggregate)


def _without_picks(aggregate: Aggregate) -> Aggregate:
    """The aggregate right over the input of a Calc that only picks columns for it."""
    source = aggregate.input
    if isinstance(source, Calc) and _only_picks(source):
        return aggregate.over(source.input, dict(enumerate(positions(*source.projections))))
    return aggregate


def _with_keys_in_order(aggregate: Aggregate) -> Relation:
    """An aggregate gives its keys in the order of its input."""
    keys = refs(sorted(positions(*aggregate.keys)))
    results = refs(map(keys.index, aggregate.keys)) + aggregate.all[len(keys) :]
    return calc(replace(aggregate, keys=keys), results, aggregate.names, (), aggregate.origin)


def without_needless_input(aggregate: Aggregate, drops_joins: bool) -> Aggregate:
    """Under a DISTINCT, another in a union's branch is needless, and so is an unread LEFT JOIN."""
    source = aggregate.input
    if not aggregate.is_distinct:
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
    if not (isinstance(branch, Aggregate) and branch.is_distinct):
        return branch
    source = without_needless_input(branch, drops_joins).input
    return projected(source, branch.keys, branch.names, branch.origin)


def _only_picks(node: Calc) -> bool:
    """Whether it gives columns as they are, each at most once."""
    picks = all(isinstance(projection, Ref) for projection in node.projections)
    return picks and not node.conditions and len(set(node.projections)) == len(node.projections)
