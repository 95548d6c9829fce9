"""`Table`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from flinklint.frontend.pyflink.api import ApiObject, changing, result_of
from flinklint.frontend.table.api.expressions import Expression, col, scalar_of
from flinklint.frontend.table.api.functions import UserDefinedFunctionWrapper, function_of
from flinklint.frontend.table.api.grouped import AggregatedTable, GroupedTable, WindowedTable
from flinklint.frontend.table.api.resolution import Resolver, aliases, flattened
from flinklint.frontend.table.api.statement_set import StatementSet
from flinklint.frontend.table.api.windows import GroupWindow, OverWindow
from flinklint.frontend.table.columns import REST
from flinklint.frontend.table.join_conditions import JoinKind
from flinklint.frontend.table.queries import steps
from flinklint.frontend.table.queries.selection import Item, select
from flinklint.frontend.table.queries.subqueries import where
from flinklint.frontend.table.relations import Calc, Join, Relation, Unreadable
from flinklint.frontend.table.scalars import NULL, Call, Scalar, call
from flinklint.frontend.table.session import collected
from flinklint.frontend.table.stages import Sort
from flinklint.frontend.table.unplannable import CAPTURE, Unplannable, within_depth
from flinklint.interpreter.host import ABSENT, driver
from flinklint.job import Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.frontend.table.api.environment import TableEnvironment

_HARMLESS = ("explain", "print_explain", "print_schema", "get_schema", "get_resolved_schema")


def relation_from(build: Callable[[Origin], Relation]) -> Relation:
    """What `build` gives for the current call. If it cannot, the jobs that read that are lost."""
    origin = driver().origin()
    try:
        with within_depth():
            return build(origin)
    except Unplannable as error:
        return Unreadable(origin, [], error.gap(origin))


def relation_of(table: object) -> Relation:
    if isinstance(table, Table):
        return table._relation
    cause = table.cause if isinstance(table, Unknown) else "something that is no Table"
    origin = driver().origin()
    return Unreadable(origin, [], Gap(f"A table depends on {cause}.", origin, CAPTURE))


class Table(ApiObject):
    def __init__(self, relation: Relation, environment: "TableEnvironment") -> None:
        self._relation = relation
        self._environment = environment

    def _then(self, build: Callable[[Origin], Relation]) -> "Table":
        if isinstance(self._relation, Unreadable):
            return self
        return Table(relation_from(build), self._environment)

    def _resolver(
        self, relation: Relation | None = None, windows: Sequence[GroupWindow | OverWindow] = ()
    ) -> Resolver:
        return Resolver(self._environment._session.catalog, relation or self._relation, windows)

    def _selecting(self, items: Callable[[Resolver], Sequence[Item]]) -> "Table":
        return self._then(lambda origin: select(self._relation, items(self._resolver()), origin))

    @property
    def _items(self) -> list[Item]:
        return list(map(Item, self._relation.all, self._relation.names))

    # Rows and columns

    def select(self, *fields: object) -> "Table":
        return self._selecting(lambda resolver: resolver.items(fields))

    def add_columns(self, *fields: object) -> "Table":
        return self._selecting(lambda resolver: self._items + resolver.items(fields))

    def add_or_replace_columns(self, *fields: object) -> "Table":
        def items(resolver: Resolver) -> list[Item]:
            return list({item.name: item for item in self._items + resolver.items(fields)}.values())

        return self._selecting(items)

    def rename_columns(self, *fields: object) -> "Table":
        def items(resolver: Resolver) -> list[Item]:
            return list(
                {item.value: item for item in self._items + resolver.items(fields)}.values()
            )

        return self._selecting(items)

    def drop_columns(self, *fields: object) -> "Table":
        def items(resolver: Resolver) -> list[Item]:
            dropped = resolver.items(fields)
            return [item for item in self._items if item not in dropped]

        return self._selecting(items)

    def alias(self, field: object, *fields: object) -> "Table":
        names = [name if isinstance(name, str) else REST.name for name in (field, *fields)]
        return self._then(lambda _: steps.with_aliases(steps.renamed(self._relation, names)))

    def filter(self, predicate: object) -> "Table":
        return self._then(lambda at: where(self._relation, self._resolver().one(predicate), at))

    where = filter

    def distinct(self) -> "Table":
        return self._then(lambda origin: steps.distinct(self._relation, origin))

    def map(self, func: object) -> "Table":
        return self._selecting(lambda _: flattened(*self._row_call(func)))

    def flat_map(self, func: object) -> "Table":
        def build(origin: Origin) -> Relation:
            joined = steps.correlate(self._relation, *self._row_call(func), origin)
            width = len(self._relation.columns)
            return Calc(origin, [joined], joined.all[width:], joined.names[width:])

        return self._then(build)

    def _row_call(self, func: object) -> tuple[Scalar, list[str]]:
        """A function's call, on the whole row unless it has arguments, and its columns' names."""
        if isinstance(func, Expression | Unknown):
            scalar, names = self._resolver().one(func), aliases(func)
        else:
            scalar = Call("UDF", self._relation.all, function_of(func))
            wrapped = isinstance(func, UserDefinedFunctionWrapper)
            names = [str(name) for name in getattr(func, "_names", ()) if wrapped]
        declared = scalar.function.fields if isinstance(scalar, Call) and scalar.function else ()
        return scalar, [*names, *declared[len(names) :]] or [REST.name]

    # Groups and windows

    def group_by(self, *fields: object) -> GroupedTable:
        return GroupedTable(self, fields)

    def aggregate(self, func: object) -> AggregatedTable:
        return GroupedTable(self, ()).aggregate(func)

    def flat_aggregate(self, func: object) -> "Table":
        return GroupedTable(self, ()).flat_aggregate(func)

    def window(self, window: object) -> WindowedTable:
        return WindowedTable(self, [window])

    def over_window(self, *over_windows: object) -> WindowedTable:
        return WindowedTable(self, over_windows)

    # Joins and set operations

    def _join(self, right: object, predicate: object, kind: JoinKind) -> "Table":
        def build(origin: Origin) -> Relation:
            join = Join(origin, [self._relation, relation_of(right)], kind)
            conditions = () if predicate is None else (self._resolver(join).one(predicate),)
            return replace(join, conditions=conditions)

        return self._then(build)

    def join(self, right: object, join_predicate: object = None) -> "Table":
        return self._join(right, join_predicate, JoinKind.INNER)

    def left_outer_join(self, right: object, join_predicate: object = None) -> "Table":
        return self._join(right, join_predicate, JoinKind.LEFT)

    def right_outer_join(self, right: object, join_predicate: object) -> "Table":
        return self._join(right, join_predicate, JoinKind.RIGHT)

    def full_outer_join(self, right: object, join_predicate: object) -> "Table":
        return self._join(right, join_predicate, JoinKind.FULL)

    def join_lateral(self, table_function_call: object, join_predicate: object = None) -> "Table":
        joined = self._then(
            lambda at: steps.correlate(self._relation, *self._row_call(table_function_call), at)
        )
        return joined if join_predicate is None else joined.filter(join_predicate)

    left_outer_join_lateral = join_lateral

    def union_all(self, right: object) -> "Table":
        driver().touch()  # or a long loop of these would be taken for one that only makes data
        return self._then(lambda at: steps.union_all([self._relation, relation_of(right)], at))

    def union(self, right: object) -> "Table":
        return self.union_all(right).distinct()

    def _compared(self, right: object, kind: JoinKind, keeps_all: bool) -> "Table":
        other = relation_of(right)
        return self._then(lambda at: steps.intersection(self._relation, other, kind, keeps_all, at))

    def intersect(self, right: object) -> "Table":
        return self._compared(right, JoinKind.SEMI, keeps_all=False)

    def intersect_all(self, right: object) -> "Table":
        return self._compared(right, JoinKind.SEMI, keeps_all=True)

    def minus(self, right: object) -> "Table":
        return self._compared(right, JoinKind.ANTI, keeps_all=False)

    def minus_all(self, right: object) -> "Table":
        return self._compared(right, JoinKind.ANTI, keeps_all=True)

    # Order

    def order_by(self, *fields: object) -> "Table":
        def build(origin: Origin) -> Relation:
            order = tuple(item.value for item in self._resolver().items(fields))
            ordered = steps.stage(Sort, origin, self._relation, order=order)
            if ordered.input is self._relation:
                return ordered
            return Calc(origin, [ordered], self._relation.all, self._relation.names)

        return self._then(build)

    def fetch(self, fetch: object) -> "Table":
        def build(origin: Origin) -> Relation:
            source, limit = self._relation, call("LIMIT", scalar_of(fetch))
            if isinstance(source, Sort) and source.detail in (NULL, call("LIMIT", NULL)):
                return replace(source, detail=limit)
            return Sort(origin, [source], detail=limit)

        return self._then(build)

    def offset(self, offset: object) -> "Table":
        return self.fetch(None)

    def limit(self, fetch: object, offset: object = 0) -> "Table":
        return self.fetch(fetch)

    # Submission

    def execute(self) -> Unknown:
        origin, session = changing(), self._environment._session
        with session.submitting(origin):
            session.submit([collected(self._relation, origin)], origin)
        return result_of(origin.label)

    to_pandas = execute

    def insert_into(self, table_path_or_descriptor: object, overwrite: object = False) -> object:
        return StatementSet(self._environment).add_insert(table_path_or_descriptor, self)

    def execute_insert(self, table_path_or_descriptor: object, overwrite: object = False) -> object:
        return StatementSet(self._environment).add_insert(table_path_or_descriptor, self).execute()

    def __str__(self) -> str:
        """As in Flink, this registers the table under a name that SQL can use."""
        catalog = self._environment._session.catalog
        name = f"UnnamedTable${len(catalog.objects)}"
        catalog.define((name,), self._relation)
        return name

    def _missing(self, name: str) -> object:
        if name in _HARMLESS:
            return lambda *details: result_of(name)
        if name.startswith("_"):
            return ABSENT
        return col(name)

    def _handed_over(self, callee: Unknown) -> object:
        origin = driver().origin()
        gap = Gap(f"A table is handed to {callee.cause}, which cannot be read.", origin, CAPTURE)
        return Table(Unreadable(origin, [], gap), self._environment)
