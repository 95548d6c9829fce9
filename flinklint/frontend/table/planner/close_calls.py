"""Doubts about shapes whose plan depends on estimated cost, or on the order of Flink's rules."""

from collections import Counter

from flinklint.frontend.table.conditions import pinned
from flinklint.frontend.table.join_conditions import JoinKind, equalities, key_pairs
from flinklint.frontend.table.planner.aggregate_pushdown import ignores_duplicates
from flinklint.frontend.table.planner.keys import is_unique
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Calc, Join, Relation
from flinklint.frontend.table.scalars import Scalars, call, calls_python, positions
from flinklint.frontend.table.stages import Aggregate, Correlate, Sort
from flinklint.generator import versions

_BY_COST = "Flink decides by estimated cost whether"


def check_written(query: Relation, settings: Settings) -> None:
    if not settings.version.has(versions.EXTREMES_OF_KEYS_DROPPED):
        return
    uses = Counter(step for step in query.tree() if isinstance(step, Aggregate))
    for aggregate, count in uses.items():
        if count > 1 and _has_extreme_of_key(aggregate):
            cause = (
                "This step takes the MIN or MAX of a key and is used twice; Flink may repeat it."
            )
            settings.doubt(cause, aggregate.origin)


def check_join(join: Join, written: Scalars, settings: Settings) -> None:
    """`written` are its conditions before constant keys were taken out."""
    if join.kind.is_filter and _inner_join(join.input):
        settings.doubt(f"{_BY_COST} this subquery runs before the join.", join.origin)
    if equalities(written, join.split) and not equalities(join.conditions, join.split):
        cause = "A filter makes the key of this join a constant, which Flink may not notice."
        settings.doubt(cause, join.origin)


def check_grouping(aggregate: Aggregate, filters: Scalars, settings: Settings) -> None:
    """`filters` apply to the aggregate's result."""
    if _has_keyed_sessions(aggregate) and any(at < len(aggregate.keys) for at in pinned(filters)):
        cause = "A filter makes a key of these sessions a constant, so Flink may take two steps."
        settings.doubt(cause, aggregate.origin)
    if any(call("AVG", key) in aggregate.calls for key in aggregate.keys):
        cause = "The mean of a key is that key, and what Flink makes of that varies."
        settings.doubt(cause, aggregate.origin)
    source = aggregate.input
    if aggregate.is_distinct and isinstance(source, Join) and _casts_unique_rows(source):
        cause = "These rows are distinct already, which Flink may not notice."
        settings.doubt(cause, aggregate.origin)


def check_narrowed(whole: Aggregate, narrowed: Aggregate, settings: Settings) -> None:
    """`narrowed` has only the calls that are read."""
    if _has_keyed_sessions(whole) and len(narrowed.reads) < len(whole.reads):
        cause = "Some results of these sessions are never read, so Flink may take two steps."
        settings.doubt(cause, whole.origin)


def check_optimized(query: Relation, settings: Settings) -> None:
    for step in query.tree():
        match step:
            case Aggregate(is_distinct=True):
                _check_distinct(step, settings)
            case Aggregate(is_plain=True) if ignores_duplicates(step) and _joins_joins(step.input):
                settings.doubt(f"{_BY_COST} this aggregate also runs before the join.", step.origin)
            case Sort(input=Calc(input=Sort(), conditions=())):
                settings.doubt(f"{_BY_COST} these two limits share a task.", step.origin)


def _check_distinct(distinct: Aggregate, settings: Settings) -> None:
    join = _inner_join(distinct.input)
    if join and (_has_side_of_keys_alone(join) or _joins_joins(join) or _has_python_key(join)):
        settings.doubt(f"{_BY_COST} this DISTINCT runs before the join.", distinct.origin)
    source = _under_calc(distinct.input)
    if isinstance(source, Aggregate) and source.order and not source.keys:
        cause = "Flink may take windows without keys for a single row, and drop this DISTINCT."
        settings.doubt(cause, distinct.origin)
    if settings.version.has(versions.UNREAD_JOINS_DROPPED):
        for part in filter(_ignores_lateral_join, distinct.tree()):
            cause = "Nothing reads what this lateral join adds, and Flink may drop it."
            settings.doubt(cause, part.input.origin)


def _casts_unique_rows(join: Join) -> bool:
    """INTERSECT and EXCEPT cast a column that may hold nulls only on the other side."""
    pairs = zip(*(side.columns for side in join.inputs), strict=False)
    casts = any(other.nullable and not own.nullable for own, other in pairs)
    return join.kind.is_filter and casts and is_unique(join, range(len(join.columns)))


def _has_extreme_of_key(aggregate: Aggregate) -> bool:
    extremes = {call(name, key) for name in ("MIN", "MAX") for key in aggregate.keys}
    return aggregate.is_plain and not extremes.isdisjoint(aggregate.calls)


def _has_keyed_sessions(aggregate: Aggregate) -> bool:
    return bool(aggregate.window and aggregate.window.session_keys)


def _under_calc(relation: Relation) -> Relation:
    return relation.input if isinstance(relation, Calc) else relation


def _inner_join(relation: Relation) -> Join | None:
    """The relation, or what is under its Calc, if that is a plain inner join."""
    join = _under_calc(relation)
    if isinstance(join, Join) and join.kind is JoinKind.INNER and not join.as_of:
        return join
    return None


def _joins_joins(relation: Relation) -> bool:
    """A join is estimated to give many rows for each key, which makes grouping them pay."""
    join = _inner_join(relation)
    return join is not None and all(
        any(isinstance(part, Join) for part in side.tree()) for side in join.inputs
    )


def _has_python_key(join: Join) -> bool:
    return any(
        isinstance(side, Calc) and calls_python(side.projections[at])
        for pair in key_pairs(join.conditions, join.split)
        for side, at in zip(join.inputs, pair, strict=True)
    )


def _has_side_of_keys_alone(join: Join) -> bool:
    pairs = key_pairs(join.conditions, join.split)
    return any(
        len(side.columns) == len(pairs) and is_unique(side, range(len(pairs)))
        for side in join.inputs
    )


def _ignores_lateral_join(part: Relation) -> bool:
    if not (isinstance(part, Calc) and isinstance(part.input, Correlate)):
        return False
    width = len(part.input.input.columns)
    return all(at < width for at in positions(*part.projections, *part.conditions))
