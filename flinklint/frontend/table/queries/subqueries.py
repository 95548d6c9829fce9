"""Subqueries become joins.

In an expression one is IN_QUERY, EXISTS or SCALAR_QUERY, whose first operand is a Literal that
holds the relation.
"""

from dataclasses import replace

from flinklint.frontend.table.columns import column_of
from flinklint.frontend.table.conditions import conjuncts
from flinklint.frontend.table.join_conditions import JoinKind
from flinklint.frontend.table.queries.steps import with_narrow_input
from flinklint.frontend.table.relations import Block, Calc, Join, Relation
from flinklint.frontend.table.scalars import (
    TRUE,
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    call,
    moved,
    numbered,
    operands_of,
    positions,
    refs,
    rewrite,
    shifted,
    walk,
)
from flinklint.frontend.table.stages import Aggregate, Correlate, Stage
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.provenance.origin import Origin

_SUBQUERIES = ("IN_QUERY", "EXISTS", "SCALAR_QUERY")


def where(source: Relation, condition: Scalar, origin: Origin) -> Relation:
    joined, plain = source, []
    for part in conjuncts(condition):
        (test,) = operands_of(part, "NOT") or (part,)
        match test:
            case Call("IN_QUERY" | "EXISTS", (Literal(Relation() as query), *tested)):
                kind = JoinKind.SEMI if test is part else JoinKind.ANTI
                joined = _filtered_by(joined, query, tuple(tested), kind)
            case _:
                plain.append(part)
    joined, conditions = with_scalar_queries(joined, tuple(plain))
    return Calc(origin, [joined], source.all, source.names, conditions)


def _filtered_by(source: Relation, query: Relation, tested: Scalars, kind: JoinKind) -> Relation:
    query, correlation = _decorrelated(_unshared(query))
    if not (tested or correlation):
        counted = Aggregate(query.origin, [query], calls=(Call("COUNT"),), labels=["rows"])
        return Join(query.origin, [source, counted], kind, (Ref(len(source.columns)),))
    if any(_correlates(part) for side in (source, query) for part in side.tree()):
        return _joined_with_distinct(source, query, tested, correlation, kind)
    width = len(source.columns)
    conditions = list(_joining(correlation, width))
    for at, (value, column) in enumerate(zip(tested, query.columns, strict=False)):
        equal = call("=", value, Ref(width + at))
        # NOT IN must also see every NULL, so it has no key to partition by.
        nullable = column.nullable or column_of(value, "", source.columns).nullable
        if kind is JoinKind.ANTI and nullable:
            equal = call("OR", equal, call("IS_NULL", call("ROW", value, Ref(width + at))))
        conditions.append(equal)
    return Join(query.origin, [source, query], kind, tuple(conditions))


def _unshared(query: Relation) -> Relation:
    """Flink does not look into subqueries for the parts that inserts have in common."""
    if isinstance(query, Block):
        return _unshared(query.input)
    return replace(query, inputs=[_unshared(source) for source in query.inputs])


def _correlates(relation: Relation) -> bool:
    if isinstance(relation, Join):
        return bool(relation.as_of)
    return isinstance(relation, Correlate) and bool(operands_of(relation.calls[0], "UNNEST"))


def _joined_with_distinct(
    source: Relation, query: Relation, tested: Scalars, correlation: Scalars, kind: JoinKind
) -> Relation:
    """Beside UNNEST or FOR SYSTEM_TIME, the planner joins with the distinct values instead."""
    origin, joined = query.origin, source
    if kind is JoinKind.ANTI and tested:  # NOT IN counts the rows, and those that are NULL
        counted = Aggregate(origin, [query], calls=(call("COUNT", Ref(0)),), labels=["rows"])
        joined = Join(origin, [source, counted], JoinKind.INNER)
    width, read = len(joined.columns), [*range(len(tested)), *positions(*correlation)]
    values = with_narrow_input(Aggregate(origin, [query], refs(dict.fromkeys(read))))
    conditions = _joining(moved(correlation, numbered(dict.fromkeys(read))), width)
    conditions += tuple(call("=", value, Ref(at)) for at, value in enumerate(tested, width))
    if kind is JoinKind.SEMI:
        return Join(origin, [joined, values], JoinKind.INNER, conditions)
    outer = Join(origin, [joined, values], JoinKind.LEFT, conditions)
    unmatched = call("UNMATCHED", *outer.all[len(source.columns) :])
    return Calc(origin, [outer], source.all, source.names, (unmatched,))


