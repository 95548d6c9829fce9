"""flinklint's own settings, and those of them that hold for one path."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from flinklint.findings import Level
from flinklint.project.layers import Layer
from flinklint.project.patterns import Patterns


class Section(NamedTuple):
    """The top-level table, or one of the overrides. Its `layer` ranks above its `flink_conf`."""

    paths: Patterns | None = None
    flink_conf: Sequence[Path] = ()
    layer: Layer = Layer()
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    levels: Mapping[str, Level] = {}
    ignore_operators: Mapping[str, Sequence[str]] = {}  # name patterns by rule


class Settings(NamedTuple):
    """One settings file. `overrides` rank above `base`, and later ones above earlier ones."""

    path: Path | None = None
    base: Section = Section()
    overrides: Sequence[Section] = ()
    exclude: Patterns | None = None
    fail_on: Level | None = None
    baseline: Path | None = None

    @property
    def sections(self) -> Sequence[Section]:
        return (self.base, *self.overrides)

    def narrowed_to(self, path: Path) -> "Settings":
        """Without the overrides that are for other paths."""
        fitting = [part for part in self.overrides if part.paths and part.paths.verdict(str(path))]
        return self._replace(overrides=fitting)
