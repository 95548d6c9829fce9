"""`StreamTableEnvironment`: from a DataStream to a table, and back."""

from collections.abc import Sequence
from functools import partial

from flinklint.frontend.pyflink.api import changing
from flinklint.frontend.pyflink.environment import StreamExecutionEnvironment
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.stream import DataStream, as_stream
from flinklint.frontend.pyflink.types import ROW, StreamType, TypeInformation, declared
from flinklint.frontend.table import connectors
from flinklint.frontend.table.api.data_types import stream_columns
from flinklint.frontend.table.api.descriptors import ChangelogMode, Schema, with_functions
from flinklint.frontend.table.api.environment import TableEnvironment
from flinklint.frontend.table.api.expressions import Expression
from flinklint.frontend.table.api.resolution import aliases
from flinklint.frontend.table.api.settings import settings_of
from flinklint.frontend.table.api.table import Table, relation_from, relation_of
from flinklint.frontend.table.columns import REST, Column
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.inserts import Insert
from flinklint.frontend.table.queries.steps import read_table
from flinklint.frontend.table.relations import Calc, Relation
from flinklint.frontend.table.scalars import Call, Name, walk
from flinklint.frontend.table.tables import Field, TableDefinition, TableSchema
from flinklint.frontend.table.unplannable import SUPPLY, Unplannable
from flinklint.generator.align import align
from flinklint.job import Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown


class StreamTableEnvironment(TableEnvironment):
    @staticmethod
    def create(  # type: ignore[override]  # as in PyFlink
        stream_execution_environment: object = None,
        environment_settings: object = None,
        table_config: object = None,
    ) -> "StreamTableEnvironment":
        environment = stream_execution_environment
        settings = settings_of(environment_settings)
        if isinstance(environment, StreamExecutionEnvironment):
            return StreamTableEnvironment(environment._pipeline, settings)
        pipeline = Pipeline()
        if environment is not None:
            cause = getattr(environment, "cause", "something that is no environment")
            gap = Gap(f"The environment's settings depend on {cause}.", changing(), SUPPLY)
            pipeline.program.doubt(gap)
        return StreamTableEnvironment(pipeline, settings)

    # Into tables

    def from_data_stream(self, data_stream: object, *fields_or_schema: object) -> Table:
        return self._table(data_stream, fields_or_schema, Changes.INSERTS)

    def from_changelog_stream(
        self, data_stream: object, schema: object = None, changelog_mode: object = None
    ) -> Table:
        described = [] if schema is None else [schema]
        return self._table(data_stream, described, _changes(changelog_mode, Changes.RETRACTIONS))

    def create_temporary_view(
        self, view_path: object, table_or_data_stream: object, *fields_or_schema: object
    ) -> None:
        table = table_or_data_stream
        if isinstance(table, DataStream):
            table = self.from_data_stream(table, *fields_or_schema)
        self.create_view(view_path, table)

    def _table(self, stream: object, described: Sequence[object], changes: Changes) -> Table:
        flow = as_stream(stream)._flow
        with self._session.submitting(changing()):
            align(flow.pipeline.transformations)
        return Table(relation_from(partial(self._read, flow, described, changes)), self)

    def _read(
        self, flow: Flow, described: Sequence[object], changes: Changes, origin: Origin
    ) -> Relation:
        given = _schema(described)
        # A Schema's expressions can read all of the stream's fields; a list of fields renames them.
        renames = bool(described) and not isinstance(described[0], Schema)
        own = [] if renames else [c for c in stream_columns(flow.type) if c.name not in given.names]
        schema = given._replace(fields=TableSchema.of(own).fields + given.fields)
        schema = with_functions(schema, self._session.catalog)
        table = TableDefinition("stream", origin, schema, None, connectors.data_stream(changes))
        table.stream = flow.transformation
        relation = read_table(table)
        if all(field.expression or field.metadata for field in given.fields):
            return relation
        return Calc(origin, [relation], relation.all[len(own) :], given.names)

    # Out of tables

    def to_data_stream(self, table: object) -> DataStream:
        return self._stream(table, Changes.INSERTS, ROW)

    def to_changelog_stream(
        self, table: object, target_schema: object = None, changelog_mode: object = None
    ) -> DataStream:
        key = target_schema._schema.primary_key if isinstance(target_schema, Schema) else ()
        return self._stream(table, _changes(changelog_mode, Changes.AS_QUERY), ROW, key)

    def to_append_stream(self, table: object, type_info: object) -> DataStream:
        return self._stream(table, Changes.INSERTS, declared(type_info))

    def to_retract_stream(self, table: object, type_info: object) -> DataStream:
        pair = TypeInformation("TUPLE", [TypeInformation("BOOLEAN"), declared(type_info)])
        return self._stream(table, Changes.RETRACTIONS, pair)

    def _stream(
        self, table: object, changes: Changes, rows: StreamType, key: tuple[str, ...] = ()
    ) -> DataStream:
        origin, query, pipeline = changing(), relation_of(table), self._pipeline
        columns = query.columns
        schema = TableSchema.of(columns)._replace(primary_key=key)
        sink = TableDefinition("stream", origin, schema, None, connectors.data_stream(changes))
        try:
            with self._session.planning():
                (last,) = self._session.translate([Insert(sink, query, origin)], origin)
        except Unplannable as error:
            stream = as_stream(Unknown("a query whose plan is not known"))
            pipeline.program.doubt(error.gap(origin), stream._flow.transformation)
            pipeline.escape(error.gap(origin))
            return stream
        self._session.configure_environment()
        pipeline.add(last)
        if rows is ROW and REST.name not in query.names:
            rows = TypeInformation("ROW", [Unknown("a column's type")] * len(columns), query.names)
        return DataStream(Flow(pipeline, last, rows))


def _changes(mode: object, default: Changes) -> Changes:
    return mode._changes if isinstance(mode, ChangelogMode) else default


def _schema(described: Sequence[object]) -> TableSchema:
    """`described` is a Schema, or expressions that name the fields and declare time attributes."""
    if described and isinstance(described[0], Schema):
        return described[0]._schema
    schema = TableSchema()
    for field in described:
        parts = list(walk(field._scalar)) if isinstance(field, Expression) else []
        names = [part.parts[0] for part in parts if isinstance(part, Name)]
        name = [*aliases(field), *names, REST.name][0]
        marks = {part.name for part in parts if isinstance(part, Call)}
        expression = Call("PROCTIME") if "PROCTIME" in marks else None
        schema = schema._replace(fields=(*schema.fields, Field(Column(name), expression)))
        if "ROWTIME" in marks:
            schema = schema._replace(watermark=(name, Call("SOURCE_WATERMARK")))
    return schema
