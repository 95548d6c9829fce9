"""Running one SQL statement against a session."""

from collections.abc import Iterator

from sqlglot import Token, TokenType

from flinklint.frontend.table.catalog import Path, stand_in
from flinklint.frontend.table.inserts import Insert, insert_into
from flinklint.frontend.table.queries.steps import doubted, renamed
from flinklint.frontend.table.relations import Relation, Unreadable
from flinklint.frontend.table.scalars import Function, FunctionKind, Scalar
from flinklint.frontend.table.session import Session, collected
from flinklint.frontend.table.sql.definitions import DefinitionParser
from flinklint.frontend.table.sql.queries import QueryReader
from flinklint.frontend.table.sql.text import SqlText, words
from flinklint.frontend.table.stages import WindowFunction
from flinklint.frontend.table.tables import TableDefinition, TableSchema
from flinklint.frontend.table.unplannable import CAPTURE, Unplannable, within_depth
from flinklint.generator.options import current_key
from flinklint.job import Gap
from flinklint.provenance.origin import Authority, Origin

_WITHOUT_EFFECT = (
    *("ADD", "ANALYZE", "CLEAR", "COMPILE", "DESC", "DESCRIBE", "EXIT", "EXPLAIN", "HELP", "LOAD"),
    *("QUIT", "REMOVE", "SHOW", "STOP", "TRUNCATE", "UNLOAD"),
)
_QUERIES = ("SELECT", "WITH", "VALUES", "TABLE", "(")


