"""Type information. It shapes the graph: `print` adds an operator for some types."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.interpreter.host import ABSENT, External, driver
from flinklint.provenance.unknown import Unknown


class TypeInformation(ApiObject):
    """`kind` is the name of the method of `Types` that makes it."""

    _is_constructible = False
    _size = 1  # with its parts, which may be shared
    _kind = "CUSTOM"
    _parts: tuple["StreamType", ...] = ()
    _names: tuple[object, ...] = ()

    def __init__(
        self,
        kind: str = "CUSTOM",
        parts: Sequence["StreamType"] = (),
        names: Sequence[object] = (),
    ) -> None:
        self._kind = kind
        self._parts = tuple(parts)
        self._names = tuple(names)
        self._size = 1 + sum(getattr(part, "_size", 1) for part in parts)

    def get_field_names(self) -> list[object]:
        return list(self._names) or [f"f{index}" for index in range(len(self._parts))]

    def get_field_types(self) -> list["StreamType"]:
        return list(self._parts)

    def get_java_type_info(self) -> "TypeInformation":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeInformation) and not differ(self, other)

    def __hash__(self) -> int:
        return hash(self._kind)


StreamType: TypeAlias = TypeInformation | Unknown

PICKLED = TypeInformation("PICKLED_BYTE_ARRAY")
STRING = TypeInformation("STRING")
LONG = TypeInformation("LONG")
ROW = TypeInformation("ROW", [Unknown("the fields of a row")])
ROW_DATA = TypeInformation("ROW_DATA")
AVRO_RECORD = TypeInformation("AVRO_RECORD")

_SIMPLE = (
    "BYTE BOOLEAN SHORT INT LONG FLOAT DOUBLE CHAR STRING BIG_INT BIG_DEC INSTANT "
    "SQL_DATE SQL_TIME SQL_TIMESTAMP PICKLED_BYTE_ARRAY"
)
_MOST_FIELDS = 10_000
_CONTAINERS = ("PRIMITIVE_ARRAY", "BASIC_ARRAY", "OBJECT_ARRAY", "MAP", "LIST")
_KINDS_BY_CLASS = {
    "RowTypeInfo": ROW,
    "ExternalTypeInfo": ROW,
    "PickledBytesTypeInfo": PICKLED,
    "GenericRecordAvroTypeInfo": AVRO_RECORD,
    "TupleTypeInfo": TypeInformation("TUPLE", [Unknown("the fields of a tuple")]),
}


class Types(ApiObject):
    @staticmethod
    def ROW(field_types: object) -> TypeInformation:
        return TypeInformation("ROW", _fields(field_types))

    @staticmethod
    def ROW_NAMED(field_names: object, field_types: object) -> TypeInformation:
        names = field_names if isinstance(field_names, list | tuple) else ()
        return TypeInformation("ROW", _fields(field_types), names)

    @staticmethod
    def TUPLE(field_types: object) -> TypeInformation:
        return TypeInformation("TUPLE", _fields(field_types))

    @classmethod
    def _missing_on_class(cls, name: str) -> object:
        return _factory(name) if name in _CONTAINERS or name in _SIMPLE.split() else ABSENT


def _factory(kind: str) -> Callable[..., TypeInformation]:
    def make(*parts: object, **named_parts: object) -> TypeInformation:
        return TypeInformation(kind, _fields([*parts, *named_parts.values()]))

    return make


def _fields(types: object) -> list[StreamType]:
    fields = list(map(declared, types if isinstance(types, list | tuple) else [types]))
    if sum(getattr(field, "_size", 1) for field in fields) > _MOST_FIELDS:
        return [Unknown("the fields of a very large type")]
    return fields


def declared(output_type: object) -> StreamType:
    """The type that an `output_type` argument stands for."""
    if output_type is None:
        return PICKLED
    if isinstance(output_type, list):
        return Types.ROW(output_type)
    if isinstance(output_type, External) and output_type.name.startswith("pyflink."):
        return _KINDS_BY_CLASS.get(output_type.name.rpartition(".")[2], output_type)
    if isinstance(output_type, TypeInformation | Unknown):
        return output_type
    origin = driver().origin()
    return Unknown(f"the type given to `{origin.label}`", origin.place)


def spelled(stream_type: StreamType) -> str:
    """A type in a message, as in `ROW(STRING, INT)`."""
    if isinstance(stream_type, Unknown):
        return str(stream_type)
    parts = ", ".join(map(spelled, stream_type._parts))
    return f"{stream_type._kind}({parts})" if parts else stream_type._kind


def differ(left: StreamType, right: StreamType) -> bool:
    """Whether Java is certain to find two types unequal. It ignores the names of fields."""
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        return False
    if left._kind != right._kind:
        return "CUSTOM" not in (left._kind, right._kind)
    if any(isinstance(part, Unknown) for part in (*left._parts, *right._parts)):
        return False
    return len(left._parts) != len(right._parts) or any(map(differ, left._parts, right._parts))
