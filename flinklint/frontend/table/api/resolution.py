"""The Table API's expressions become the resolved scalars of one table."""

from collections.abc import Iterator, Sequence

from flinklint.frontend.table.api.expressions import Expression, scalar_of
from flinklint.frontend.table.api.windows import GroupWindow, OverWindow
from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.columns import REST
from flinklint.frontend.table.queries.scope import Scope, Visible
from flinklint.frontend.table.queries.selection import Item
from flinklint.frontend.table.relations import Relation
from flinklint.frontend.table.scalars import (
    Call,
    Function,
    FunctionKind,
    Literal,
    Name,
    Scalar,
    Scalars,
    operands_of,
    rewrite,
)
from flinklint.frontend.table.unplannable import SUPPLY, Unplannable
from flinklint.interpreter.host import driver
from flinklint.provenance.unknown import Unknown

_STAR = Name(("*",))
_UNSEEN = Function(FunctionKind.UNSEEN, python=False)


class Resolver:
    """`windows` are those that the expressions may name."""

    def __init__(
        self,
        catalog: Catalog,
        relation: Relation | None = None,
        windows: Sequence[GroupWindow | OverWindow] = (),
    ) -> None:
        self.catalog = catalog
        self.names = relation.names if relation else ()
        self.scope = Scope.of(relation) if relation else Scope([])
        self.windows: dict[Scalar, GroupWindow | OverWindow] = {
            Name((str(window._name),)): window for window in windows
        }

    def admit(self, items: Sequence[Item]) -> None:
        """Let later expressions name these, in preference to the table's columns."""
        named = [Visible("", item.name, item.value) for item in items]
        self.scope = Scope([*named, *self.scope.columns])

    def one(self, value: object) -> Scalar:
        return self.scope.resolve(self.prepared(scalar_of(expression(value))))

    def items(self, values: Sequence[object]) -> list[Item]:
        scalars = self._expanded([scalar_of(expression(value)) for value in values])
        return [
            Item(self.scope.resolve(self.prepared(scalar)), _name_of(scalar) or f"_c{number}")
            for number, scalar in enumerate(scalars)
        ]

    def prepared(self, scalar: Scalar) -> Scalar:
        """The expression as SQL would have it, with its columns still as names."""
        return rewrite(scalar, self._prepared)

    def _prepared(self, scalar: Scalar) -> Scalar | None:
        match scalar:
            case Name() if isinstance(window := self.windows.get(scalar), GroupWindow):
                return window._key
            case Call("AS", (value, *_)):
                return self.prepared(value)
            case Call("WINDOW_START" | "WINDOW_END" as name):
                return Call(name)
            case Call("ROWTIME" | "PROCTIME" as name, (window,)) if window in self.windows:
                return Call(f"WINDOW_{name}")
            case Call("OVER", (function, name)) if isinstance(
                w := self.windows.get(name), OverWindow
            ):
                return w._around(self.prepared(function))
            case Call("COUNT", (Literal() | Name(("*",)),)):
                return Call("COUNT")
            case Call("COLUMN", (Literal(Unknown() as unknown),)):
                raise Unplannable(f"The name of a column depends on {unknown.cause}.", None, SUPPLY)
            case Call("CALL_SQL", (Literal(str() | Unknown() as text),)):
                from flinklint.frontend.table.api.sql_calls import sql_expression

                return sql_expression(text, self.catalog)
            case Call("NAMED", (Literal(name), *operands)):
                arguments = tuple(map(self.prepared, self._expanded(operands)))
                known = isinstance(name, str)
                return (
                    self.catalog.call(str(name), arguments)
                    if known
                    else Call("UDF", arguments, _UNSEEN)
                )
            case Call(_, operands) if any(map(_selects_columns, operands)):
                return scalar._replace(operands=tuple(map(self.prepared, self._expanded(operands))))
        return None

    def _expanded(self, scalars: Sequence[Scalar]) -> Iterator[Scalar]:
        for scalar in scalars:
            if not _selects_columns(scalar):
                yield scalar
                continue
            chosen = list(self._chosen(operands_of(scalar, "WITH_COLUMNS", "WITHOUT_COLUMNS")))
            if not operands_of(scalar, "WITH_COLUMNS"):
                chosen = [name for name in self.names if name not in chosen]
            yield from (Name((name,)) for name in chosen)

    def _chosen(self, selectors: Scalars) -> Iterator[str]:
        for selector in selectors:
            ends = [self._position(end) for end in operands_of(selector, "RANGE") or (selector,)]
            yield from self.names[ends[0] : ends[-1] + 1]

    def _position(self, selector: Scalar) -> int:
        match selector:
            case Literal(int(number)):
                return number - 1
            case Name((name,)) | Literal(str(name)) if name in self.names:
                return self.names.index(name)
        raise Unplannable("Which columns this selects could not be worked out.")


def _selects_columns(scalar: Scalar) -> bool:
    selectors = ("WITH_COLUMNS", "WITHOUT_COLUMNS", "WITH_ALL_COLUMNS")
    return scalar == _STAR or (isinstance(scalar, Call) and scalar.name in selectors)


def aliases(value: object) -> list[str]:
    """The names that `alias` gave to an expression."""
    return _aliases(scalar_of(value))


def _aliases(scalar: Scalar) -> list[str]:
    names = (
        name.value if isinstance(name, Literal) else None for name in operands_of(scalar, "AS")[1:]
    )
    return [name if isinstance(name, str) else REST.name for name in names]


def _name_of(scalar: Scalar) -> str:
    match scalar:
        case Name(parts):
            return parts[-1]
        case Call("AS"):
            return _aliases(scalar)[0]
        case Call("FLATTEN"):
            return REST.name
        case Call("GET", (row, Literal(str(field)))):
            return f"{_name_of(row)}${field}"
        case Call("CAST", (Name(parts), _)):
            return f"{parts[-1]}-cast"
    return ""


def expression(value: object) -> Expression:
    """An argument that must be an Expression."""
    if isinstance(value, Expression):
        return value
    label = driver().origin().label
    if isinstance(value, Unknown):
        raise Unplannable(f"An argument of `{label}` depends on {value.cause}.", None, SUPPLY)
    raise Unplannable(
        f"`{label}` is given something other than an expression.",
        remedy="Write expressions with `col()`; PyFlink 1.16 dropped those written as strings.",
    )


def flattened(row: Scalar, names: Sequence[str]) -> list[Item]:
    return [Item(Call("FIELD", (row, Literal(name))), name) for name in names]