class Statement(DefinitionParser):
    """Raises Unplannable for a job that cannot be worked out, and JobRejected."""

    def __init__(self, source: SqlText, tokens: list[Token], session: Session) -> None:
        super().__init__(source, tokens, session.catalog)
        self.session = session
        self.origin = source.origin(tokens[0])

    def run(self, submission: Origin) -> None:
        if inserts := self._inserts():
            self.session.submit(inserts, submission)

    def _inserts(self) -> list[Insert]:
        """What the statement submits, after it has had its effect on the session."""
        if self.take("COMPILE", "AND", "EXECUTE", "PLAN"):
            self.token()
            self.expect("FOR")
        self.take("EXECUTE")
        if self.take("STATEMENT", "SET", "BEGIN") or self.take("BEGIN", "STATEMENT", "SET"):
            return list(self._statement_set())
        if self.sees("INSERT"):
            return [self.insert()]
        if self._match_texts(_QUERIES, advance=False):
            return [collected(self.relation(), self.origin)]
        if self._match_texts(("CREATE", "REPLACE")):
            return self._create()
        if self._match_texts(("UPDATE", "DELETE", "CALL", "PLAN", "MERGE")):
            raise Unplannable("The job that this statement submits is not predicted.", self.origin)
        self._change_session()
        return []

    def _change_session(self) -> None:
        if self.take("USE", "CATALOG"):
            self.catalog.use_catalog(self.name())
        elif self.take("USE") and not self.take("MODULES"):
            self.catalog.use_database(self.path())
        elif self.take("DROP"):
            self.take("TEMPORARY")
            if self._match_texts(("TABLE", "VIEW")):
                self.take("IF", "EXISTS")
                self.catalog.drop(self.path())
        elif self.take("ALTER"):
            self._alter()
        elif self._match_texts(("SET", "RESET")):
            self._set()
        elif self._index == 0 and not self._match_texts(_WITHOUT_EFFECT):
            self.fail()

    def relation(self, top: bool = True) -> Relation:
        """The query that the rest of the statement is."""
        node = self.finished(self.query())
        try:
            return doubted(QueryReader(self.source, self.catalog).read(node, top), self._hints())
        except Unplannable as error:
            raise self.source.bare_hole() or error from None

    def _hints(self) -> list[Gap]:
        comments = (comment.upper() for token in self._tokens for comment in token.comments)
        if not any(comment.startswith("+") and "MULTI_JOIN" in comment for comment in comments):
            return []
        return [Gap("What the MULTI_JOIN hint does is not predicted.", self.origin, CAPTURE)]

    def insert(self) -> Insert:
        origin = self.source.origin(self._curr)
        on_conflict = None
        if words(self._tokens[-4:-1]) == ["ON", "CONFLICT", "DO"]:
            on_conflict = self._tokens[-1].text.upper()
            self._tokens_size -= 4
        self.expect("INSERT")
        self._match_texts(("INTO", "OVERWRITE"))
        self.take("TABLE")
        table = self.catalog.table(self.path(), origin)
        table = table.hinted(hints) if (hints := self.hints()) else table
        partition = dict(self.listed(self._partition_value)) if self.take("PARTITION") else {}
        names = (TokenType.VAR, TokenType.IDENTIFIER)
        listed = self.listed(self.name) if self.sees("(") and self._next.token_type in names else []
        static = {name: value for name, value in partition.items() if value is not None}
        insert = insert_into(table, self.relation(), origin, listed, static)
        return insert._replace(on_conflict=on_conflict)

    def _partition_value(self) -> tuple[str, Scalar | None]:
        return self.name(), self.expression_text() if self.take("=") else None

    def _statement_set(self) -> Iterator[Insert]:
        tokens: list[Token] = []
        while tokens or not self.take("END"):
            token = self.token()
            if token.token_type is not TokenType.SEMICOLON:
                tokens.append(token)
            elif tokens:
                yield Statement(self.source, tokens, self.session).insert()
                tokens = []

    def _create(self) -> list[Insert]:
        while self._match_texts(("OR", "REPLACE", "ALTER", "TEMPORARY", "SYSTEM")):
            pass
        kind = self.name().upper()
        if kind == "MATERIALIZED":
            raise Unplannable("The job of a materialized table is not predicted.", self.origin)
        if kind not in ("TABLE", "VIEW", "FUNCTION"):
            return []
        keep_old = self.take("IF", "NOT", "EXISTS")
        token, path = self._curr, self.path()
        origin = self.source.origin(token, f"CREATE {kind}")
        if kind == "TABLE":
            return self._create_table(path, origin, keep_old)
        if kind == "VIEW":
            self.catalog.define(path, self._view(origin), keep_old)
        else:
            python = "PYTHON" in words(self._tokens[self._index :])
            self.catalog.functions[path[-1].upper()] = Function(FunctionKind.UNSEEN, python)
        return []

    def _create_table(self, path: Path, origin: Origin, keep_old: bool) -> list[Insert]:
        try:
            with within_depth():
                table = self.table(path, origin)
        except Unplannable as error:
            if "SELECT" in words(self._tokens):
                raise
            gap = error.gap(origin)
            cause = f"{gap.cause} The table `{path[-1]}` is shown as one operator."
            table = stand_in(path[-1], gap._replace(cause=cause))
            self.catalog.define(path, table, keep_old)
            return []
        query = self.relation() if self.take("AS") else None
        if query:
            selected = TableSchema.of(query.columns).fields
            own = [field for field in table.schema.fields if field.column.name not in query.names]
            table.schema = table.schema._replace(fields=(*own, *selected))
        elif not table.schema.columns():
            table.schema = TableDefinition(table.name, origin).schema
        self.catalog.define(path, table, keep_old)
        return [insert_into(table, query, self.origin, query.names)] if query else []

    def _view(self, origin: Origin) -> Relation:
        try:
            with within_depth():
                names = self.listed(self.name) if self.sees("(") else []
                if self.take("COMMENT"):
                    self.token()
                self.expect("AS")
                query = self.relation(top=False)
                return doubted(renamed(query, names), self._garbled_sessions(query))
        except Unplannable as error:
            return Unreadable(origin, [], error.gap(origin))

    def _garbled_sessions(self, query: Relation) -> list[Gap]:
        """Flink keeps a view as text, which it writes without the brackets around these keys."""
        cause = "Flink may refuse to read a view whose SESSION has several partition keys."
        remedy = "Write the query where it is used, or in a WITH clause."
        own = [self.source.origin(t) for t in self._tokens if t.text.upper() == "SESSION"]
        windows = (part for part in query.tree() if isinstance(part, WindowFunction))
        return [
            Gap(cause, w.origin, remedy) for w in windows if len(w.keys) > 1 and w.origin in own
        ]

    def _alter(self) -> None:
        if self.take("VIEW"):
            path = self.path()
            self.catalog.define(path, self._view(self.origin))
        elif self.take("TABLE"):
            self.take("IF", "EXISTS")
            path = self.path()
            table = self.catalog.table(path, self.origin)
            if self.take("SET"):
                table = table.hinted(self.options()[0])
            elif self.take("RENAME", "TO"):
                path = (*path[:-1], self.path()[-1])
            else:
                cause = f"What this statement changes in `{table.name}` is not followed."
                table = stand_in(table.name, Gap(cause, self.origin, CAPTURE))
            self.catalog.define(path, table)

    def _set(self) -> None:
        """`SET 'key' = 'value'`, also without quotes, and RESET."""
        configuration, tokens = self.session.table_config, self._tokens[1:]
        if self._prev.text.upper() == "RESET":
            for key in [self._words(tokens)] if tokens else list(configuration.entries):
                configuration.entries.pop(current_key(key), None)
            return
        kinds = [token.token_type for token in tokens]
        if TokenType.EQ in kinds[1:-1]:
            split = kinds.index(TokenType.EQ, 1)
            key, rest = self._words(tokens[:split]), tokens[split + 1 :]
            value = self.source.value(rest[0]) if len(rest) == 1 else self._words(rest)
            origin = self.source.origin(tokens[0], key)._replace(authority=Authority.JOB)
            configuration.set(key, value, origin)

    def _words(self, tokens: list[Token]) -> str:
        return tokens[0].text if len(tokens) == 1 else self._find_sql(tokens[0], tokens[-1])
