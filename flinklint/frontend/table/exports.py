"""What a script gets when it imports from `pyflink.table`."""

from collections.abc import Iterable
from importlib import import_module

from flinklint.frontend.table import options as options  # makes its keys known to Configuration
from flinklint.frontend.table.api import expressions
from flinklint.interpreter.host import ABSENT

_HOMES = {
    name: module
    for module, names in {
        "environment": "TableEnvironment",
        "bridges": "StreamTableEnvironment",
        "settings": "EnvironmentSettings TableConfig",
        "table": "Table",
        "statement_set": "StatementSet",
        "descriptors": "Schema TableDescriptor FormatDescriptor ChangelogMode",
        "data_types": "DataTypes",
        "expressions": "Expression",
        "windows": "Tumble Slide Session Over",
        "functions": "udf udtf udaf udtaf",
    }.items()
    for name in names.split()
}
_UNMODELLED = """
    AggregateFunction DataView ExplainDetail FunctionContext GroupedTable ListView MapView Module
    ResultKind Row RowKind ScalarFunction SqlDialect TableAggregateFunction TableFunction
    TableResult TableSchema UserDefinedType
"""
_SUBMODULES = ("udf", "window", "expressions")


def lookup(module: str, name: str) -> object:
    if module == "pyflink.table.expressions" and name != "Expression":
        return expressions.function_named(name)
    if name not in _HOMES or (module == "pyflink.table" and name in _SUBMODULES):
        return ABSENT
    return getattr(import_module(f"{__package__}.api.{_HOMES[name]}"), name)


def exports(module: str) -> Iterable[str]:
    if module == "pyflink.table.expressions":
        return expressions.FUNCTION_NAMES.split()
    homes = {"pyflink.table.window": "windows", "pyflink.table.udf": "functions"}
    if module == "pyflink.table.window":
        return (name for name, home in _HOMES.items() if home == homes[module])
    names = (
        n for n, home in _HOMES.items() if home == homes.get(module) or home not in homes.values()
    )
    return (*names, *_UNMODELLED.split())
