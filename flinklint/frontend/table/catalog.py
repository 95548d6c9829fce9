"""The tables, views and functions that a table environment knows by name."""

from collections.abc import Sequence
from typing import TypeAlias

from flinklint.frontend.table.queries.steps import read_table
from flinklint.frontend.table.relations import Relation
from flinklint.frontend.table.scalars import Call, Function, Scalars
from flinklint.frontend.table.tables import Options, TableDefinition
from flinklint.frontend.table.unplannable import CAPTURE, Unplannable
from flinklint.job import Gap
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown, UnknownText

Path: TypeAlias = tuple[str, ...]


class Catalog:
    def __init__(self, name: str = "default_catalog", database: str = "default_database") -> None:
        self.current: Path = (name, database)
        self.objects: dict[Path, TableDefinition | Relation] = {}
        self.functions: dict[str, Function] = {}
        self._marks: dict[Unknown, str] = {}

    def spell(self, text: str | Unknown) -> str:
        """A name in which each unknown part has a mark of its own: `orders_?1`."""
        if isinstance(text, UnknownText):
            return "".join(map(self.spell, text.parts))
        if isinstance(text, Unknown):
            return self._marks.setdefault(text, f"?{len(self._marks) + 1}")
        return text

    def qualified(self, path: Sequence[str]) -> Path:
        return (*self.current[: max(0, 3 - len(path))], *path)

    def define(self, path: Path, entry: TableDefinition | Relation, keep_old: bool = False) -> None:
        if not (keep_old and self.qualified(path) in self.objects):
            self.objects[self.qualified(path)] = entry

    def drop(self, path: Path) -> None:
        self.objects.pop(self.qualified(path), None)

    def use_catalog(self, name: str) -> None:
        self.current = (name, "default_database" if name == "default_catalog" else "default")

    def use_database(self, path: Path) -> None:
        self.current = (self.current[0], *path)[-2:]

    def read(self, path: Path, origin: Origin, hints: Options | None = None) -> Relation:
        entry = self._find(path, origin)
        if isinstance(entry, Relation):
            return entry
        return read_table(entry.hinted(hints) if hints else entry)

    def table(self, path: Path, origin: Origin) -> TableDefinition:
        entry = self._find(path, origin)
        if isinstance(entry, Relation):
            raise Unplannable(f"`{path[-1]}` is a view, and a table is needed here.", origin, "")
        return entry

    def _find(self, path: Path, origin: Origin) -> TableDefinition | Relation:
        """One that the job does not define may be in a catalog outside it."""
        if self.qualified(path) not in self.objects:
            cause = (
                f"The table `{path[-1]}` is not defined in the job, and is shown as one operator."
            )
            self.define(path, stand_in(path[-1], Gap(cause, origin, CAPTURE)))
        return self.objects[self.qualified(path)]

    def call(self, name: str, operands: Scalars) -> Call:
        return Call(name.upper(), operands, self.functions.get(name.upper()))


def stand_in(name: str, gap: Gap) -> TableDefinition:
    """A table of which only the name is known."""
    table = TableDefinition(name, gap.origin)
    table.gaps = (gap,)
    return table
