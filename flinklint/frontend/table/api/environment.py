"""`TableEnvironment`."""

import re
from collections.abc import Sequence

from flinklint.frontend.pyflink.api import ApiObject, changing, result_of
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.table import connectors
from flinklint.frontend.table.api.data_types import DataType, typed_column
from flinklint.frontend.table.api.descriptors import descriptor_of
from flinklint.frontend.table.api.expressions import Expression, scalar_of
from flinklint.frontend.table.api.functions import function_of
from flinklint.frontend.table.api.settings import EnvironmentSettings, TableConfig, settings_of
from flinklint.frontend.table.api.statement_set import StatementSet
from flinklint.frontend.table.api.table import Table, relation_from, relation_of
from flinklint.frontend.table.catalog import Catalog, Path, stand_in
from flinklint.frontend.table.columns import REST, Column
from flinklint.frontend.table.queries.steps import read_table
from flinklint.frontend.table.relations import Block, Relation
from flinklint.frontend.table.scalars import Function, FunctionKind, Name
from flinklint.frontend.table.session import Session
from flinklint.frontend.table.tables import TableDefinition, TableSchema
from flinklint.frontend.table.unplannable import CAPTURE, Unplannable, within_depth
from flinklint.interpreter.host import ABSENT, driver
from flinklint.job import Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

# Methods with no bearing on a graph, by how their names start.
_HARMLESS = (
    *("add_python_", "set_python_", "list_", "get_", "explain", "drop_", "load_module"),
    *("unload_module", "use_modules", "register_catalog", "create_catalog", "create_model"),
    "create_temporary_model",
)
_REMOVED = ("connect", "execute", "insert_into", "sql_update")
_TYPES_OF_VALUES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "STRING"}


