"""Which column a name means."""

from collections.abc import Sequence
from typing import NamedTuple

from flinklint.frontend.table.columns import REST
from flinklint.frontend.table.relations import Relation
from flinklint.frontend.table.scalars import Call, Literal, Name, Ref, Scalar, call, rewrite
from flinklint.frontend.table.unplannable import Unplannable

# Functions and units that are written like a column.
_BARE_WORDS = """
    CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_DATABASE CURRENT_USER LOCALTIME
    LOCALTIMESTAMP PI NANOSECOND MICROSECOND MILLISECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER
    YEAR DECADE CENTURY MILLENNIUM DOW DOY ISODOW ISOYEAR EPOCH UNKNOWN JSON
"""


class Visible(NamedTuple):
    """A column under the name of its table. A `hidden` one must be named with that."""

    table: str
    name: str
    value: Scalar
    hidden: bool = False


class Scope:
    """`outer` is the scope around a subquery; its columns resolve to OUTER(Literal(column))."""

    def __init__(self, columns: Sequence[Visible], outer: "Scope | None" = None) -> None:
        self.columns = columns
        self.outer = outer
        self._by_name: dict[tuple[str, ...], Scalar] = {}
        for table, name, value, hidden in reversed(columns):
            self._by_name[table, name] = value
            if not hidden:
                self._by_name[name,] = value

    @classmethod
    def of(cls, relation: Relation, table: str = "") -> "Scope":
        return cls([Visible(table, name, Ref(at)) for at, name in enumerate(relation.names)])

    def star(self, table: str | None = None) -> list[Visible]:
        if table is None:
            return [column for column in self.columns if not column.hidden]
        return [column for column in self.columns if column.table == table]

    def resolve(self, scalar: Scalar) -> Scalar:
        return rewrite(scalar, lambda part: self._column(part) if isinstance(part, Name) else None)

    def _column(self, name: Name) -> Scalar:
        parts = name.parts
        if (found := self._find(parts, guess=False)) is not None:
            return found
        if len(parts) == 1 and parts[0].upper() in _BARE_WORDS.split():
            return Call(parts[0].upper())
        if (found := self._find(parts, guess=True)) is not None:
            return found
        raise Unplannable(
            f"No column `{'.'.join(parts)}` was found.",
            remedy="Check the name; Flink's names are case-sensitive.",
        )

    def _find(self, parts: tuple[str, ...], guess: bool) -> Scalar | None:
        """With `guess`, among the columns that are not known."""
        # table.column, column, database.table.column, catalog.database.table.column
        for start, end in ((0, 2), (0, 1), (1, 3), (2, 4)):
            key = (*parts[start : end - 1], REST.name) if guess else parts[start:end]
            if end <= len(parts) and key in self._by_name:
                value = self._by_name[key]
                for field in parts[end - guess :]:
                    value = call("FIELD", value, Literal(field))
                return value
        outer = self.outer._find(parts, guess) if self.outer else None
        return None if outer is None else call("OUTER", Literal(outer))
