"""sqlglot's expressions become scalars, with their columns still as names."""

from collections.abc import Callable, Iterable, Mapping

from sqlglot import exp

from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.relations import Relation
from flinklint.frontend.table.scalars import (
    FALSE,
    NULL,
    TRUE,
    Call,
    Literal,
    Name,
    Scalar,
    Scalars,
    call,
)
from flinklint.frontend.table.sql.text import SqlText
from flinklint.frontend.table.unplannable import Unplannable

_OPERATORS = {
    "eq": "=",
    "neq": "<>",
    "lt": "<",
    "lte": "<=",
    "gt": ">",
    "gte": ">=",
    "add": "+",
    "sub": "-",
    "mul": "*",
    "div": "/",
    "dpipe": "||",
    "nullsafeeq": "IS_NOT_DISTINCT_FROM",
}
_WINDOW_PROPERTIES = {
    f"{window}_{part}": f"WINDOW_{part}"
    for window in ("TUMBLE", "HOP", "SESSION")
    for part in ("START", "END", "ROWTIME", "PROCTIME")
}


def _no_subquery(node: exp.Expr) -> Relation:
    raise Unplannable("The plan of a subquery in this place is not predicted.")


class ScalarReader:
    """`windows` are those of a WINDOW clause."""

    def __init__(
        self,
        text: SqlText,
        catalog: Catalog,
        subquery: Callable[[exp.Expr], Relation] = _no_subquery,
        windows: Mapping[str, exp.Expr] | None = None,
    ) -> None:
        self.text = text
        self.catalog = catalog
        self.subquery = subquery
        self.windows = windows or {}

    def all(self, nodes: Iterable[exp.Expr]) -> Scalars:
        return tuple([self.read(node) for node in nodes])

    def read(self, node: exp.Expr) -> Scalar:
        match node:
            case exp.Column():
                return self._column(node)
            case exp.Literal():
                return self._literal(node)
            case exp.Paren() | exp.Alias() | exp.IgnoreNulls() | exp.RespectNulls():
                return self.read(node.this)
            case exp.Anonymous():
                return self._function(node)
            case exp.And() | exp.Or():
                return Call(node.key.upper(), self.all(node.flatten(unnest=False)))
            case exp.Null():
                return NULL
            case exp.Boolean():
                return TRUE if node.this else FALSE
            case (
                exp.Interval() | exp.Introducer() | exp.WindowSpec() | exp.Var() | exp.Identifier()
            ):
                return Literal(_spelling(node), node.key.upper())
            case exp.Neg(this=exp.Literal(is_number=True)):
                return Literal(-_number(node.this.name))
            case exp.Cast():
                return call(
                    "CAST", self.read(node.this), Literal(None, node.args["to"].name or None)
                )
            case exp.Ordered():
                value = self.read(node.this)
                return call("DESC", value) if node.args.get("desc") else value
            case exp.Window():
                return self._over(node)
            case exp.Filter():
                function = self.read(node.this)
                condition = call("FILTER", self.read(node.expression.this))
                return _with_operands(function, condition)
            case exp.Bracket(this=exp.Column(table="", name=name)) if name.upper() in (
                "MAP",
                "ARRAY",
            ):
                return Call(name.upper(), self.all(node.expressions))
            case exp.Dot(expression=exp.Anonymous()):  # a function of another database
                return self.read(node.expression)
        return self._predicate(node)

    def _predicate(self, node: exp.Expr) -> Scalar:
        match node:
            case exp.Between():
                value, low, high = self.all(node.args[key] for key in ("this", "low", "high"))
                test = call("AND", call(">=", value, low), call("<=", value, high))
            case exp.Is(expression=exp.Null()):
                test = call("IS_NULL", self.read(node.this))
            case exp.In() if query := node.args.get("query"):
                tested = node.this.expressions if isinstance(node.this, exp.Tuple) else [node.this]
                test = call("IN_QUERY", Literal(self.subquery(query)), *self.all(tested))
            case exp.In(expressions=[only]):
                test = call("=", *self.all([node.this, only]))
            case exp.In():
                test = call("IN", *self.all([node.this, *node.expressions]))
            case exp.Exists():
                test = call("EXISTS", Literal(self.subquery(node.this)))
            case exp.Any() | exp.All():
                raise Unplannable("The plan of a comparison with ANY or ALL is not predicted.")
            case exp.Query():
                test = call("SCALAR_QUERY", Literal(self.subquery(node)))
            case _:
                name = _OPERATORS.get(node.key, node.key.upper())
                test = Call(name, self.all(node.iter_expressions()))
        return call("NOT", test) if node.args.get("negate") else test

    def _column(self, node: exp.Column) -> Scalar:
        if (unknown := self.text.unknown.get(node.this.meta.get("start", -1))) is not None:
            return Literal(unknown)
        return Name(tuple(part.name for part in node.parts))

    def _literal(self, node: exp.Literal) -> Scalar:
        if not node.is_string:
            return Literal(_number(node.name))
        unknown = self.text.unknown.get(node.meta.get("start", -1))
        return Literal(node.name if unknown is None else unknown, "CHAR")

    def _function(self, node: exp.Anonymous) -> Scalar:
        name = node.name.upper()
        if name in _WINDOW_PROPERTIES:
            return Call(_WINDOW_PROPERTIES[name])
        arguments = [each for each in node.expressions if not isinstance(each, exp.Star)]
        operands = self.all(arguments)
        if name == "COUNT" and operands and isinstance(operands[0], Literal):
            operands = ()
        return self.catalog.call(name, operands)

    def _over(self, node: exp.Window) -> Scalar:
        parts = dict(node.args)
        if base := self.windows.get(node.alias):
            parts = base.args | {key: value for key, value in parts.items() if value}
        keys = Call("PARTITION", self.all(parts.get("partition_by") or ()))
        order = Call("ORDER", self.all(parts["order"].expressions if parts.get("order") else ()))
        frame = self.read(parts["spec"]) if parts.get("spec") else NULL
        function = self.read(node.this)
        return call("OVER", _with_operands(function), keys, order, frame)


def _with_operands(function: Scalar, *added: Scalar) -> Call:
    if not isinstance(function, Call):
        raise Unplannable("FILTER and OVER must follow a function.", remedy="")
    return function._replace(operands=function.operands + added)


def _number(text: str) -> float:
    try:
        return int(text) if text.isdecimal() and len(text) < 40 else float(text)
    except ValueError:
        raise Unplannable("A number in the SQL could not be read.", remedy="") from None


def _spelling(value: object) -> str:
    """Enough of a node to tell it from another."""
    if isinstance(value, exp.Expr):
        return " ".join(_spelling(part) for part in value.args.values() if part)
    return " ".join(str(value).split())
