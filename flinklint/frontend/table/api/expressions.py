"""`Expression`, and the functions of `pyflink.table.expressions`."""

from collections.abc import Callable, Iterable

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.table.api.data_types import typed_column
from flinklint.frontend.table.scalars import Call, Literal, Name, Scalar, Scalars, call
from flinklint.interpreter.host import ABSENT
from flinklint.provenance.unknown import Unknown

# What `from pyflink.table.expressions import *` binds.
FUNCTION_NAMES = """
    CURRENT_RANGE CURRENT_ROW UNBOUNDED_RANGE UNBOUNDED_ROW and_ array atan2 call call_sql col
    concat concat_ws convert_tz current_database current_date current_time current_timestamp
    current_watermark date_format descriptor e from_unixtime if_then_else json json_array
    json_array_agg json_object json_object_agg json_string lit local_time local_timestamp log map_
    negative not_ null_of or_ pi rand rand_integer range_ row row_interval source_watermark
    temporal_overlaps timestamp_diff to_date to_timestamp to_timestamp_ltz unix_timestamp uuid
    with_all_columns with_columns without_columns
"""
# The methods whose name in SQL, or for the planner, is another.
_RENAMED = {"is_in": "IN", "start": "WINDOW_START", "end": "WINDOW_END"}


def _binary(name: str, mirrored: bool = False) -> Callable[["Expression", object], "Expression"]:
    def operate(self: "Expression", other: object) -> "Expression":
        operands = (self._scalar, scalar_of(other))
        return Expression(Call(name, operands[::-1] if mirrored else operands))

    return operate


class Expression(ApiObject):
    """Every attribute is a call on the expression, to which calling it adds more operands. That
    serves for PyFlink's properties and methods alike."""

    def __init__(self, scalar: Scalar) -> None:
        self._scalar = scalar

    __add__, __radd__ = _binary("+"), _binary("+", mirrored=True)
    __sub__, __rsub__ = _binary("-"), _binary("-", mirrored=True)
    __mul__, __rmul__ = _binary("*"), _binary("*", mirrored=True)
    __truediv__, __rtruediv__ = _binary("/"), _binary("/", mirrored=True)
    __mod__, __rmod__ = _binary("MOD"), _binary("MOD", mirrored=True)
    __pow__, __rpow__ = _binary("POWER"), _binary("POWER", mirrored=True)
    __and__, __rand__ = _binary("AND"), _binary("AND", mirrored=True)
    __or__, __ror__ = _binary("OR"), _binary("OR", mirrored=True)
    __lt__, __le__, __gt__, __ge__ = map(_binary, ("<", "<=", ">", ">="))
    __eq__, __ne__ = _binary("="), _binary("<>")  # type: ignore[assignment]
    __hash__ = ApiObject.__hash__

    def __invert__(self) -> "Expression":
        return Expression(call("NOT", self._scalar))

    def __neg__(self) -> "Expression":
        return Expression(call("NEG", self._scalar))

    def __abs__(self) -> "Expression":
        return Expression(call("ABS", self._scalar))

    def __call__(self, *arguments: object, **named: object) -> "Expression":
        scalar = self._scalar if isinstance(self._scalar, Call) else call("CALL", self._scalar)
        added = scalars_of([*arguments, *named.values()])
        return Expression(scalar._replace(operands=scalar.operands + added))

    def alias(self, name: object, *extra_names: object) -> "Expression":
        return Expression(call("AS", self._scalar, *scalars_of([name, *extra_names])))

    def between(self, lower_bound: object, upper_bound: object) -> "Expression":
        return (self >= lower_bound) & (self <= upper_bound)

    def cast(self, data_type: object) -> "Expression":
        target = Literal(None, typed_column("", data_type).type)
        return Expression(call("CAST", self._scalar, target))

    @property
    def asc(self) -> "Expression":
        return self

    @property
    def distinct(self) -> "Expression":
        if not isinstance(self._scalar, Call):
            return self
        return Expression(
            self._scalar._replace(operands=(Call("DISTINCT", self._scalar.operands),))
        )

    def _missing(self, name: str) -> object:
        if name.startswith("_"):
            return ABSENT
        return Expression(call(_RENAMED.get(name, name.upper()), self._scalar))


def scalar_of(value: object) -> Scalar:
    """An Expression's scalar; any other value is a literal."""
    if isinstance(value, Expression):
        return value._scalar
    if isinstance(value, str):
        return Literal(value, "CHAR")
    if isinstance(value, bool):
        return Literal(value, "BOOLEAN")
    return Literal(value if isinstance(value, int | float | Unknown | None) else Unknown("a value"))


def scalars_of(values: Iterable[object]) -> Scalars:
    return tuple(map(scalar_of, values))


def col(name: object) -> Expression:
    return Expression(Name((name,)) if isinstance(name, str) else call("COLUMN", scalar_of(name)))


def lit(v: object, data_type: object = None) -> Expression:
    return Expression(scalar_of(v))


def call_function(f: object, *args: object) -> Expression:
    """`call`. A function's name is looked up when the expression is used."""
    if isinstance(f, ApiObject) and callable(f):
        result = f(*args)
        if isinstance(result, Expression):
            return result
    return Expression(call("NAMED", *scalars_of([f, *args])))


def function_named(name: str) -> object:
    if not (name.islower() or name.isupper()) or name.startswith("_"):
        return ABSENT
    special: dict[str, object] = {"col": col, "lit": lit, "call": call_function}
    return special.get(name) or Expression(Call(name.rstrip("_").upper()))
