"""The steps of a query other than SELECT. Their expressions are resolved."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from flinklint.frontend.table.columns import REST, Column, column_of, is_open
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.join_conditions import JoinKind
from flinklint.frontend.table.queries.scope import Scope
from flinklint.frontend.table.relations import Calc, Join, Relation, Scan, Union, Values
from flinklint.frontend.table.scalars import (
    NULL,
    Call,
    Literal,
    Name,
    Ref,
    Scalar,
    Scalars,
    call,
    numbered,
    positions,
    refs,
)
from flinklint.frontend.table.stages import Aggregate, Correlate, Normalize, Stage, Watermark
from flinklint.frontend.table.tables import TableDefinition
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.job import Gap
from flinklint.provenance.origin import Origin

S = TypeVar("S", bound=Stage)

# Parts of a key or an aggregate call that are syntax, not values to compute beforehand.
_SYNTAX = ("DESC", "DISTINCT", "FILTER")
_FLATTENED_BRANCHES = 50


def read_table(table: TableDefinition) -> Relation:
    schema, origin = table.schema, table.origin
    scan = Scan(origin, [], table, tuple(range(len(schema.columns()))))
    if not schema.watermark or table.source_time:
        return _with_computed_columns(_normalized(scan, table), table)
    relation, (name, strategy) = _with_computed_columns(scan, table), schema.watermark
    if name in relation.names:
        read = refs(positions(Scope.of(relation).resolve(strategy)))
        time = refs([relation.names.index(name)])
        relation = Watermark(origin, [relation], read, time, detail=strategy)
    return _normalized(relation, table)


def _with_computed_columns(source: Relation, table: TableDefinition) -> Relation:
    fields, scope = table.schema.fields, Scope.of(source)
    if all(field.expression is None for field in fields):
        return source
    values = []
    for column, expression, _, _ in fields:
        value = scope.resolve(expression or Name((column.name,)))
        is_time = expression is not None and column.name == table.source_time
        values.append(call("EVENT_TIME", value) if is_time else value)
    return Calc(table.origin, [source], tuple(values), table.schema.names)


def _normalized(source: Relation, table: TableDefinition) -> Relation:
    """The planner drops this step again where the changes are in order."""
    key = table.schema.primary_key
    if key and table.gives is not Changes.INSERTS and set(key) <= set(source.names):
        return Normalize(table.origin, [source], refs(map(source.names.index, key)))
    return source


def doubted(relation: Relation, gaps: Sequence[Gap]) -> Relation:
    if not gaps:
        return relation
    return Calc(relation.origin, [relation], relation.all, relation.names, (), tuple(gaps))


def renamed(relation: Relation, names: Sequence[str]) -> Relation:
    """The first columns under new names."""
    if not names:
        return relation
    if is_open(relation.columns) or len(names) > len(relation.columns):
        row = call("ROW", *relation.all)
        values = tuple(call("FIELD", row, Literal(name)) for name in names)
        return Calc(relation.origin, [relation], values, names)
    return Calc(relation.origin, [relation], relation.all, [*names, *relation.names[len(names) :]])


def with_aliases(relation: Relation) -> Relation:
    """The Table API renames with AS calls, which keep a Calc alive unless it merges upwards."""
    if not isinstance(relation, Calc):
        return relation
    names = relation.input.names
    projections = tuple(
        call("AS", value) if isinstance(value, Ref) and names[value.position] != label else value
        for value, label in zip(relation.projections, relation.labels, strict=True)
    )
    return replace(relation, projections=projections)


def stage(
    kind: type[S],
    origin: Origin,
    source: Relation,
    keys: Scalars = (),
    order: Scalars = (),
    calls: Scalars = (),
    labels: Sequence[str] = (),
    detail: Scalar = NULL,
    aliases: dict[Scalar, str] | None = None,
) -> S:
    """A stage whose keys, order and arguments are columns: a Calc before it appends the others."""
    computed: dict[Scalar, Scalar] = {}

    def column(scalar: Scalar) -> Scalar:
        if isinstance(scalar, Call) and scalar.name in _SYNTAX:
            return scalar._replace(operands=tuple(map(column, scalar.operands)))
        if isinstance(scalar, Ref):
            return scalar
        return computed.setdefault(scalar, Ref(len(source.columns) + len(computed)))

    keys, order = tuple(dict.fromkeys(map(column, keys))), tuple(map(column, order))
    calls = tuple(
        result._replace(operands=tuple(map(column, result.operands)))
        for result in calls
        if isinstance(result, Call)
    )
    if computed:
        added = [(aliases or {}).get(value, f"$f{at}") for at, value in enumerate(computed)]
        source = Calc(origin, [source], source.all + tuple(computed), [*source.names, *added])
    return kind(origin, [source], keys, order, calls, labels, detail)


def with_narrow_input(step: S) -> S:
    """The stage over just the columns that it reads."""
    source, read = step.input, step.reads
    values, labels = refs(read), [source.names[position] for position in read]
    narrow = Calc(step.origin, [source], values or (Literal(0),), labels or ["$f0"])
    return step.over(narrow, numbered(read))


def distinct(source: Relation, origin: Origin) -> Relation:
    return Aggregate(origin, [source], source.all)


def correlate(
    source: Relation, function: Scalar, names: Sequence[str], origin: Origin
) -> Correlate:
    """`names` are those that the query gives to the function's columns."""
    declared = function.function.fields if isinstance(function, Call) and function.function else ()
    labels = [*names, *declared[len(names) :]] or [REST.name]
    return Correlate(origin, [source], calls=(function,), labels=labels)


