"""The relational model that SQL and the Table API are both read into; `stages` has the rest.

A relation is never changed: the planner makes new ones with `dataclasses.replace`, which derives
their columns anew. One that is used twice, as a view may be, is the same object in both places.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from flinklint import limits
from flinklint.frontend.table.columns import REST, Column, Time, column_of, united
from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod, join_method
from flinklint.frontend.table.scalars import Scalar, Scalars, refs
from flinklint.frontend.table.tables import TableDefinition
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.job import Gap
from flinklint.provenance.origin import Origin


@dataclass(eq=False, repr=False)
class Relation:
    """`size` and `depth` are those of the tree with every shared part written out."""

    origin: Origin
    inputs: Sequence["Relation"]
    columns: tuple[Column, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.size: int = 1 + sum(source.size for source in self.inputs)
        self.depth: int = 1 + max((source.depth for source in self.inputs), default=0)
        if self.size > limits.OPERATORS or self.depth > limits.QUERY_DEPTH:
            cause = f"The query has more than {limits.OPERATORS:,} steps, or nests more than "
            raise Unplannable(f"{cause}{limits.QUERY_DEPTH} of them.", self.origin)
        self.columns = tuple(self.derive_columns())

    def derive_columns(self) -> Sequence[Column]:
        return self.input.columns

    @property
    def input(self) -> "Relation":
        return self.inputs[0]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def all(self) -> Scalars:
        return refs(range(len(self.columns)))

    def tree(self) -> Iterator["Relation"]:
        pending = [self]
        while pending:
            yield (part := pending.pop())
            pending += reversed(part.inputs)


@dataclass(eq=False, repr=False)
class Scan(Relation):
    """`read` and `filters` refer to the columns that the table stores."""

    table: TableDefinition
    read: tuple[int, ...]
    filters: Scalars = ()
    limit: Scalar | None = None

    def derive_columns(self) -> Sequence[Column]:
        stored = [
            column._replace(time=Time.EVENT) if column.name == self.table.source_time else column
            for column in self.table.schema.columns()
        ]
        return [stored[position] for position in self.read]


@dataclass(eq=False, repr=False)
class Values(Relation):
    """Rows of literals."""

    heading: Sequence[Column]
    rows: tuple[Scalars, ...] = ()

    def derive_columns(self) -> Sequence[Column]:
        return self.heading


@dataclass(eq=False, repr=False)
class Unreadable(Relation):
    """A query that could not be worked out. Only a job that reads it is lost."""

    gap: Gap

    def derive_columns(self) -> Sequence[Column]:
        return [REST]


@dataclass(eq=False, repr=False)
class Calc(Relation):
    """Keeps the rows that meet all `conditions`, then projects them."""

    projections: Scalars
    labels: Sequence[str]
    conditions: Scalars = ()
    gaps: tuple[Gap, ...] = ()  # where the query itself is not known for sure

    def derive_columns(self) -> Sequence[Column]:
        pairs = zip(self.projections, self.labels, strict=True)
        return [column_of(scalar, label, self.input.columns) for scalar, label in pairs]


class Union(Relation):
    """UNION ALL. The other set operations are written with aggregates and joins."""

    def derive_columns(self) -> Sequence[Column]:
        return list(map(united, zip(*(source.columns for source in self.inputs), strict=True)))


class Block(Relation):
    """A part that several inserts share. It is optimised alone, and nothing moves into it."""


@dataclass(eq=False, repr=False)
class Join(Relation):
    """`as_of` is the left side's time in FOR SYSTEM_TIME AS OF."""

    kind: JoinKind
    conditions: Scalars = ()
    as_of: Scalars = ()

    @property
    def paired(self) -> tuple[Column, ...]:
        """The columns that the conditions refer to."""
        return self.inputs[0].columns + self.inputs[1].columns

    @property
    def split(self) -> int:
        return len(self.input.columns)

    @property
    def method(self) -> JoinMethod:
        return join_method(self.kind, self.conditions, self.as_of, self.paired, self.split)

    def derive_columns(self) -> Sequence[Column]:
        method = self.method
        columns = []
        for position, column in enumerate(self.paired):
            side = int(position >= self.split)
            if method is JoinMethod.REGULAR or (side and self.as_of):
                column = column.materialized()
            columns.append(column._replace(nullable=True) if self.kind.pads(side) else column)
        return columns[: self.split] if self.kind.is_filter else columns
