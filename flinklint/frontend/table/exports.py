"""What a script gets when it imports from `pyflink.table`."""

from collections.abc import Iterable
from importlib import import_module

from flinklint.frontend.table import options as options  # makes its keys known to Configuration
from flinklint.frontend.table.api import expressions
from flinklint.interpreter.host import ABSENT

_MODELS = {
    "environment": "TableEnvironment BatchTableEnvironment",
    "bridges": "StreamTableEnvironment",
    "settings": "EnvironmentSettings TableConfig",
    "descriptors": "Schema TableDescriptor FormatDescriptor ChangelogMode",
    "data_types": "DataTypes",
    "windows": "Tumble Slide Session Over",
    "functions": "udf udtf udaf udtaf",
}
_HOMES = {name: home for home, names in _MODELS.items() for name in names.split()}
# What else `from pyflink.table import *` binds. A script only names or subclasses these.
_UNMODELLED = """
    AggregateFunction DataView ExplainDetail Expression FunctionContext GroupedTable ListView
    MapView Module ResultKind Row RowKind ScalarFunction SqlDialect StatementSet Table
    TableAggregateFunction TableFunction TableResult TableSchema UserDefinedType
"""


def lookup(module: str, name: str) -> object:
    if module == "pyflink.table.expressions":
        return expressions.function_named(name)
    if name not in _HOMES or (module, name) == ("pyflink.table", "udf"):  # that is a submodule
        return ABSENT
    return getattr(import_module(f"{__package__}.api.{_HOMES[name]}"), name)


def exports(module: str) -> Iterable[str]:
    if module == "pyflink.table.expressions":
        return expressions.FUNCTION_NAMES.split()
    if module == "pyflink.table.window":
        return _MODELS["windows"].split()
    classes = [name for name, home in _HOMES.items() if home not in ("windows", "functions")]
    functions = _MODELS["functions"].split() if module == "pyflink.table.udf" else []
    return (*classes, *functions, *_UNMODELLED.split())
