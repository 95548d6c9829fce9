"""The tables that a compiled plan reads and writes."""

import re

from flinklint.frontend.dumps.values import Value
from flinklint.frontend.table.columns import Column
from flinklint.frontend.table.tables import UNKNOWN_SCHEMA, Field, TableDefinition, TableSchema
from flinklint.job import Gap
from flinklint.provenance.origin import Authority, Origin, Setting


def read_table(table: Value, origin: Origin) -> TableDefinition:
    """By `table.plan.compile.catalog-objects`, a plan may leave out options and schema."""
    by_name_only = isinstance(table.data, str)
    resolved = None if by_name_only else table.get("resolvedTable")
    schema = resolved.get("schema") if resolved else None
    options = resolved.get("options") if resolved else None
    definition = TableDefinition(
        _name_parts(table)[-1],
        origin,
        _schema(schema) if schema else UNKNOWN_SCHEMA,
        {
            key: Setting(value.text(), Origin(Authority.OPERATOR, value.place, key))
            for key, value in (options.members() if options else {}).items()
        },
    )
    if resolved:
        definition.partition_keys = tuple(key.text() for key in resolved.items_of("partitionKeys"))
    if not options:
        cause = f"The plan does not hold the options of the table `{definition.name}`."
        remedy = "Compile it with `table.plan.compile.catalog-objects` set to `ALL`."
        definition.gaps = (Gap(cause, origin, remedy),)
    return definition


def qualified_name(table: Value) -> str:
    return ".".join(_name_parts(table))


def is_event_time(data_type: Value) -> bool:
    """A simple type is a string, but a time attribute is an object."""
    return data_type.has("kind") and data_type["kind"].data == "ROWTIME"


def _name_parts(table: Value) -> list[str]:
    identifier = table if isinstance(table.data, str) else table.get("identifier")
    if identifier is None:
        return ["*anonymous*"]
    quoted = re.findall(r"`((?:[^`]|``)*+)`", identifier.text())
    return [part.replace("``", "`") for part in quoted] or [identifier.text()]


def _schema(schema: Value) -> TableSchema:
    key = schema.get("primaryKey")
    return TableSchema(
        tuple(_field(column) for column in schema.items_of("columns") if column.has("dataType")),
        tuple(name.text() for name in key["columns"].items()) if key else (),
    )


def _field(column: Value) -> Field:
    data_type = column["dataType"]
    if isinstance(data_type.data, str):
        nullable = not data_type.text().endswith("NOT NULL")
    else:
        nullable = (flag := data_type.get("nullable")) is None or flag.boolean()
    virtual = column.get("isVirtual")
    return Field(
        Column(column["name"].text(), nullable=nullable),
        virtual=virtual is not None and virtual.boolean(),
    )
