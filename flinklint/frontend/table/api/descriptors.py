"""`Schema` and `TableDescriptor`, which are their own builders, and `ChangelogMode`."""

from typing import Self

from flinklint.frontend.pyflink.api import ApiObject, Settings, changing
from flinklint.frontend.table.api.data_types import row_columns, typed_column
from flinklint.frontend.table.api.expressions import scalar_of
from flinklint.frontend.table.api.resolution import Resolver
from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.columns import REST
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.scalars import Scalar, call
from flinklint.frontend.table.tables import (
    SHAPING_OPTIONS,
    UNKNOWN_SCHEMA,
    Field,
    TableDefinition,
    TableSchema,
)
from flinklint.frontend.table.unplannable import SUPPLY
from flinklint.interpreter.host import driver
from flinklint.job import Gap
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown, UnknownText


class Schema(Settings):
    def __init__(self) -> None:
        self._schema = TableSchema()

    @staticmethod
    def new_builder() -> "Schema":
        return Schema()

    def build(self) -> "Schema":
        return Schema().from_schema(self)

    def from_schema(self, unresolved_schema: object) -> Self:
        other = schema_of(unresolved_schema)
        self._schema = other._replace(fields=self._schema.fields + other.fields)
        return self

    from_resolved_schema = from_schema

    def from_row_data_type(self, data_type: object) -> Self:
        return self._with(*map(Field, row_columns(data_type)))

    def from_fields(self, field_names: object, field_data_types: object) -> Self:
        if not (isinstance(field_names, list) and isinstance(field_data_types, list)):
            return self._with(Field(REST))
        return self._with(*map(Field, map(typed_column, field_names, field_data_types)))

    def column(self, column_name: object, data_type: object) -> Self:
        return self._with(Field(typed_column(column_name, data_type)))

    def column_by_expression(self, column_name: object, expr: object) -> Self:
        return self._with(Field(typed_column(column_name, None), _expression(expr)))

    def column_by_metadata(
        self,
        column_name: object,
        data_type: object,
        metadata_key: object = None,
        is_virtual: object = False,
    ) -> Self:
        column = typed_column(column_name, data_type)
        return self._with(Field(column, virtual=is_virtual is True, metadata=True))

    def watermark(self, column_name: object, watermark_expr: object) -> Self:
        driver().touch()
        watermark = (str(column_name), _expression(watermark_expr))
        self._schema = self._schema._replace(watermark=watermark)
        return self

    def primary_key(self, *column_names: object) -> Self:
        driver().touch()
        self._schema = self._schema._replace(primary_key=tuple(map(str, column_names)))
        return self

    def primary_key_named(self, constraint_name: object, *column_names: object) -> Self:
        return self.primary_key(*column_names)

    def _with(self, *fields: Field) -> Self:
        driver().touch()
        self._schema = self._schema._replace(fields=self._schema.fields + fields)
        return self


def _expression(value: object) -> Scalar:
    is_text = isinstance(value, str | UnknownText)
    return call("CALL_SQL", scalar_of(value)) if is_text else scalar_of(value)


def schema_of(value: object) -> TableSchema:
    return value._schema if isinstance(value, Schema) else UNKNOWN_SCHEMA


def with_functions(schema: TableSchema, catalog: Catalog) -> TableSchema:
    """The schema with its SQL text parsed and its functions looked up."""
    prepared = Resolver(catalog).prepared
    fields = tuple(
        field._replace(expression=field.expression and prepared(field.expression))
        for field in schema.fields
    )
    watermark = schema.watermark and (schema.watermark[0], prepared(schema.watermark[1]))
    return TableSchema(fields, schema.primary_key, watermark)


class FormatDescriptor(Settings):
    def __init__(self, name: object) -> None:
        self._name = name

    @staticmethod
    def for_format(format: object) -> "FormatDescriptor":
        return FormatDescriptor(format)


class TableDescriptor(Settings):
    def __init__(self) -> None:
        self._schema: TableSchema | None = None
        self._options: dict[str, Setting[str | Unknown]] = {}
        self._partition_keys: tuple[str, ...] = ()
        self._gaps: tuple[Gap, ...] = ()

    @staticmethod
    def for_connector(connector: object) -> "TableDescriptor":
        return TableDescriptor().option("connector", connector)

    def schema(self, schema: object) -> Self:
        self._schema = schema_of(schema)
        return self

    def option(self, key: object, value: object) -> Self:
        if isinstance(key, str):
            origin = changing(value) if key in SHAPING_OPTIONS else driver().origin()
            known = value if isinstance(value, Unknown) else str(value)
            self._options[key] = Setting(known, origin._replace(label=key))
        elif not (isinstance(key, UnknownText) and str(key).startswith("properties.")):
            cause = key.cause if isinstance(key, Unknown) else "a ConfigOption"
            self._gaps += (
                Gap(f"The options of this table depend on {cause}.", changing(), SUPPLY),
            )
        return self

    def format(self, format: object, format_option: object = None) -> Self:
        name = format._name if isinstance(format, FormatDescriptor) else format
        return self.option("format", name)

    def partitioned_by(self, *partition_keys: object) -> Self:
        self._partition_keys = tuple(map(str, partition_keys))
        return self

    def _table(
        self, name: str, origin: Origin, catalog: Catalog, derived: TableSchema = UNKNOWN_SCHEMA
    ) -> TableDefinition:
        """`derived` stands in for a schema that was left out."""
        schema = with_functions(self._schema or derived, catalog)
        if not schema.columns():
            schema = schema._replace(fields=derived.fields + schema.fields)
        table = TableDefinition(name, origin, schema, dict(self._options))
        table.partition_keys, table.gaps = self._partition_keys, self._gaps
        return table


def descriptor_of(value: object) -> TableDescriptor:
    if isinstance(value, TableDescriptor):
        return value
    unknown = value if isinstance(value, Unknown) else Unknown("an object of the script's own")
    return TableDescriptor.for_connector(unknown)


class ChangelogMode(ApiObject):
    def __init__(self, changes: Changes) -> None:
        self._changes = changes

    @staticmethod
    def insert_only() -> "ChangelogMode":
        return ChangelogMode(Changes.INSERTS)

    @staticmethod
    def upsert() -> "ChangelogMode":
        return ChangelogMode(Changes.UPSERTS)

    @staticmethod
    def all() -> "ChangelogMode":
        return ChangelogMode(Changes.RETRACTIONS)
