"""Which file models which module. Each file has `MODULES`: names, with what they export."""

from collections.abc import Mapping
from importlib import import_module

from flinklint.interpreter.values.unknowns import Harmless

_FILES = {
    "argparse": "argparse_model",
    "builtins": "iterables",
    "click": "click_model",
    "collections": "collections_model",
    "configparser": "configparser_model",
    "contextlib": "contextlib_model",
    "dataclasses": "dataclasses_model",
    "dotenv": "dotenv_model",
    "enum": "enum_model",
    "functools": "functools_model",
    "hashlib": "hashing",
    "io": "reading",
    "itertools": "iterables",
    "pathlib": "pathlib_model",
    "re": "re_model",
    "sys": "sys_model",
    "typer": "typer_model",
    **dict.fromkeys(("os", "glob"), "os_model"),
    **dict.fromkeys(("importlib", "pkgutil"), "importlib_model"),
    **dict.fromkeys(("ast", "distutils"), "formats"),
    **dict.fromkeys(("pydantic", "pydantic_settings"), "pydantic_model"),
    **dict.fromkeys(("abc", "typing", "typing_extensions"), "typing_model"),
    **dict.fromkeys(("json", "yaml", "tomllib", "tomli", "toml"), "formats"),
    **dict.fromkeys(("time", "datetime", "uuid", "random", "secrets", "tempfile"), "volatile"),
    **dict.fromkeys(("math", "operator", "textwrap", "string", "copy", "types"), "utilities"),
    **dict.fromkeys(("fire", "plac", "defopt"), "launching"),
    **dict.fromkeys(("asyncio", "concurrent", "multiprocessing", "threading"), "launching"),
}
_HARMLESS = frozenset(
    {
        "logging",
        "loguru",
        "structlog",
        "warnings",
        "traceback",
        "pprint",
        "signal",
        "atexit",
        "rich",
    }
)


def library(name: str) -> Mapping[str, object] | Harmless | None:
    """What a modelled module exports. Nothing in a harmless one changes its arguments."""
    package = name.partition(".")[0]
    if package in _HARMLESS:
        return Harmless(f"`{package}`")
    if package not in _FILES:
        return None
    model = import_module(f"{__package__}.{_FILES[package]}")
    modules: dict[str, Mapping[str, object]] = model.MODULES
    return modules.get(name)
