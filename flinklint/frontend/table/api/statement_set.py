"""`StatementSet`, which also serves as the `TablePipeline` of `insert_into`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from flinklint.frontend.pyflink.api import ApiObject, changing, result_of
from flinklint.frontend.table.api.descriptors import TableDescriptor
from flinklint.frontend.table.inserts import Insert, insert_into
from flinklint.frontend.table.tables import TableSchema
from flinklint.frontend.table.unplannable import CAPTURE, Unplannable, within_depth
from flinklint.generator.rejection import JobRejected
from flinklint.interpreter.host import ABSENT
from flinklint.job import Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.frontend.table.api.environment import TableEnvironment


class StatementSet(ApiObject):
    def __init__(self, environment: "TableEnvironment") -> None:
        self._environment = environment
        self._session = environment._session
        self._inserts: list[Insert] = []
        self._trouble: Unplannable | JobRejected | None = None  # shows when the set is submitted

    def _add(self, read: Callable[[Origin], Insert]) -> Self:
        origin = changing()
        try:
            with within_depth():
                self._inserts.append(read(origin))
        except Unplannable as error:
            self._trouble = self._trouble or Unplannable(*error.gap(origin))
        except JobRejected as error:
            self._trouble = self._trouble or error
        return self

    def add_insert_sql(self, stmt: object) -> Self:
        from flinklint.frontend.table.api.sql_calls import statement

        return self._add(lambda _: statement(stmt, self._session).insert())

    def add_insert(
        self, target_path_or_descriptor: object, table: object, overwrite: object = False
    ) -> Self:
        from flinklint.frontend.table.api.table import relation_of

        def read(origin: Origin) -> Insert:
            target, query = target_path_or_descriptor, relation_of(table)
            catalog = self._session.catalog
            if not isinstance(target, TableDescriptor):
                return insert_into(
                    catalog.table(self._environment._path(target), origin), query, origin
                )
            sink = target._table("anonymous", origin, catalog, TableSchema.of(query.columns))
            return insert_into(sink, query, origin)

        return self._add(read)

    def add(self, table_pipeline: object) -> Self:
        def read(origin: Origin) -> Insert:
            if not isinstance(table_pipeline, StatementSet):
                raise Unplannable("What is added to the statement set here is not known.")
            return table_pipeline._taken(clear=False)[0]

        return self._add(read)

    def _taken(self, clear: bool = True) -> list[Insert]:
        inserts, trouble = self._inserts, self._trouble
        if clear:
            self._inserts, self._trouble = [], None
        if trouble or not inserts:
            raise trouble or Unplannable("No insert was seen to be added to this statement set.")
        return inserts

    def execute(self) -> Unknown:
        origin = changing()
        with self._session.submitting(origin):
            self._session.submit(self._taken(), origin)
        return result_of(origin.label)

    def attach_as_datastream(self) -> None:
        origin, pipeline = changing(), self._environment._pipeline
        failures = len(pipeline.program.failures)
        with self._session.submitting(origin):
            for sink in self._session.translate(self._taken(), origin):
                pipeline.add(sink)
        for gap in pipeline.program.failures[failures:]:
            pipeline.program.doubt(gap)

    def compile_plan(self) -> Self:
        return self

    def _missing(self, name: str) -> object:
        return ABSENT if name.startswith("_") else lambda *args, **kwargs: result_of(name)

    def _handed_over(self, callee: Unknown) -> object:
        cause = f"A statement set is handed to {callee.cause}, which cannot be read."
        self._session.program.doubt(Gap(cause, changing(), CAPTURE))
        return ABSENT
