"""What all runs of one script share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from flinklint import limits
from flinklint.edits import CallEdit
from flinklint.files import ProjectFiles
from flinklint.interpreter.sources import Source, load_source


class Invocation(NamedTuple):
    """A script, and how it is started. `path` is absolute.

    `environment` and `arguments` are all that is known of `os.environ` and `sys.argv[1:]`.
    `edits` are applied to the syntax trees, and every original position is kept.
    """

    path: Path
    files: ProjectFiles
    environment: Mapping[str, str] = MappingProxyType({})
    arguments: Sequence[str] = ()
    edits: Sequence[CallEdit] = ()


class Program:
    """The parsed files, and the steps that are left."""

    def __init__(self, invocation: Invocation) -> None:
        self.invocation = invocation
        self.steps = limits.EVALUATION_STEPS
        self._sources: dict[Path, Source] = {}

    def source(self, path: Path) -> Source:
        if path not in self._sources:
            edits = [edit for edit in self.invocation.edits if edit.place.path == path]
            shared = not edits and path != self.invocation.path
            self._sources[path] = load_source(path, self.invocation.files, shared)
            if edits:
                from flinklint.interpreter.editing import apply_edits

                apply_edits(self._sources[path], edits)
        return self._sources[path]
