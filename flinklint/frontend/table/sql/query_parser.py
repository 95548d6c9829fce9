"""Queries are sqlglot's to parse, except for Flink's FROM clause."""

from typing import Any, TypeVar

from sqlglot import Token, TokenType, exp

from flinklint.frontend.table.sql.expression_parser import ExpressionParser
from flinklint.frontend.table.sql.syntax import (
    Form,
    FromItem,
    Joined,
    Named,
    Nested,
    Recognized,
    Source,
    TableCall,
)

Node = TypeVar("Node", bound=exp.Expr | None)

_QUERY_STARTS = (TokenType.SELECT, TokenType.WITH, TokenType.VALUES, TokenType.TABLE)


class QueryParser(ExpressionParser):
    """Clauses get their first token as `meta["token"]`, to tell where they are."""

    def query(self) -> exp.Expr:
        first = self.required(self._parse_select(nested=True, parse_subquery_alias=False))
        return self.required(self._parse_query_modifiers(self._parse_set_operations(first)))

    def _parse_statement(self) -> exp.Expr:
        return self.query()

    def _marked(self, token: Token, node: Node) -> Node:
        if node is not None:
            node.meta.setdefault("token", token)
        return node

    def _parse_select_query(self, *args: Any, **kwargs: Any) -> exp.Expr | None:
        return self._marked(self._curr, super()._parse_select_query(*args, **kwargs))

    def _parse_projections(self) -> tuple[list[exp.Expr], list[exp.Expr] | None]:
        keyword = self._prev  # SELECT or DISTINCT
        projections, excluded = super()._parse_projections()
        self.required(projections or None)[0].meta["keyword"] = keyword
        return projections, excluded

    def _parse_group(self, *args: Any, **kwargs: Any) -> exp.Group | None:
        return self._marked(self._curr, super()._parse_group(*args, **kwargs))

    def _parse_join(self, *args: Any, **kwargs: Any) -> exp.Join | None:
        return self._marked(self._curr, super()._parse_join(*args, **kwargs))

    def _parse_order(self, *args: Any, **kwargs: Any) -> exp.Expr | None:
        return self._marked(self._curr, super()._parse_order(*args, **kwargs))

    def _parse_limit(self, *args: Any, **kwargs: Any) -> exp.Expr | None:
        return self._marked(self._curr, super()._parse_limit(*args, **kwargs))

    def parse_set_operation(self, *args: Any, **kwargs: Any) -> exp.SetOperation | None:
        return self._marked(self._curr, super().parse_set_operation(*args, **kwargs))

    # FROM

    def _parse_table(self, *args: Any, **kwargs: Any) -> exp.Expr:
        return FromItem(this=self._source())

    def _source(self) -> Source:
        source = self._aliased(self._form())
        return self._aliased(self._recognized(source)) if self.take("MATCH_RECOGNIZE") else source

    def _aliased(self, form: Form) -> Source:
        words = (TokenType.VAR, TokenType.IDENTIFIER)
        if self.sees("MATCH_RECOGNIZE") or not (self.take("AS") or self._curr.token_type in words):
            return Source(form)
        return Source(form, self.name(), self.listed(self.name) if self.sees("(") else ())

    def _form(self) -> Form:
        self.take("LATERAL")
        if self.take("TABLE", "("):
            form: Form = self._table_call()
        elif self.sees("("):
            return self._parenthesized()
        elif self._next.token_type is TokenType.L_PAREN:
            form = self._table_call()
            self.take("WITH", "ORDINALITY")
            return form
        else:
            token, path, hints = self._curr, self.path(), self.hints()
            timed = self.take("FOR", "SYSTEM_TIME", "AS", "OF")
            return Named(token, path, hints, self._parse_bitwise() if timed else None)
        self.expect(")")
        return form

    def _parenthesized(self) -> Form:
        start = self._index
        while self.take("("):
            pass
        is_query = self._curr.token_type in _QUERY_STARTS
        self._retreat(start + 1)
        form = Nested(self.query()) if is_query else Joined(self._source(), [*self._parse_joins()])
        self.expect(")")
        return form

    def _table_call(self) -> TableCall:
        self.path()
        call = TableCall(self._prev, [])
        arguments = []
        self.expect("(")
        while not self.take(")"):
            if self._next.token_type is TokenType.FARROW:
                self._advance(2)
            if self.take("TABLE") or (self.sees("(") and self._next.token_type in _QUERY_STARTS):
                call = call._replace(table=Source(self._form()))
                if self._match(TokenType.PARTITION_BY):
                    keys = self.listed(self.scalar) if self.sees("(") else [self.scalar()]
                    call = call._replace(keys=keys)
            else:
                arguments.append(self.scalar())
            self.take(",")
        return call._replace(arguments=arguments)

    def _recognized(self, source: Source) -> Recognized:
        token = self._prev
        self.expect("(")
        keys, order = self._parse_partition_by(), self.required(self._parse_order())
        measures = self._parse_csv(self._measure) if self.take("MEASURES") else []
        first, depth = self._curr, 1
        while depth:
            kind = self.token().token_type
            depth += (kind is TokenType.L_PAREN) - (kind is TokenType.R_PAREN)
        pattern = self._find_sql(first, self._prev)
        return Recognized(token, source, keys, order.expressions, measures, pattern)

    def _measure(self) -> exp.Expr:
        self._match_texts(("FINAL", "RUNNING"))
        value = self.scalar()
        self.expect("AS")
        return exp.Alias(this=value, alias=exp.Identifier(this=self.name()))
