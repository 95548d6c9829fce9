"""The `calls` of a StreamGraph dump: the places in a script that its findings belong at."""

import os
from pathlib import Path

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.frontend.dumps.values import Value
from flinklint.interpreter.sources import source_text
from flinklint.provenance.origin import Authority, Origin
from flinklint.provenance.place import Place


class Calls:
    """A call counts only while the script still has its name at its place."""

    def __init__(self, dump: Value, files: ProjectFiles) -> None:
        self.misplaced = False
        self._files = files
        self._folder = dump.place.path.parent
        self._lines: dict[str, tuple[Path, list[str]]] = {}
        self._calls: list[Origin] = []
        for entry in dump.items_of("calls"):
            self._calls.append(self._read(entry))

    def origin(self, call: Value | None, authority: Authority, otherwise: Value) -> Origin:
        """Where there is no call to point at, `otherwise` is the place."""
        if call is None:
            return Origin(authority, otherwise.place)
        origin = self._call(call)
        return origin._replace(authority=authority, place=origin.place or otherwise.place)

    def decider(self, entry: Value, field: str, value: Value, default: Authority) -> Origin:
        """Who set one of an entry's fields, by its `set_by`."""
        origins = entry.get("set_by")
        origin = origins and origins.get(field)
        if origin is None:
            return Origin(default, None if default is Authority.FLINK else value.place)
        authority = origin["authority"].choice(Authority.__members__)
        if origin.get("call") is None:
            return Origin(authority, label=field if "." in field else "")
        return self.origin(origin["call"], authority, value)

    def _call(self, index: Value) -> Origin:
        if not 0 <= index.integer() < len(self._calls):
            raise index.error(f"{index.label} is not the position of an earlier entry of `calls`.")
        return self._calls[index.integer()]

    def _read(self, entry: Value) -> Origin:
        stack: tuple[Place, ...] = ()
        if index := entry.get("caller"):
            caller = self._call(index)
            stack = (*caller.stack, *filter(None, [caller.place]))[-limits.CALL_DEPTH :]
        return Origin(Authority.OPERATOR, self._place(entry), entry["name"].text(), stack)

    def _place(self, entry: Value) -> Place | None:
        path, lines = self._script(entry["file"].text())
        line, column = entry["line"].integer(1), entry["column"].integer(1)
        text = (entry.get("text") or entry["name"]).text()
        if line <= len(lines) and lines[line - 1].startswith(text, column - 1):
            return Place.at(path, line, column, len(text) or 1)
        self.misplaced = True
        return None

    def _script(self, name: str) -> tuple[Path, list[str]]:
        if name not in self._lines:
            # A dump that was piped or redirected has its paths from where it was made.
            folders = (self._folder, self._files.root)
            paths = [Path(os.path.normpath(folder / name)) for folder in folders]
            found = ((path, lines) for path in paths if (lines := self._lines_of(path)))
            self._lines[name] = next(found, (paths[0], []))
        return self._lines[name]

    def _lines_of(self, path: Path) -> list[str]:
        """A dump is often kept outside the project. Nothing but Python is ever read for it."""
        inside = path.is_relative_to(self._files.root)
        try:
            files = self._files if inside else ProjectFiles(path.parent.resolve())
            return source_text(path, files).split("\n") if path.suffix == ".py" else []
        except (UnreadableInput, OSError, ValueError):  # the name may be no path at all
            return []
