"""sqlglot's parser, taught Flink's types, options and expressions. Functions stay mere calls."""

from collections.abc import Callable
from typing import Any, ClassVar, NoReturn, TypeVar

from sqlglot import Token, TokenType, exp
from sqlglot.parser import Parser

from flinklint.frontend.table.catalog import Path
from flinklint.frontend.table.columns import type_name
from flinklint.frontend.table.sql.dialect import FLINK
from flinklint.frontend.table.sql.text import SqlText
from flinklint.frontend.table.tables import Options
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

T = TypeVar("T")

_OPENING = (TokenType.L_PAREN, TokenType.LT)
_CLOSING = (TokenType.R_PAREN, TokenType.GT)
_TYPE_WORDS = ("PRECISION", "WITH", "WITHOUT", "LOCAL", "TIME", "ZONE", "ARRAY", "MULTISET", "TO")
_UNITS = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
# Functions whose arguments are set apart by words, with those words.
_WORDED = {
    **dict.fromkeys(("EXTRACT", "SUBSTRING", "POSITION", "OVERLAY"), "FROM FOR IN PLACING"),
    **dict.fromkeys(("FLOOR", "CEIL", "CEILING"), "TO"),
    "TRIM": "BOTH LEADING TRAILING FROM",
    **dict.fromkeys(
        ("JSON_VALUE", "JSON_QUERY", "JSON_EXISTS", "JSON_OBJECT", "JSON_ARRAY"),
        "KEY VALUE ON NULL ERROR EMPTY DEFAULT ABSENT WITH WITHOUT CONDITIONAL UNCONDITIONAL ARRAY "
        "OBJECT WRAPPER FORMAT JSON :",
    ),
    **dict.fromkeys(("JSON_OBJECTAGG", "JSON_ARRAYAGG"), "KEY VALUE ON NULL ABSENT :"),
}


