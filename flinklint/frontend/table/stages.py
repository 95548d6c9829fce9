"""The relations with one input that is partitioned and ordered: aggregates, windows, sorts..."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from flinklint.frontend.table.columns import Column, Time, WindowBound, column_of
from flinklint.frontend.table.relations import Relation, Scan
from flinklint.frontend.table.scalars import NULL, Scalar, Scalars, moved, operands_of, positions
from flinklint.frontend.table.tables import TableDefinition

WINDOW_COLUMNS = ("window_start", "window_end", "window_time")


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