def with_scalar_queries(source: Relation, scalars: Scalars) -> tuple[Relation, Scalars]:
    """`source` with a column for each scalar subquery, and the expressions that read those."""
    columns: dict[Scalar, Scalar] = {}
    for part in walk(*scalars):
        match part:
            case Call("SCALAR_QUERY", (Literal(Relation() as query),)):
                columns[part] = Ref(len(source.columns))
                query, correlation = _decorrelated(_single_value(_unshared(query)))
                conditions = _joining(correlation, len(source.columns)) or (TRUE,)
                source = Join(query.origin, [source, query], JoinKind.LEFT, conditions)
    scalars = tuple(rewrite(scalar, columns.get) for scalar in scalars) if columns else scalars
    refuse_subqueries(scalars)
    return source, scalars


def refuse_subqueries(scalars: Scalars) -> None:
    for part in walk(*scalars):
        match operands_of(part, *_SUBQUERIES):
            case (Literal(Relation() as query), *_):
                raise Unplannable(
                    "The plan of a subquery in this place is not predicted.", query.origin
                )


def _single_value(query: Relation) -> Relation:
    inner = query
    while isinstance(inner, Calc):
        inner = inner.input
    if isinstance(inner, Aggregate) and not inner.keys:
        return query
    return Aggregate(query.origin, [query], calls=(call("SINGLE_VALUE", Ref(0)),), labels=["$f0"])


def _joining(correlation: Scalars, width: int) -> Scalars:
    def outer(part: Scalar) -> Scalar | None:
        match part:
            case Call("OUTER", (Literal(Ref() | Call() as column),)):
                return column
        return None

    return tuple(rewrite(condition, outer) for condition in shifted(correlation, width))


def _is_correlated(*scalars: Scalar) -> bool:
    return any(operands_of(part, "OUTER") for part in walk(*scalars))


def _decorrelated(query: Relation) -> tuple[Relation, Scalars]:
    """The query without the conditions that read the outer row, and those conditions.

    It gives the columns that they need after its own.
    """
    if not any(_is_correlated(*_scalars(part)) for part in query.tree()):
        return query, ()
    if isinstance(query, Calc) and not _is_correlated(*query.projections):
        source, correlation = _decorrelated(query.input)
        correlation += tuple(filter(_is_correlated, query.conditions))
        own = tuple(condition for condition in query.conditions if condition not in correlation)
        needed = positions(*correlation)
        labels = [*query.labels, *(source.names[position] for position in needed)]
        result = Calc(query.origin, [source], query.projections + refs(needed), labels, own)
        return result, moved(correlation, numbered(needed, len(query.columns)))
    if isinstance(query, Aggregate) and query.is_plain and not query.keys:
        source, correlation = _decorrelated(query.input)
        if all(operands_of(condition, "=") for condition in correlation):
            needed = positions(*correlation)
            grouped = replace(query, inputs=[source], keys=refs(needed))
            order = [*range(len(needed), len(grouped.columns)), *range(len(needed))]
            labels = [grouped.names[position] for position in order]
            result = Calc(query.origin, [grouped], refs(order), labels)
            return result, moved(correlation, numbered(needed, len(query.columns)))
    raise Unplannable("The plan of this correlated subquery is not predicted.", query.origin)


def _scalars(relation: Relation) -> Scalars:
    match relation:
        case Calc():
            return relation.projections + relation.conditions
        case Join():
            return relation.conditions
        case Stage():
            return relation.calls
    return ()