def values(rows: Sequence[Scalars], origin: Origin) -> Relation:
    """Rows of anything but literals are computed one by one, each from the same single row."""
    labels = [f"EXPR${at}" for at in range(len(rows[0]))]
    if any(len(row) != len(labels) for row in rows):
        raise Unplannable("The rows of VALUES differ in length.", origin, "")
    if all(isinstance(value, Literal) for row in rows for value in row):
        heading = [column_of(value, name, ()) for value, name in zip(rows[0], labels, strict=True)]
        return Values(origin, [], [column._replace(type=None) for column in heading], tuple(rows))
    return union_all([Calc(origin, [one_row(origin)], row, labels) for row in rows], origin)


def one_row(origin: Origin) -> Relation:
    return Values(origin, [], [Column("ZERO", "INT", False)], ((Literal(0),),))


def union_all(branches: Sequence[Relation], origin: Origin) -> Relation:
    flat = [
        part
        for branch in _of_one_width(branches, origin)
        for part in (branch.inputs if _is_small_union(branch) else [branch])
    ]
    columns = Union(origin, flat).columns
    return Union(origin, [_coerced(branch, columns) for branch in flat]) if flat[1:] else flat[0]


def _is_small_union(relation: Relation) -> bool:
    """One that grows in a loop is neither nested a level a branch, nor copied whole each time."""
    return isinstance(relation, Union) and len(relation.inputs) < _FLATTENED_BRANCHES


def _coerced(branch: Relation, columns: Sequence[Column]) -> Relation:
    """A column that may hold nulls in another branch is cast in this one."""
    values = tuple(
        call("NULLABLE", value) if common.nullable and not (own.nullable or own.time) else value
        for value, own, common in zip(branch.all, branch.columns, columns, strict=True)
    )
    return branch if values == branch.all else Calc(branch.origin, [branch], values, branch.names)


def _of_one_width(branches: Sequence[Relation], origin: Origin) -> Sequence[Relation]:
    if len({len(branch.columns) for branch in branches}) == 1:
        return branches
    if not any(is_open(branch.columns) for branch in branches):
        raise Unplannable("The sides of this set operation differ in their columns.", origin, "")
    return [Calc(origin, [side], (call("ROW", *side.all),), [REST.name]) for side in branches]


def intersection(
    left: Relation, right: Relation, kind: JoinKind, keeps_all: bool, origin: Origin
) -> Relation:
    """INTERSECT for a SEMI `kind`, and EXCEPT for an ANTI one."""
    left, right = _of_one_width([left, right], origin)
    width = len(left.columns)
    if keeps_all:  # count each row on both sides, then repeat it
        marked = [
            Calc(origin, [side], (*side.all, Literal(mark)), [*left.names, "marker"])
            for mark, side in enumerate((left, right))
        ]
        count = (call("COUNT", Ref(width)),)
        counted = Aggregate(origin, [union_all(marked, origin)], left.all, (), count, ["count"])
        repeated = correlate(counted, call("REPLICATE_ROWS", *counted.all), left.names, origin)
        return Calc(origin, [repeated], repeated.all[-width:], left.names)
    equal = tuple(call("IS_NOT_DISTINCT_FROM", Ref(at), Ref(width + at)) for at in range(width))
    return distinct(Join(origin, [left, right], kind, equal), origin)
