"""Reading `flinklint.toml`, or `[tool.flinklint]` in `pyproject.toml`."""

import shlex
import tomllib
from pathlib import Path

from flinklint.errors import UsageError
from flinklint.findings import Level
from flinklint.generator import options
from flinklint.project.layers import Layer, version_setting
from flinklint.project.names import level_named, rule_named, rule_names
from flinklint.project.patterns import Patterns
from flinklint.project.settings import Section, Settings
from flinklint.project.settings_table import Table
from flinklint.provenance.origin import Setting

FORMAT_VERSION = 1
_SECTION_KEYS = (
    *("flink-version", "parallelism", "slots", "flink-conf", "configuration", "env", "job-args"),
    *("select", "ignore", "levels", "ignore-operators"),
)
_FILE_KEYS = ("format-version", "exclude", "fail-on", "baseline", "overrides")


def read_settings(path: Path, text: str) -> Settings | None:
    """None for a pyproject.toml that has no table for flinklint."""
    try:
        # Floats stay as written, so that `flink-version = 1.20` does not mean 1.2.
        table = Table(tomllib.loads(text, parse_float=str), path, text, 0)
        if path.name == "pyproject.toml" or "tool" in table.values:
            if "flinklint" not in table.table("tool").values:
                return None
            table = Table(
                table.table("tool").table("flinklint").values,
                path,
                text,
                max(text.find("tool.flinklint"), 0),
            )
        return _settings(table)
    except ValueError as error:
        raise UsageError(f"{path}: This is not valid TOML: {error}.") from None
    except RecursionError:
        raise UsageError(f"{path}: This TOML is nested too deeply.") from None


def _settings(table: Table) -> Settings:
    if (table.count("format-version") or FORMAT_VERSION) > FORMAT_VERSION:
        raise table.error("format-version", "These settings are for a newer flinklint. Upgrade it.")
    table.allow_only((*_SECTION_KEYS, *_FILE_KEYS))
    return Settings(
        table.path,
        _section(table),
        [_override(part) for part in table.tables("overrides")],
        _patterns(table, "exclude"),
        _level(table, "fail-on") if "fail-on" in table.values else None,
        next(iter(table.files("baseline")), None),
    )


def _override(table: Table) -> Section:
    table.allow_only(("paths", *_SECTION_KEYS))
    if not table.texts("paths"):
        raise table.error("overrides", "Each override needs `paths`, the files that it is for.")
    return _section(table)._replace(paths=_patterns(table, "paths"))


def _section(table: Table) -> Section:
    levels, operators = _by_rule(table, "levels"), _by_rule(table, "ignore-operators")
    return Section(
        flink_conf=table.files("flink-conf"),
        layer=_layer(table),
        select=_rules(table, "select") if "select" in table.values else None,
        ignore=_rules(table, "ignore"),
        levels={rule: _level(levels, rule) for rule in levels.values},
        ignore_operators={rule: operators.texts(rule) for rule in operators.values},
    )


def _layer(table: Table) -> Layer:
    entries = [
        (key, Setting(value, origin._replace(label=key)))
        for key, value, origin in table.table("configuration").flattened()
    ]
    if width := table.count("parallelism"):
        setting = Setting(str(width), table.origin("parallelism"))
        entries.append((options.DEFAULT_PARALLELISM.key, setting))
    version, slots = table.text("flink-version"), table.count("slots")
    return Layer(
        None if version is None else version_setting(version, table.origin("flink-version")),
        entries,
        Setting(slots, table.origin("slots")) if slots else None,
        {name: value for name, value, _ in table.table("env").flattened()},
        _arguments(table),
    )


def _arguments(table: Table) -> list[str] | None:
    value = table.values.get("job-args")
    if not isinstance(value, str):
        return None if value is None else table.texts("job-args")
    try:
        return shlex.split(value)
    except ValueError as error:
        raise table.error("job-args", f"`job-args` cannot be split: {error}.") from None


def _patterns(table: Table, key: str) -> Patterns:
    lines = [line.replace("\\", "/") for line in table.texts(key)]
    return Patterns(
        table.path.parent, [line.removeprefix(".") if line[:2] == "./" else line for line in lines]
    )


def _rules(table: Table, key: str) -> frozenset[str]:
    names = table.texts(key)
    return table.parsed(key, rule_names, names)


def _by_rule(table: Table, key: str) -> Table:
    inner = table.table(key)
    for rule in inner.values:
        inner.parsed(rule, rule_named, rule)
    return inner


def _level(table: Table, key: str) -> Level:
    return table.parsed(key, level_named, table.text(key) or "")
