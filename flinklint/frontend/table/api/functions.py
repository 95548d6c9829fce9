"""`udf` and its kin. The functions themselves are never run."""

from collections.abc import Callable, Sequence

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.table.api.data_types import row_columns
from flinklint.frontend.table.api.expressions import Expression, scalars_of
from flinklint.frontend.table.columns import REST
from flinklint.frontend.table.scalars import Call, Function, FunctionKind
from flinklint.interpreter.host import driver

_KINDS_BY_BASE = {
    "ScalarFunction": FunctionKind.SCALAR,
    "TableFunction": FunctionKind.TABLE,
    "AggregateFunction": FunctionKind.AGGREGATE,
    "TableAggregateFunction": FunctionKind.TABLE_AGGREGATE,
}


class UserDefinedFunctionWrapper(ApiObject):
    def __init__(self, function: Function) -> None:
        self._function = function
        self._names: Sequence[object] = ()

    def __call__(self, *args: object) -> Expression:
        return Expression(Call("UDF", scalars_of(args), self._function))

    def alias(self, *alias_names: object) -> "UserDefinedFunctionWrapper":
        self._names = alias_names
        return self


def _decorator(kind: FunctionKind) -> Callable[..., object]:
    def decorate(
        f: object = None,
        input_types: object = None,
        result_type: object = None,
        *more: object,
        result_types: object = None,
        **settings: object,
    ) -> object:
        fields = _fields(result_type if result_types is None else result_types)
        if f is None:
            return lambda f: UserDefinedFunctionWrapper(Function(kind, True, fields))
        return UserDefinedFunctionWrapper(Function(kind, True, fields))

    return decorate


def _fields(result: object) -> list[str]:
    if isinstance(result, list | tuple):
        return [f"f{index}" for index in range(len(result))]
    names = [column.name for column in row_columns(result)]
    return [] if REST.name in names else names


udf = _decorator(FunctionKind.SCALAR)
udtf = _decorator(FunctionKind.TABLE)
udaf = _decorator(FunctionKind.AGGREGATE)
udtaf = _decorator(FunctionKind.TABLE_AGGREGATE)


def function_of(value: object) -> Function:
    """What the script registers: a wrapper, or an instance of one of PyFlink's base classes."""
    if isinstance(value, UserDefinedFunctionWrapper):
        return value._function
    kinds = (_KINDS_BY_BASE[name] for name in driver().class_names(value) if name in _KINDS_BY_BASE)
    return Function(next(kinds, FunctionKind.UNSEEN), python=True)