class TableEnvironment(ApiObject):
    def __init__(self, pipeline: Pipeline, settings: EnvironmentSettings) -> None:
        driver().touch()
        self._pipeline = pipeline
        table_config, catalog = settings._entries.copy(), Catalog(*settings._current)
        self._session = Session(pipeline.program, pipeline.configuration, table_config, catalog)

    @staticmethod
    def create(environment_settings: object) -> "TableEnvironment":
        return TableEnvironment(Pipeline(), settings_of(environment_settings))

    def get_config(self) -> TableConfig:
        return TableConfig(self._session.table_config)

    # SQL

    def execute_sql(self, stmt: object) -> Unknown:
        from flinklint.frontend.table.api.sql_calls import statement

        origin = changing()
        with self._session.submitting(origin):
            statement(stmt, self._session).run(origin)
        return result_of(origin.label)

    def sql_query(self, query: object) -> Table:
        from flinklint.frontend.table.api.sql_calls import statement

        def build(origin: Origin) -> Relation:
            with self._session.planning():
                return Block(origin, [statement(query, self._session).relation()])

        return Table(relation_from(build), self)

    def create_statement_set(self) -> StatementSet:
        return StatementSet(self)

    def compile_plan_sql(self, stmt: object) -> StatementSet:
        return StatementSet(self).add_insert_sql(stmt)

    # The catalog

    def _path(self, path: object) -> Path:
        spelled = self._session.catalog.spell(path if isinstance(path, Unknown) else str(path))
        return tuple(part.strip("`") for part in re.findall(r"`[^`]*`|[^.`]+", spelled)) or ("",)

    def use_catalog(self, catalog_name: object) -> None:
        self._session.catalog.use_catalog(self._path(catalog_name)[0])

    def use_database(self, database_name: object) -> None:
        self._session.catalog.use_database(self._path(database_name))

    def create_table(
        self, path: object, descriptor: object, ignoreIfExists: object = False
    ) -> None:
        name, origin, catalog = self._path(path), changing(), self._session.catalog
        try:
            with within_depth():
                table = descriptor_of(descriptor)._table(name[-1], origin, catalog)
        except Unplannable as error:
            table = stand_in(name[-1], error.gap(origin))
        catalog.define(name, table, keep_old=ignoreIfExists is True)

    create_temporary_table = create_table

    def create_view(
        self, view_path: object, table: object, ignore_if_exists: object = False
    ) -> None:
        driver().touch()
        relation = relation_of(table)
        self._session.catalog.define(self._path(view_path), relation, ignore_if_exists is True)

    def create_temporary_view(
        self, view_path: object, table_or_data_stream: object, *fields_or_schema: object
    ) -> None:
        self.create_view(view_path, table_or_data_stream)

    def register_table(self, name: object, table: object) -> None:
        self.create_view(name, table)

    def drop_table(self, table_path: object, ignore_if_not_exists: object = True) -> bool:
        self._session.catalog.drop(self._path(table_path))
        return True

    drop_temporary_table = drop_table

    def _define_function(self, path: object, function: Function) -> None:
        self._session.catalog.functions[self._path(path)[-1].upper()] = function

    def create_temporary_function(self, path: object, function: object) -> None:
        self._define_function(path, function_of(function))

    def create_temporary_system_function(self, name: object, function: object) -> None:
        self.create_temporary_function(name, function)

    register_function = create_temporary_system_function

    def create_java_function(
        self, path: object, function_class_name: object, ignore_if_exists: object = None
    ) -> None:
        self._define_function(path, Function(FunctionKind.UNSEEN, python=False))

    def create_java_temporary_system_function(
        self, name: object, function_class_name: object
    ) -> None:
        self.create_java_function(name, function_class_name)

    create_java_temporary_function = create_java_function
    register_java_function = create_java_temporary_system_function

    # Tables

    def from_path(self, path: object) -> Table:
        catalog = self._session.catalog
        return Table(relation_from(lambda origin: catalog.read(self._path(path), origin)), self)

    def scan(self, *table_path: object) -> Table:
        return self.from_path(
            table_path[0] if len(table_path) == 1 else ".".join(map(str, table_path))
        )

    def from_descriptor(self, descriptor: object) -> Table:
        described, catalog = descriptor_of(descriptor), self._session.catalog
        relation = relation_from(lambda at: read_table(described._table("anonymous", at, catalog)))
        return Table(relation, self)

    def from_elements(
        self, elements: object, schema: object = None, verify_schema: object = True
    ) -> Table:
        first = elements[0] if isinstance(elements, list | tuple) and elements else None
        return self._in_memory(_columns(schema, first if isinstance(first, list | tuple) else ()))

    def from_pandas(self, pdf: object, schema: object = None, splits_num: object = 1) -> Table:
        return self._in_memory(_columns(schema, ()))

    def _in_memory(self, columns: Sequence[Column]) -> Table:
        origin = driver().origin()
        schema = TableSchema.of(columns)
        table = TableDefinition(origin.label, origin, schema, None, connectors.ELEMENTS)
        return Table(read_table(table), self)

    def _missing(self, name: str) -> object:
        if name.startswith("_"):
            return ABSENT

        def call(*args: object, **kwargs: object) -> Unknown:
            if not name.startswith(_HARMLESS):
                kind = "was removed from PyFlink" if name in _REMOVED else "is not followed"
                gap = Gap(f"`TableEnvironment.{name}` {kind}.", changing(), CAPTURE)
                submits = name.startswith(("execute", "load_plan"))
                (self._session.program.fail if submits else self._session.program.doubt)(gap)
            return result_of(name)

        return call

    def _handed_over(self, callee: Unknown) -> object:
        cause = f"The table environment is handed to {callee.cause}, which cannot be read."
        gap = Gap(cause, changing(), CAPTURE)
        self._session.program.doubt(gap)
        self._pipeline.escape(gap)
        return ABSENT


class BatchTableEnvironment(ApiObject):
    """Modelled only to tell the author of an old script why it has no graph."""

    @staticmethod
    def create(*args: object, **kwargs: object) -> Unknown:
        origin = changing()
        remedy = "Use `TableEnvironment.create(EnvironmentSettings.in_batch_mode())`."
        program().fail(Gap("`BatchTableEnvironment` was removed from PyFlink.", origin, remedy))
        return result_of(origin.label)


def _columns(schema: object, first_row: Sequence[object]) -> Sequence[Column]:
    """`schema` is a row type, a list of names, or None."""
    if isinstance(schema, DataType) and schema._fields:
        return schema._fields
    names = list(schema) if isinstance(schema, list | tuple) else []
    if schema is None:
        names = [f"_{number}" for number in range(1, len(first_row) + 1)]
    types = [_TYPES_OF_VALUES.get(type(value)) for value in first_row] + [None] * len(names)
    names += [f"_{number}" for number in range(len(names) + 1, len(first_row) + 1) if names]
    return [
        typed_column(_field_name(name), type_) for name, type_ in zip(names, types, strict=False)
    ] or [REST]


def _field_name(name: object) -> object:
    scalar = scalar_of(name) if isinstance(name, Expression) else None
    return scalar.parts[0] if isinstance(scalar, Name) else name
