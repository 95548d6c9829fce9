"""What the scripts of one revision say, apart from their layout and comments."""

import ast
from collections.abc import Iterable
from pathlib import Path

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.interpreter.sources import Source, deep_recursion, load_source
from flinklint.provenance.place import Place

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


class Code:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._calls: dict[Path, dict[Place, ast.Call]] = {}
        self._arguments: dict[Place, str] = {}

    def arguments_at(self, place: Place | None) -> str:
        """The arguments of the call at `place`. They may hold secrets, so are never shown."""
        if place is None:
            return ""
        if place not in self._arguments:
            call = self._calls_in(place.path).get(place)
            with deep_recursion():
                arguments = map(ast.unparse, (*call.args, *call.keywords) if call else ())
                self._arguments[place] = ", ".join(arguments)
        return self._arguments[place]

    def method_at(self, place: Place) -> str:
        call = self._calls_in(place.path).get(place)
        return call.func.attr if call and isinstance(call.func, ast.Attribute) else "call"

    def essence(self, paths: Iterable[Path]) -> list[str]:
        """Equal for two sets of files that differ in nothing that could run."""
        return sorted(map(self._essence_of, paths))

    def _essence_of(self, path: Path) -> str:
        if source := self._source(path):
            for node in ast.walk(source.tree):
                if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
                    del node.body[0]
            with deep_recursion():
                return ast.dump(source.tree)
        try:
            return repr(self._files.read(path, limits.DUMP_BYTES).splitlines())
        except OSError:
            return ""

    def _calls_in(self, path: Path) -> dict[Place, ast.Call]:
        if path not in self._calls:
            self._calls[path] = {}
            if source := self._source(path):
                calls = (node for node in ast.walk(source.tree) if isinstance(node, ast.Call))
                self._calls[path] = {source.place(call): call for call in calls}
        return self._calls[path]

    def _source(self, path: Path) -> Source | None:
        try:
            return load_source(path, self._files) if path.suffix == ".py" else None
        except UnreadableInput:
            return None
