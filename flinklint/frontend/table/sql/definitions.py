"""CREATE TABLE and its kin."""

from sqlglot import Token, TokenType

from flinklint.frontend.table.catalog import Catalog, Path
from flinklint.frontend.table.columns import REST, Column
from flinklint.frontend.table.scalars import Scalar
from flinklint.frontend.table.sql.expressions import ScalarReader
from flinklint.frontend.table.sql.query_parser import QueryParser
from flinklint.frontend.table.sql.text import SqlText
from flinklint.frontend.table.tables import Field, Options, TableDefinition, TableSchema
from flinklint.frontend.table.unplannable import SUPPLY
from flinklint.job import Gap
from flinklint.provenance.origin import Origin

_ENDS_OF_ITEM = (TokenType.COMMA, TokenType.R_PAREN)


class DefinitionParser(QueryParser):
    def __init__(self, source: SqlText, tokens: list[Token], catalog: Catalog) -> None:
        super().__init__(source, tokens)
        self.catalog = catalog
        self.gaps: list[Gap] = []

    def expression_text(self) -> Scalar:
        return ScalarReader(self.source, self.catalog).read(self.scalar())

    def table(self, path: Path, origin: Origin) -> TableDefinition:
        """What follows the name, up to the end or to AS."""
        schema = self._schema() if self.sees("(") else TableSchema()
        options: Options = {}
        partition_keys: tuple[str, ...] = ()
        while self._curr and not self.sees("AS"):
            if self.take("WITH"):
                options, blind = self.options()
                self._doubt(blind, f"The options of `{path[-1]}` depend on")
            elif self.take("PARTITIONED", "BY"):
                partition_keys = tuple(self.listed(self.name))
            elif self.take("COMMENT"):
                self.token()
            elif self.take("DISTRIBUTED"):
                while not (self.sees("WITH") or self.sees("PARTITIONED")):
                    self.token()
            else:
                self.expect("LIKE")
                base, excluded = self.catalog.table(self.path(), origin), self._excluded()
                schema = _inherited(base.schema, schema, excluded)
                options = {**({} if "OPTIONS" in excluded else base.options), **options}
                partition_keys = partition_keys or base.partition_keys * (
                    "PARTITIONS" not in excluded
                )
                self.gaps += base.gaps
        table = TableDefinition(path[-1], origin, schema, options)
        table.partition_keys, table.gaps = partition_keys, tuple(self.gaps)
        return table

    def _doubt(self, token: Token | None, subject: str) -> None:
        if token is not None:
            cause = f"{subject} {self.source.unknown[token.start].cause}."
            self.gaps.append(Gap(cause, self.source.origin(token, "CREATE TABLE"), SUPPLY))

    def _excluded(self) -> set[str]:
        features = {"CONSTRAINTS", "GENERATED", "METADATA", "OPTIONS", "PARTITIONS", "WATERMARKS"}
        excluded: set[str] = set()
        if self.take("("):
            while not self.take(")"):
                strategy, feature = self.name().upper(), self.name().upper()
                named = features if feature == "ALL" else {feature}
                excluded = excluded | named if strategy == "EXCLUDING" else excluded - named
                self.take(",")
        return excluded

    def _schema(self) -> TableSchema:
        self.schema_so_far = TableSchema()
        fields = tuple(filter(None, self.listed(self._schema_item)))
        return self.schema_so_far._replace(fields=fields)

    def _schema_item(self) -> Field | None:
        if self.take("WATERMARK", "FOR"):
            name = ".".join(self.path())
            self.expect("AS")
            self.schema_so_far = self.schema_so_far._replace(
                watermark=(name, self.expression_text())
            )
            return None
        if self._constraint():
            self.schema_so_far = self.schema_so_far._replace(
                primary_key=tuple(self.listed(self.name))
            )
            self.take("NOT", "ENFORCED")
            return None
        token, name = self._curr, self.name()
        if token.start in self.source.unknown and self._curr.token_type in _ENDS_OF_ITEM:
            self._doubt(token, "The columns of this table depend on")
            return Field(REST)
        if self.take("AS"):
            field = Field(Column(name), self.expression_text())
        else:
            field = self._stored_field(name)
        if self.take("COMMENT"):
            self.token()
        return field

    def _constraint(self) -> bool:
        if self.take("CONSTRAINT"):
            self.name()
        return self.take("PRIMARY", "KEY")

    def _stored_field(self, name: str) -> Field:
        type_ = None if self._curr.token_type in _ENDS_OF_ITEM else self.data_type()
        nullable = not self.take("NOT", "NULL")
        self.take("NULL")
        metadata = self.take("METADATA")
        if self.take("FROM"):
            self.token()
        virtual = self.take("VIRTUAL")
        if self._constraint():
            self.schema_so_far = self.schema_so_far._replace(primary_key=(name,))
            self.take("NOT", "ENFORCED")
        return Field(Column(name, type_, nullable), None, metadata, virtual)


def _inherited(base: TableSchema, own: TableSchema, excluded: set[str]) -> TableSchema:
    fields = {
        field.column.name: field
        for field in base.fields
        if not (field.expression is not None and "GENERATED" in excluded)
        if not (field.metadata and "METADATA" in excluded)
    }
    return TableSchema(
        tuple((fields | {field.column.name: field for field in own.fields}).values()),
        own.primary_key or (() if "CONSTRAINTS" in excluded else base.primary_key),
        own.watermark or (None if "WATERMARKS" in excluded else base.watermark),
    )
