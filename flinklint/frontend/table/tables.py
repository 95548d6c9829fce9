"""A table as CREATE TABLE or a descriptor defines it."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from flinklint.frontend.table import connectors
from flinklint.frontend.table.columns import REST, Column
from flinklint.frontend.table.connectors import Ability, Changes, Connector
from flinklint.frontend.table.scalars import Call, Scalar, calls_python
from flinklint.frontend.table.unplannable import CAPTURE, SUPPLY
from flinklint.generator.transformations import Transformation
from flinklint.job import Gap
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown

Options: TypeAlias = Mapping[str, Setting[str | Unknown]]

_DECISIVE = (
    *("connector", "format", "value.format", "auto-compaction"),
    "sink.shuffle-by-partition.enable",
)
SHAPING_OPTIONS = (*_DECISIVE, "scan.parallelism", "sink.parallelism")


class Field(NamedTuple):
    """A declared column. `expression` computes it from the others, by name."""

    column: Column
    expression: Scalar | None = None
    metadata: bool = False
    virtual: bool = False  # metadata that is read but not written


class TableSchema(NamedTuple):
    fields: tuple[Field, ...] = ()
    primary_key: tuple[str, ...] = ()
    watermark: tuple[str, Scalar] | None = None  # the event-time column and its strategy

    @classmethod
    def of(cls, columns: Sequence[Column]) -> "TableSchema":
        return cls(tuple(Field(column.materialized()) for column in columns))

    @property
    def names(self) -> list[str]:
        return [field.column.name for field in self.fields]

    def columns(self, written: bool = False) -> tuple[Column, ...]:
        """What the connector reads or writes."""
        return tuple(
            column._replace(nullable=False) if column.name in self.primary_key else column
            for column, expression, _, virtual in self.fields
            if expression is None and not (written and virtual)
        )


UNKNOWN_SCHEMA = TableSchema.of([REST])


class TableDefinition:
    """`options` hold secrets: no value of theirs may go into a name or a message."""

    partition_keys: tuple[str, ...] = ()
    stream: Transformation | None = None  # the DataStream that the table reads
    gaps: tuple[Gap, ...] = ()  # what is not known of the definition

    def __init__(
        self,
        name: str,
        origin: Origin,
        schema: TableSchema = UNKNOWN_SCHEMA,
        options: Options | None = None,
        connector: Connector | None = None,
    ) -> None:
        self.name = name
        self.origin = origin
        self.schema = schema
        self.options = options or {}
        self.connector = connector or connectors.connector_named(self.option("connector"))
        self.identity: object = self  # the same for a copy with hints

    def option(self, key: str) -> str | Unknown | None:
        return self.options[key].value if key in self.options else None

    def is_on(self, key: str) -> bool:
        return str(self.option(key)).lower() == "true"

    def hinted(self, options: Options) -> "TableDefinition":
        table = copy.copy(self)
        table.options = {**self.options, **options}
        return table

    @property
    def digest(self) -> object:
        """Equal for two uses of a table that Flink may serve with one source or sink."""
        return self.identity, frozenset((key, entry.value) for key, entry in self.options.items())

    @property
    def source_time(self) -> str | None:
        """The event-time column, if the source itself makes the watermarks."""
        if self.schema.watermark is None:
            return None
        name, strategy = self.schema.watermark
        if self.stream is not None:
            return name if strategy == Call("SOURCE_WATERMARK") else None
        computed = (field.expression for field in self.schema.fields if field.column.name == name)
        python = calls_python(strategy, *filter(None, computed))
        return name if Ability.WATERMARK in self.connector.abilities and not python else None

    @property
    def format(self) -> str | Unknown | None:
        return self.option("format") if "format" in self.options else self.option("value.format")

    @property
    def gives(self) -> Changes:
        return self._changes(self.connector.gives, Changes.INSERTS)

    @property
    def takes(self) -> Changes:
        return self._changes(self.connector.takes, Changes.AS_QUERY)

    def _changes(self, changes: Changes, with_unknown_format: Changes) -> Changes:
        if changes is not Changes.AS_FORMAT:
            return changes
        if self.format in connectors.CHANGELOG_FORMATS:
            return Changes.RETRACTIONS
        return Changes.INSERTS if self.format in connectors.APPEND_FORMATS else with_unknown_format

    def doubts(self) -> Iterator[Gap]:
        """Why a graph that reads or writes this table may differ from the real one."""
        yield from self.gaps
        for key in _DECISIVE:
            if isinstance(value := self.option(key), Unknown):
                cause = f"`{key}` of the table `{self.name}` depends on {value.cause}."
                yield Gap(cause, self.options[key].origin, SUPPLY)
        known = not self.gaps and not isinstance(self.option("connector"), Unknown)
        if self.connector.generic and known:
            origin = self.options["connector"].origin if "connector" in self.options else None
            cause = f"flinklint has no facts about the connector of the table `{self.name}`, "
            yield Gap(cause + "and shows it as one operator.", origin or self.origin, CAPTURE)
