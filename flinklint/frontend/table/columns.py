"""Columns, with the little of their types that bears on a plan."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from flinklint.frontend.table.scalars import Call, Literal, Ref, Scalar


class Time(Enum):
    EVENT = auto()
    PROCESSING = auto()


class WindowBound(NamedTuple):
    """Marks `window_start`, `window_end` or `window_time` of a window function."""

    name: str
    window: Scalar  # TUMBLE(size) and so on
    time: Time | None
    session_keys: int | None = None  # how many columns a SESSION is partitioned by


class Column(NamedTuple):
    name: str
    type: str | None = None  # as `type_name` spells it; None if not known
    nullable: bool = True
    time: Time | None = None  # set on a time attribute
    bound: WindowBound | None = None

    def materialized(self) -> "Column":
        return self._replace(time=None, bound=None)


REST = Column("*")
"""Stands for all the columns that are not known. Any name can be read from it, with FIELD."""

_SYNONYMS = {
    "INTEGER": "INT",
    "VARCHAR(2147483647)": "STRING",
    "DOUBLEPRECISION": "DOUBLE",
    "TIMESTAMP": "TIMESTAMP(6)",
    "TIMESTAMP_LTZ": "TIMESTAMP_LTZ(6)",
    "DECIMAL": "DECIMAL(10,0)",
}
_NUMBERS = ("TINYINT", "SMALLINT", "INT", "BIGINT", "DECIMAL", "FLOAT", "DOUBLE")
_CHARACTERS = ("CHAR", "VARCHAR", "STRING")
_TIMESTAMPS = ("TIMESTAMP", "TIMESTAMP_LTZ")
_LIKE_OPERAND = frozenset({"SUM", "SUM0", "AVG", "MIN", "MAX", "FIRST_VALUE", "LAST_VALUE"})
NULL_FOR_NULL = frozenset(
    {"=", "<>", "<", "<=", ">", ">=", "IN", "LIKE", "CAST", "+", "-", "*", "/", "ABS"}
    | {"UPPER", "LOWER", "||"}
)
"""The functions that give NULL exactly if an operand is NULL."""
_COUNTS = frozenset({"COUNT", "ROW_NUMBER", "RANK", "DENSE_RANK"})


def is_open(columns: Sequence[Column]) -> bool:
    return any(column.name == REST.name for column in columns)


def united(columns: Sequence[Column]) -> Column:
    """One column of a union. It is a time attribute only if it is the same one in every branch."""
    alike = len({(column.time, column.bound) for column in columns}) == 1
    first = columns[0] if alike else columns[0].materialized()
    return first._replace(nullable=any(column.nullable for column in columns))


def type_name(text: str) -> str | None:
    """One spelling for each simple type; None for rows and collections, which are not compared."""
    name = "".join(text.upper().split()).removesuffix("NOTNULL")
    if name.endswith("WITHLOCALTIMEZONE"):
        name = name.removesuffix("WITHLOCALTIMEZONE").replace("TIMESTAMP", "TIMESTAMP_LTZ")
    if "<" in name or name.startswith(("ROW", "RAW")) or name.endswith(("ARRAY", "MULTISET")):
        return None
    return _SYNONYMS.get(name, name)


def needs_cast(source: str | None, target: str | None) -> bool:
    if source is None or target is None or source == target:
        return False
    return not (target == "STRING" and source.startswith(_CHARACTERS))


def widens(source: str | None, target: str | None) -> bool:
    """Whether Flink would make the cast implicitly, which keeps a key a key."""
    if source is None or target is None:
        return True
    old, new = (name.partition("(")[0] for name in (source, target))
    if old in _NUMBERS and new in _NUMBERS:
        return _NUMBERS.index(old) <= _NUMBERS.index(new) or new == "DECIMAL"
    return old == new or any(old in kin and new in kin for kin in (_CHARACTERS, _TIMESTAMPS))


def column_of(scalar: Scalar, name: str, inputs: Sequence[Column]) -> Column:
    """The column that an expression over `inputs` gives."""
    match scalar:
        case Ref(position):
            return Column(name, *inputs[position][1:])
        case Literal(value, type_):
            return Column(name, type_, value is None)
        case Call("CAST", (operand, Literal(_, type_))):
            return Column(name, type_, column_of(operand, name, inputs).nullable)
        case Call("PROCTIME" | "WINDOW_PROCTIME" | "MATCH_PROCTIME"):
            return Column(name, "TIMESTAMP_LTZ(3)", False, Time.PROCESSING)
        case Call("EVENT_TIME" | "WINDOW_ROWTIME" | "MATCH_ROWTIME"):
            return Column(name, None, False, Time.EVENT)
        case Call("WINDOW_START" | "WINDOW_END"):
            return Column(name, "TIMESTAMP(3)", False)
        case Call("NULLABLE", (operand,)):
            return column_of(operand, name, inputs)._replace(nullable=True)
        case Call("AS" | "OVER" | "DISTINCT", (function, *_)):
            return column_of(function, name, inputs)
        case Call(function, _, None) if function in _COUNTS:
            return Column(name, "BIGINT", False)
        case Call(function, (operand, *filters), None) if function in _LIKE_OPERAND:
            source = column_of(operand, name, inputs)
            return Column(name, source.type, source.nullable or bool(filters))
        case Call(function, operands, None) if function in NULL_FOR_NULL:
            return Column(name, None, any(column_of(o, name, inputs).nullable for o in operands))
    return Column(name)
