"""Typed access to one table of a settings file, with errors that name the line."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import TypeVar

from flinklint.errors import UsageError
from flinklint.project.layers import bad_value, cluster_origin
from flinklint.project.names import did_you_mean
from flinklint.project.root import real_path
from flinklint.provenance.origin import Origin
from flinklint.provenance.place import Place

S = TypeVar("S")
T = TypeVar("T")


class Table:
    """`start` is where the table begins in `text`: tomllib keeps no places, so keys are sought."""

    def __init__(self, values: Mapping[str, object], path: Path, text: str, start: int) -> None:
        self.values = values
        self.path = path
        self._text = text
        self._start = start

    def origin(self, key: str) -> Origin:
        offset = self._offset(key)
        line, column = self._text.count("\n", 0, offset), offset - self._text.rfind("\n", 0, offset)
        return cluster_origin(key, Place.at(self.path, line + 1, column, len(key) or 1))

    def error(self, key: str, problem: str) -> UsageError:
        return bad_value(self.origin(key), problem)

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                raise self.error(
                    key, f"There is no setting `{key}` here. {did_you_mean(key, keys)}"
                )

    def parsed(self, key: str, parse: Callable[[S], T], value: S) -> T:
        """`parse(value)`, with the key's place on its error."""
        try:
            return parse(value)
        except UsageError as error:
            raise self.error(key, str(error)) from None

    def text(self, key: str) -> str | None:
        value = self.values.get(key)
        if value is None or isinstance(value, str):
            return value
        raise self.error(key, f"`{key}` must be a string.")

    def count(self, key: str) -> int | None:
        value = self.values.get(key)
        if value is None or (type(value) is int and 0 < value < 2**31):
            return value
        raise self.error(key, f"`{key}` must be a whole number, at least 1.")

    def texts(self, key: str) -> list[str]:
        """A list of strings, or one string."""
        value = self.values.get(key, [])
        items = value if isinstance(value, list) else [value]
        if not all(isinstance(item, str) for item in items):
            raise self.error(key, f"`{key}` must be a list of strings.")
        return list(map(str, items))

    def files(self, key: str) -> list[Path]:
        names = self.texts(key)
        if not all(name and name.isprintable() for name in names):
            raise self.error(key, f"`{key}` must name a file.")
        return [real_path(self.path.parent / name.replace("\\", "/")) for name in names]

    def table(self, key: str) -> "Table":
        value = self.values.get(key, {})
        if not isinstance(value, dict):
            raise self.error(key, f"`{key}` must be a table.")
        return Table(value, self.path, self._text, self._offset(key))

    def tables(self, key: str) -> Iterator["Table"]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self.error(key, f"`{key}` must be a list of tables: write `[[{key}]]`.")
        starts = self._offsets(key)
        start = self._start
        for item in value:
            start = next(starts, start)
            yield Table(item, self.path, self._text, start)

    def flattened(self) -> Iterator[tuple[str, str, Origin]]:
        """Every value as Flink would write it, under its dotted key."""
        for key, value in self.values.items():
            if isinstance(value, dict):
                inner = self.table(key).flattened()
                yield from ((f"{key}.{name}", text, origin) for name, text, origin in inner)
            elif isinstance(value, list):
                yield key, ";".join(self.texts(key)), self.origin(key)
            else:
                text = str(value).lower() if isinstance(value, bool) else str(value)
                yield key, text, self.origin(key)

    def _offset(self, key: str) -> int:
        return next(self._offsets(key), self._start)

    def _offsets(self, key: str) -> Iterator[int]:
        offset = self._text.find(key, self._start) if key else -1
        while offset >= 0:
            before = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
            after = self._text[offset + len(key) : offset + len(key) + 80]
            is_key = not re.match(r"[\w-]", before[-1:]) and re.match(r"[\"']?\s*[=.\]]", after)
            if is_key and "#" not in before:
                yield offset
            offset = self._text.find(key, offset + 1)
