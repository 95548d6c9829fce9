"""The relational model that SQL and the Table API are both read into.

A relation is never changed: the planner makes new ones with `dataclasses.replace`, which derives
their columns anew. One that is used twice, as a view may be, is the same object in both places.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from flinklint import limits
from flinklint.frontend.table.columns import REST, Column, Time, WindowBound, column_of
from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod, join_method
from flinklint.frontend.table.scalars import (
    NULL,
    Scalar,
    Scalars,
    moved,
    operands_of,
    positions,
    refs,
)
from flinklint.frontend.table.tables import TableDefinition
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.job import Gap
from flinklint.provenance.origin import Origin

WINDOW_COLUMNS = ("window_start", "window_end", "window_time")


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
        return [
            (first if all(other[3:] == first[3:] for other in others) else first.materialized())
            ._replace(nullable=any(column.nullable for column in (first, *others)))
            for first, *others in zip(*(source.columns for source in self.inputs), strict=True)
        ]  # fmt: skip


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


@dataclass(eq=False, repr=False)
class Stage(Relation):
    """A step over one input that is partitioned by `keys` and ordered by `order`.

    Unless a subclass says otherwise, it adds a column for each of `calls`, named by `labels`.
    `detail` is whatever else tells two such steps apart.
    """

    keys: Scalars = ()
    order: Scalars = ()
    calls: Scalars = ()
    labels: Sequence[str] = ()
    detail: Scalar = NULL

    def derive_columns(self) -> Sequence[Column]:
        return [*self.input.columns, *self.results()]

    def results(self) -> list[Column]:
        pairs = zip(self.calls, self.labels, strict=True)
        return [column_of(scalar, label, self.input.columns) for scalar, label in pairs]

    @property
    def reads(self) -> list[int]:
        return positions(*self.keys, *self.order, *self.calls)

    def over(self, source: Relation, places: Mapping[int, int]) -> Self:
        """The same step over another input, in which the columns have moved to `places`."""
        keys, order, calls = (moved(part, places) for part in (self.keys, self.order, self.calls))
        return replace(self, inputs=[source], keys=keys, order=order, calls=calls)

    @property
    def key_columns(self) -> list[Column]:
        return [self.input.columns[position] for position in positions(*self.keys)]

    @property
    def time(self) -> Time | None:
        """The kind of time attribute that comes first in `order`."""
        first = positions(*self.order[:1])
        return self.input.columns[first[0]].time if first else None

    @property
    def window(self) -> WindowBound | None:
        """Set where the keys hold both bounds of a window function."""
        bounds = {column.bound.name: column.bound for column in self.key_columns if column.bound}
        return bounds.get("window_start") if "window_end" in bounds else None


class Watermark(Stage):
    """Makes the column in `order` an event-time attribute; `keys` are what its strategy reads."""

    def derive_columns(self) -> Sequence[Column]:
        (time,) = positions(*self.order)
        columns = list(self.input.columns)
        columns[time] = columns[time]._replace(time=Time.EVENT)
        return columns


class Normalize(Stage):
    """Turns upserts, or changes that may come twice, into a full changelog.

    Its `calls` are conditions on the rows. With a `detail` it is shared, and nothing passes it.
    """

    def results(self) -> list[Column]:
        return []

    @property
    def table(self) -> TableDefinition:
        return next(part.table for part in self.tree() if isinstance(part, Scan))


class WindowFunction(Stage):
    """`detail` is TUMBLE, HOP, CUMULATE or SESSION with its intervals."""

    def results(self) -> list[Column]:
        keys = len(self.keys) if operands_of(self.detail, "SESSION") else None
        bounds = [WindowBound(name, self.detail, self.time, keys) for name in WINDOW_COLUMNS]
        start, end = (
            Column(bound.name, "TIMESTAMP(3)", False, None, bound) for bound in bounds[:2]
        )
        return [start, end, Column("window_time", None, False, self.time, bounds[2])]


class Aggregate(Stage):
    """Gives its keys, then its calls.

    For GROUP BY TUMBLE(...) and its kin, `order` is the time and `detail` the window. Without
    `order`, a `detail` holds grouping sets.
    """

    def derive_columns(self) -> Sequence[Column]:
        keys = self.key_columns
        return [*(keys if self.window else map(Column.materialized, keys)), *self.results()]

    def results(self) -> list[Column]:
        if self.keys or self.order:
            return super().results()
        empty = [column._replace(nullable=True) for column in self.input.columns]  # it may be
        pairs = zip(self.calls, self.labels, strict=True)
        return [column_of(result, label, empty) for result, label in pairs]

    @property
    def window(self) -> WindowBound | None:
        """Sessions are aggregated as windows only by the keys that they were formed by."""
        bound = super().window
        keys = sum(not column.bound for column in self.key_columns)
        return bound if bound and bound.session_keys in (None, keys) else None

    @property
    def is_plain(self) -> bool:
        return self.detail == NULL

    @property
    def is_distinct(self) -> bool:
        return self.is_plain and not self.calls


class TableAggregate(Aggregate):
    """`flat_aggregate`, whose one call gives any number of rows and the columns in `labels`."""

    is_plain = False

    def results(self) -> list[Column]:
        return [Column(label) for label in self.labels]


class Over(Stage):
    """The calls that share one OVER window, whose frame is `detail`."""


class Rank(Stage):
    """The rows up to the number in `detail`. It has a call only if it gives that number too."""


class Sort(Stage):
    """ORDER BY, with the LIMIT and OFFSET in `detail`, or those alone."""


@dataclass(eq=False, repr=False)
class Correlate(Stage):
    """Joins each row with what one call of a table function gives: the columns in `labels`.

    `in_sql` it reads the row through a numbered variable, so two equal ones may not look equal.
    """

    in_sql: bool = False

    def results(self) -> list[Column]:
        return [Column(label) for label in self.labels]


class Match(Stage):
    """MATCH_RECOGNIZE, which gives its keys and a column for each measure."""

    def derive_columns(self) -> Sequence[Column]:
        return [*self.key_columns, *self.results()]