class ExpressionParser(Parser):
    FUNCTIONS: ClassVar = {}
    NO_PAREN_FUNCTIONS: ClassVar = {}
    NO_PAREN_FUNCTION_PARSERS: ClassVar = {"CASE": lambda self: self._parse_case()}
    FUNCTION_PARSERS: ClassVar = {
        **dict.fromkeys(("CAST", "TRY_CAST"), lambda self: self.cast()),
        **dict.fromkeys(_WORDED, lambda self: self.worded_call()),
    }
    SUPPORTS_OMITTED_INTERVAL_SPAN_UNIT = False

    def __init__(self, source: SqlText, tokens: list[Token]) -> None:
        super().__init__(dialect=FLINK)
        self.source = source
        self.sql = source.text
        self._chunks = [tokens]
        self._advance_chunk()

    # Tokens

    def fail(self) -> NoReturn:
        raise self.source.unreadable(self._curr or self._prev or None)

    def raise_error(self, message: str, token: Token | None = None) -> NoReturn:
        self.fail()

    def _try_parse(self, parse_method: Callable[[], T], retreat: bool = False) -> T | None:
        index = self._index
        parsed = parse_method()
        if not parsed or retreat:
            self._retreat(index)
        return parsed

    def take(self, *words: str) -> bool:
        return self._match_text_seq(*words)

    def expect(self, *words: str) -> None:
        if not self.take(*words):
            self.fail()

    def sees(self, *words: str) -> bool:
        return self._match_text_seq(*words, advance=False)

    def token(self) -> Token:
        if not self._curr:
            self.fail()
        self._advance()
        return self._prev

    def required(self, parsed: T | None) -> T:
        if parsed is None:
            self.fail()
        return parsed

    def finished(self, parsed: T) -> T:
        if self._curr:
            self.fail()
        return parsed

    def listed(self, item: Callable[[], T]) -> list[T]:
        """Items in parentheses, set apart by commas."""
        self.expect("(")
        items = [] if self.sees(")") else [item()]
        while self.take(","):
            items.append(item())
        self.expect(")")
        return items

    def name(self) -> str:
        token = self.token()
        if token.token_type is not TokenType.IDENTIFIER and not (
            token.token_type is TokenType.VAR or self.sql[token.start].isalpha()
        ):
            self._retreat(self._index - 1)
            self.fail()
        return token.text

    def path(self) -> Path:
        parts = [self.name()]
        while self.take("."):
            parts.append(self.name())
        return tuple(parts)

    def skip_brackets(self) -> None:
        depth = 0
        while depth or self._curr.token_type in _OPENING:
            kind = self.token().token_type
            depth += (kind in _OPENING) - (kind in _CLOSING)

    # Types, options and expressions

    def data_type(self) -> str | None:
        first = self._curr
        words = _TYPE_WORDS + (_UNITS if self.name().upper() == "INTERVAL" else ())
        self.skip_brackets()
        while self._match_texts(words) or self.take("NOT", "NULL", "ARRAY"):
            self.skip_brackets()
        text = self._find_sql(first, self._prev)
        return None if "?" in text else type_name(text)

    def options(self) -> tuple[Options, Token | None]:
        """`('key' = 'value', ...)`, and the first unknown that may stand for any options."""
        options: dict[str, Setting[str | Unknown]] = {}
        blind = None
        self.expect("(")
        while not self.take(")"):
            key = self.token()
            if key.start in self.source.unknown:
                blind = blind or key
            if self.take("="):
                options[key.text] = self.source.option(key, self.token())
            elif key.token_type is not TokenType.COMMA and key.start not in self.source.unknown:
                self.fail()
        return options, blind

    def hints(self) -> Options:
        """Those of `/*+ OPTIONS(...) */` after the last token, which is a comment to sqlglot."""
        end = self._curr.start if self._curr else len(self.sql)
        start = self.sql.find("/*+", self._prev.end, end) if self._prev.comments else -1
        if start < 0:
            return {}
        hint = ExpressionParser(
            self.source, self.source.tokens(start + 3, self.sql.find("*/", start))
        )
        return hint.options()[0] if hint.take("OPTIONS") else {}

    def scalar(self) -> exp.Expr:
        return self.required(self._parse_disjunction())

    def cast(self) -> exp.Expr:
        value = self.scalar()
        self.expect("AS")
        target = exp.Var(this=self.data_type() or "")
        self.take("NOT", "NULL")
        return exp.Cast(this=value, to=target)

    def worded_call(self) -> exp.Expr:
        name = self._tokens[self._index - 2]
        words, arguments = _WORDED[name.text.upper()].split(), []
        while not self.sees(")"):
            if self.take("RETURNING"):
                self.data_type()
            elif self._next.token_type is TokenType.L_BRACKET or not (
                self.take(",") or self._match_texts(words)
            ):
                parse = self._parse_bitwise if "IN" in words else self._parse_disjunction
                arguments.append(self.required(parse()))
        return exp.Anonymous(this=name.text, expressions=arguments).update_positions(name)

    def _parse_types(self, *args: Any, **kwargs: Any) -> None:
        return None

    def _parse_type(self, *args: Any, **kwargs: Any) -> exp.Expr | None:
        if self._next.token_type is TokenType.STRING and self._curr.token_type is TokenType.VAR:
            kind, value = self.token(), self.token()  # such as TIMESTAMP '...'
            return exp.Introducer(this=kind.text.upper(), expression=exp.Var(this=value.text))
        return super()._parse_type(*args, **kwargs)

    def _parse_interval(self, *args: Any, **kwargs: Any) -> exp.Interval | None:
        if not self._match(TokenType.INTERVAL):
            return None
        first = self._prev
        self._match_set((TokenType.DASH, TokenType.PLUS))
        self.token()
        while True:
            self.name()
            if self.sees("("):
                self.listed(self.token)
            if not self.take("TO"):
                return exp.Interval(this=exp.Var(this=self._find_sql(first, self._prev).upper()))
