"""The parts of Flink's FROM clause that sqlglot has no nodes for."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple, TypeAlias

from sqlglot import Token, exp

from flinklint.frontend.table.catalog import Path
from flinklint.frontend.table.tables import Options


class Named(NamedTuple):
    token: Token
    path: Path
    hints: Options
    as_of: exp.Expr | None = None


class Nested(NamedTuple):
    query: exp.Expr


class Joined(NamedTuple):
    """A join in parentheses."""

    first: "Source"
    joins: Sequence[exp.Join]


class TableCall(NamedTuple):
    """A table function or UNNEST. A window function has a `table`, perhaps with `keys`."""

    token: Token
    arguments: Sequence[exp.Expr]
    table: "Source | None" = None
    keys: Sequence[exp.Expr] = ()


class Recognized(NamedTuple):
    token: Token
    source: "Source"
    keys: Sequence[exp.Expr]
    order: Sequence[exp.Expr]
    measures: Sequence[exp.Expr]
    pattern: str  # everything after the measures


Form: TypeAlias = Named | Nested | Joined | TableCall | Recognized


class Source(NamedTuple):
    form: Form
    alias: str = ""
    columns: Sequence[str] = ()


class FromItem(exp.Expression):
    """Carries a Source through sqlglot's tree."""

    arg_types: ClassVar = {"this": True}
