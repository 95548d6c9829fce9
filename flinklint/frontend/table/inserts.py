"""A query together with the table that it writes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flinklint.frontend.table.columns import Column, is_open, needs_cast
from flinklint.frontend.table.relations import Calc, Relation
from flinklint.frontend.table.scalars import NULL, Literal, Scalar, call
from flinklint.frontend.table.tables import TableDefinition
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.generator.rejection import JobRejected
from flinklint.provenance.origin import Origin


class Insert(NamedTuple):
    """`on_conflict` is DEDUPLICATE, ERROR or NOTHING where the statement says so."""

    table: TableDefinition
    query: Relation
    origin: Origin
    on_conflict: str | None = None
    static_partitions: frozenset[str] = frozenset()

    @property
    def is_aligned(self) -> bool:
        """Whether the query's columns are known to be the table's, one for one."""
        return not is_open(self.query.columns + self.table.schema.columns(written=True))

    def positions_of(self, names: Sequence[str]) -> frozenset[int]:
        columns = self.table.schema.columns(written=True)
        return frozenset(at for at, column in enumerate(columns) if column.name in names)


def insert_into(
    table: TableDefinition,
    query: Relation,
    origin: Origin,
    listed: Sequence[str] = (),
    partition: Mapping[str, Scalar] | None = None,
) -> Insert:
    """`listed` are the columns that the query gives, and `partition` those with a fixed value."""
    partition = partition or {}
    insert = Insert(table, query, origin, static_partitions=frozenset(partition))
    if not insert.is_aligned:
        return insert
    columns = table.schema.columns(written=True)
    names = [column.name for column in columns]
    filled = listed or [name for name in names if name not in partition]
    if len(filled) != len(query.columns):
        _refuse(insert, len(filled))
    given = dict(zip(filled, zip(query.all, query.columns, strict=True), strict=True))
    values = tuple(
        cast_to(column, *given[column.name])
        if column.name in given
        else partition.get(column.name, NULL)
        for column in columns
    )
    if values == query.all:
        return insert
    return insert._replace(query=Calc(origin, [query], values, names))


def cast_to(target: Column, value: Scalar, source: Column) -> Scalar:
    if needs_cast(source.type, target.type):
        return call("CAST", value, Literal(None, target.type))
    return value


def _refuse(insert: Insert, expected: int) -> None:
    reason = (
        f"The query gives {len(insert.query.columns)} columns, "
        f"and the table `{insert.table.name}` takes {expected}."
    )
    if gaps := [gap for part in insert.query.tree() if isinstance(part, Calc) for gap in part.gaps]:
        raise Unplannable(gaps[0].cause, gaps[0].origin, gaps[0].remedy)
    related = ((insert.table.origin, "the table is defined here"),)
    raise JobRejected(reason, insert.origin, "Select one value for each of its columns.", related)
