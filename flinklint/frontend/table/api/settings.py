"""`EnvironmentSettings` and `TableConfig`."""

from typing import Self

from flinklint.frontend.pyflink.api import Settings, job_origin
from flinklint.frontend.pyflink.configuration import Configuration, entries_of, set_option
from flinklint.frontend.table.catalog import Catalog
from flinklint.generator import configuration as flink
from flinklint.generator import options
from flinklint.interpreter.host import driver
from flinklint.provenance.unknown import Unknown


class EnvironmentSettings(Settings):
    def __init__(self) -> None:
        self._entries = flink.Configuration()
        self._current = list(Catalog().current)

    @staticmethod
    def new_instance() -> "SettingsBuilder":
        return SettingsBuilder()

    @staticmethod
    def in_streaming_mode() -> "EnvironmentSettings":
        return SettingsBuilder().in_streaming_mode().build()

    @staticmethod
    def in_batch_mode() -> "EnvironmentSettings":
        return SettingsBuilder().in_batch_mode().build()

    @staticmethod
    def from_configuration(config: object) -> "EnvironmentSettings":
        return SettingsBuilder().with_configuration(config).build()

    def get_configuration(self) -> Configuration:
        return Configuration._over(self._entries)

    to_configuration = get_configuration

    def is_streaming_mode(self) -> bool:
        return self._entries.get(options.RUNTIME_MODE).value == "STREAMING"


class SettingsBuilder(Settings):
    def __init__(self) -> None:
        self._settings = EnvironmentSettings()

    def in_streaming_mode(self) -> Self:
        return self._in_mode("STREAMING")

    def in_batch_mode(self) -> Self:
        return self._in_mode("BATCH")

    def _in_mode(self, mode: str) -> Self:
        driver().touch()
        self._settings._entries.set(options.RUNTIME_MODE.key, mode, job_origin())
        return self

    def with_configuration(self, config: object) -> Self:
        self._settings._entries.entries.update(entries_of(config))
        return self

    def with_built_in_catalog_name(self, built_in_catalog_name: object) -> Self:
        self._settings._current[0] = str(built_in_catalog_name)
        return self

    def with_built_in_database_name(self, built_in_database_name: object) -> Self:
        self._settings._current[1] = str(built_in_database_name)
        return self

    def build(self) -> EnvironmentSettings:
        return self._settings


class TableConfig(Settings):
    def __init__(self, j_table_config: object = None) -> None:
        own = j_table_config if isinstance(j_table_config, flink.Configuration) else None
        self._entries = own or flink.Configuration()

    def set(self, key: object, value: object) -> Self:
        set_option(self._entries, key, value)
        return self

    def get(self, key: object, default_value: object) -> object:
        return self.get_configuration().get_string(key, default_value)

    def get_configuration(self) -> Configuration:
        return Configuration._over(self._entries)

    def add_configuration(self, configuration: object) -> None:
        self._entries.entries.update(entries_of(configuration))

    def _handed_over(self, callee: Unknown) -> object:
        return self.get_configuration()._handed_over(callee)


def settings_of(value: object) -> EnvironmentSettings:
    """What `create` is given: settings, a Configuration, None or something unknown."""
    if isinstance(value, EnvironmentSettings):
        return value
    return SettingsBuilder().with_configuration(value).build()
