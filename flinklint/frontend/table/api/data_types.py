"""`DataTypes`, as far as the planner tells them apart."""

from collections.abc import Callable, Sequence

from flinklint.frontend.pyflink.api import ApiObject, Settings
from flinklint.frontend.pyflink.types import StreamType, TypeInformation
from flinklint.frontend.table.columns import REST, Column, type_name
from flinklint.interpreter.host import ABSENT

_SIMPLE = "BOOLEAN TINYINT SMALLINT INT BIGINT FLOAT DOUBLE STRING BYTES DATE"
_SIZED = "CHAR VARCHAR DECIMAL TIMESTAMP TIMESTAMP_LTZ"
_FROM_STREAM_TYPES = {"LONG": "BIGINT", "SHORT": "SMALLINT", "BYTE": "TINYINT"}


class DataType(Settings):
    """`fields` are those of a row."""

    def __init__(
        self, name: str | None = None, fields: Sequence[Column] = (), nullable: bool = True
    ) -> None:
        self._name = name
        self._fields = tuple(fields)
        self._nullable = nullable

    def not_null(self) -> "DataType":
        return DataType(self._name, self._fields, nullable=False)

    def nullable(self) -> "DataType":
        return DataType(self._name, self._fields)

    def field_names(self) -> list[str]:
        return [column.name for column in self._fields]


class RowField(Settings):
    def __init__(self, column: Column) -> None:
        self._column = column
        self.name = column.name


class DataTypes(ApiObject):
    @staticmethod
    def FIELD(name: object, data_type: object, description: object = None) -> RowField:
        return RowField(typed_column(name, data_type))

    @staticmethod
    def ROW(row_fields: object = (), nullable: object = True) -> DataType:
        fields = row_fields if isinstance(row_fields, list | tuple) else [row_fields]
        return DataType(None, [f._column if isinstance(f, RowField) else REST for f in fields])

    @classmethod
    def _missing_on_class(cls, name: str) -> object:
        return _factory(name) if name.isupper() else ABSENT


def _factory(name: str) -> Callable[..., DataType]:
    def make(*sizes: object, nullable: object = True, **named: object) -> DataType:
        given = [size for size in (*sizes, *named.values()) if not isinstance(size, bool)]
        nullable = nullable is not False and not any(size is False for size in sizes)
        if name in _SIMPLE.split():
            return DataType(name, (), nullable)
        known = name in _SIZED.split() and all(isinstance(size, int) for size in given)
        suffix = f"({','.join(map(str, given))})" if given else ""
        return DataType(type_name(name + suffix) if known else None, (), nullable)

    return make


def typed_column(name: object, data_type: object) -> Column:
    """`data_type` is a DataType or its SQL text."""
    if not isinstance(name, str):
        return REST
    if isinstance(data_type, str):
        return Column(name, type_name(data_type), not data_type.upper().endswith("NOT NULL"))
    if isinstance(data_type, DataType):
        return Column(name, data_type._name, data_type._nullable)
    return Column(name)


def row_columns(data_type: object) -> tuple[Column, ...]:
    """The columns of a row type, the one column of any other, or REST."""
    if isinstance(data_type, DataType) and data_type._fields:
        return data_type._fields
    is_simple = isinstance(data_type, DataType) or (
        isinstance(data_type, str) and not data_type.strip().upper().startswith("ROW")
    )
    return (typed_column("f0", data_type),) if is_simple else (REST,)


def stream_columns(stream_type: StreamType) -> tuple[Column, ...]:
    """The columns of the table that is made from a DataStream of this type."""
    if not isinstance(stream_type, TypeInformation) or stream_type._kind in ("CUSTOM", "ROW_DATA"):
        return (REST,)
    if stream_type._kind not in ("ROW", "TUPLE"):
        return (Column("f0", _sql_type(stream_type)),)
    names, types = stream_type.get_field_names(), stream_type._parts
    if len(names) != len(types) or not any(isinstance(part, TypeInformation) for part in types):
        return (REST,)
    pairs = zip(names, types, strict=True)
    return tuple(typed_column(name, DataType(_sql_type(part))) for name, part in pairs)


def _sql_type(stream_type: StreamType) -> str | None:
    kind = stream_type._kind if isinstance(stream_type, TypeInformation) else ""
    return kind if kind in _SIMPLE.split() else _FROM_STREAM_TYPES.get(kind)
