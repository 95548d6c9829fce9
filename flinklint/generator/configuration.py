"""Flink's Configuration, with the origin of every entry."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from flinklint.generator import options
from flinklint.generator.options import Option
from flinklint.generator.parallelism import P, Parallelism
from flinklint.generator.rejection import JobRejected
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown

T = TypeVar("T")


class Configuration:
    """Entries are text under the key that was given, as in Flink."""

    def __init__(self, entries: Mapping[str, Setting[str | Unknown]] | None = None) -> None:
        self.entries = dict(entries or {})

    def set(self, key: str, value: object, origin: Origin) -> None:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        self.entries[key] = Setting(value if isinstance(value, Unknown) else text, origin)

    def raw(self, key: str) -> Setting[str | Unknown] | None:
        for spelling in options.KNOWN[key].keys if key in options.KNOWN else (key,):
            if spelling in self.entries:
                return self.entries[spelling]
        return None

    def overridden_by(self, other: "Configuration") -> "Configuration":
        return Configuration(self.entries | other.entries)

    def copy(self) -> "Configuration":
        return Configuration(self.entries)

    def get(self, option: Option[T]) -> Setting[T]:
        """The option's value; its default where it is unset or unknown."""
        entry = self.raw(option.key)
        if entry is None or isinstance(entry.value, Unknown):
            return Setting(option.default)
        try:
            return Setting(option.parse(entry.value.strip()), entry.origin)
        except ValueError as error:
            reason = f"`{entry.value}` is not a valid value for `{option.key}`."
            raise JobRejected(reason, entry.origin, f"Give {error}.") from None

    def validate(self, read: Iterable[Option[object]]) -> None:
        """Flink refuses a bad value when it reads the option, whether or not that matters."""
        for option in read:
            self.get(option)

    def width(self, option: Option[int]) -> Setting[int | Unknown] | None:
        """A parallelism or max parallelism, which may be unknown; None unless it is positive."""
        entry = self.raw(option.key)
        if entry is not None and isinstance(entry.value, Unknown):
            return Setting(entry.value, entry.origin)
        setting = self.get(option)
        return setting if setting.value > 0 else None

    @property
    def default_parallelism(self) -> Setting[Parallelism]:
        return self.width(options.DEFAULT_PARALLELISM) or Setting(P)
