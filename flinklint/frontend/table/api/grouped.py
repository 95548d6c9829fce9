"""What the grouping and window methods of a `Table` give, until `select` makes a table again."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.table.api.expressions import col, scalar_of
from flinklint.frontend.table.api.resolution import flattened
from flinklint.frontend.table.api.windows import GroupWindow, OverWindow
from flinklint.frontend.table.queries import steps
from flinklint.frontend.table.queries.selection import GROUP_WINDOWS, Grouping, Item, select
from flinklint.frontend.table.relations import Relation
from flinklint.frontend.table.scalars import operands_of
from flinklint.frontend.table.stages import TableAggregate
from flinklint.frontend.table.unplannable import Unplannable
from flinklint.interpreter.host import driver
from flinklint.provenance.origin import Origin

if TYPE_CHECKING:
    from flinklint.frontend.table.api.table import Table


class WindowedTable(ApiObject):
    def __init__(self, table: "Table", windows: Sequence[object]) -> None:
        self._table = table
        self._windows = [w for w in windows if isinstance(w, GroupWindow | OverWindow)]
        self._origin = driver().origin()

    def group_by(self, *fields: object) -> "GroupedTable":
        return GroupedTable(self._table, fields, self._windows)

    def select(self, *fields: object) -> "Table":
        resolver, source = self._table._resolver(None, self._windows), self._table._relation
        return self._table._then(lambda _: select(source, resolver.items(fields), self._origin))


class GroupedTable(ApiObject):
    def __init__(
        self,
        table: "Table",
        keys: Sequence[object],
        windows: Sequence[GroupWindow | OverWindow] = (),
    ) -> None:
        self._table = table
        self._keys = keys
        self._windows = windows
        self._origin = driver().origin()

    def select(self, *fields: object) -> "Table":
        return self._selecting(fields, lambda: ())

    def _selecting(self, fields: Sequence[object], named: Callable[[], Sequence[Item]]) -> "Table":
        """`named` gives what the fields may name besides columns and keys."""

        def build(origin: Origin) -> Relation:
            resolver = self._table._resolver(None, self._windows)
            keys = resolver.items(self._keys)
            resolver.admit([*(key for key in keys if key.name not in resolver.names), *named()])
            grouping = Grouping(self._origin, tuple(key.value for key in keys))
            return select(self._table._relation, resolver.items(fields), origin, grouping)

        return self._table._then(build)

    def aggregate(self, func: object) -> "AggregatedTable":
        return AggregatedTable(self, lambda: flattened(*self._table._row_call(func)))

    def flat_aggregate(self, func: object) -> "Table":
        table = self._table

        def build(origin: Origin) -> Relation:
            keys = [item.value for item in table._resolver(None, self._windows).items(self._keys)]
            if any(operands_of(key, *GROUP_WINDOWS) for key in keys):
                raise Unplannable("The plan of `flat_aggregate` in a window is not predicted.")
            function, names = table._row_call(func)
            source = table._relation
            return steps.stage(TableAggregate, origin, source, tuple(keys), (), (function,), names)

        return table._then(build)


class AggregatedTable(ApiObject):
    def __init__(self, grouped: GroupedTable, results: Callable[[], Sequence[Item]]) -> None:
        self._grouped = grouped
        self._results = results

    def select(self, *fields: object) -> "Table":
        grouped = self._grouped
        if any(scalar_of(field) == scalar_of(col("*")) for field in fields):
            fields = (*grouped._keys, *(col(item.name) for item in self._results()))
        return grouped._selecting(fields, self._results)
