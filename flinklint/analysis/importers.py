"""Which scripts may be jobs, and which may use a given file, without evaluating any."""

import os
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from flinklint.analysis.import_names import import_lines, imported_names, names_of_module, words_in
from flinklint.errors import UnreadableInput
from flinklint.interpreter.resolution import imported_files, search_roots
from flinklint.interpreter.sources import load_source
from flinklint.project.discovery import Discovery

_FEW = 24  # files worth handling one by one, before the whole project is scanned instead

_Searches = Callable[[str, list[str]], bool]  # whether an importer looks in one of some folders


class Importers:
    def __init__(self, discovery: Discovery) -> None:
        self._discovery = discovery
        self._files = discovery.project.files
        self._direct: dict[str, bool] = {}
        self._imports: dict[str, frozenset[str]] = {}

    def possible_jobs(self, scripts: Sequence[str]) -> list[str]:
        """Those that import PyFlink or a module that does, or are unreadable."""
        direct = list(filter(self._is_direct, scripts))
        others = list(filterfalse(self._is_direct, scripts))
        is_indirect = self._reaching_flink.__contains__ if len(others) > _FEW else self._is_indirect
        return direct + list(filter(is_indirect, others))

    def has_jobs(self) -> bool:
        return any(map(self._is_direct, self._scripts))

    def possible_users(self, helpers: Collection[Path]) -> list[str]:
        """The possible jobs that may import or read one of the files, or be deployed by one."""
        data = {helper for helper in helpers if helper.suffix != ".py"}
        used = {str(helper) for helper in helpers if helper not in data}
        deployed = set[str]()
        if data and self.has_jobs():
            used.update(self._naming(data))
            deployed = self._deployed_by(data)
        # A helper's imports are resolved on its job's sys.path, so any folder may be searched.
        users = self._with_importers(used, lambda importer, folders: True) | deployed
        return self.possible_jobs(sorted(filterfalse(self._discovery.is_ignored, users)))

    @cached_property
    def _scripts(self) -> list[str]:
        listed = self._discovery.under(self._files.root).scripts
        return list(dict.fromkeys([*listed, *self._direct]))

    @cached_property
    def _import_lines(self) -> dict[str, bytes]:
        return {path: import_lines(self._content(path)) for path in self._scripts}

    @cached_property
    def _reaching_flink(self) -> set[str]:
        if not self.has_jobs():
            return set()
        return self._with_importers(filter(self._is_direct, self._import_lines), self._searches)

    def _content(self, path: str) -> bytes:
        try:
            content = self._discovery.folders.content(path)
        except OSError:
            content = b"import pyflink"  # it may be a job, so its frontend gets to report it
        if path not in self._direct:
            self._direct[path] = _imports_pyflink(path, content)
        return content

    def _is_direct(self, path: str) -> bool:
        if path not in self._direct:
            self._content(path)
        return self._direct[path]

    def _is_indirect(self, script: str) -> bool:
        """Follows the imports of one script while that is cheaper than scanning the project."""
        roots = search_roots(Path(script), self._files)
        modules = [Path(script)]
        for module in modules:
            content = self._content(str(module))
            if self._direct[str(module)]:
                return True
            is_plain = b"sys.path" not in content and b"import_module" not in content
            imported = self._imported(module, roots) if is_plain and len(modules) <= _FEW else None
            if imported is None:
                return script in self._reaching_flink
            modules += sorted(imported.difference(modules))
        return False

    def _imported(self, module: Path, roots: Sequence[Path]) -> set[Path] | None:
        try:
            return imported_files(load_source(module, self._files).tree, module, roots, self._files)
        except UnreadableInput:
            return None

    def _searches(self, importer: str, folders: list[str]) -> bool:
        """The interpreter looks above a script and in `src`, and in what is put on sys.path."""
        tops = tuple(folder and folder.removesuffix(os.sep + "src") + os.sep for folder in folders)
        if importer.startswith(tops):
            return True
        names = [part for folder in folders for part in _as_in_a_string(Path(folder).name)]
        imported = self._imported(Path(importer), search_roots(Path(importer), self._files))
        return any(
            b"sys.path" in code and any(map(code.__contains__, names))
            for code in map(self._content, [importer, *map(str, imported or ())])
        )

    def _with_importers(self, modules: Iterable[str], searches: _Searches) -> set[str]:
        found = new = set(modules)
        while new:
            new = {
                importer
                for importer, folders in self._importing(new)
                if importer not in found and searches(importer, folders)
            }
            found = found | new
        return found

    def _importing(self, modules: Collection[str]) -> Iterator[tuple[str, list[str]]]:
        """Each script that imports one of the modules, with the folders that it must look in."""
        homes: dict[str, list[str]] = {}
        for name, folder in (pair for module in modules for pair in names_of_module(module)):
            if name not in sys.stdlib_module_names:
                homes.setdefault(name, []).append(folder)
        words = {os.fsencode(name.rpartition("/")[2]) for name in homes}
        for path, lines in self._import_lines.items():
            # Both tests are far cheaper than reading the statements.
            if len(words) <= _FEW and not any(map(lines.__contains__, words)):
                continue
            if words.isdisjoint(words_in(lines)):
                continue
            if path not in self._imports:
                self._imports[path] = imported_names(path, lines)
            if folders := [home for name in self._imports[path] for home in homes.get(name, ())]:
                yield path, folders

    def _naming(self, data: Collection[Path]) -> Iterator[str]:
        """A path may be put together at run time, but hardly without its suffix or its folder."""
        names = {name for path in data for name in (path.suffix or path.name, path.parent.name)}
        parts = {part for name in names for part in _as_in_a_string(name)}
        for script in self._scripts:
            if any(map(self._content(script).__contains__, parts)):
                yield script

    def _deployed_by(self, data: set[Path]) -> set[str]:
        project = self._discovery.project
        names = [path.name for path in data]

        def is_deployed(job: Path) -> bool:
            deployment = project.deployment_for(job)
            given = " ".join([*deployment.arguments, *deployment.environment.values()])
            is_given = any(name in given for name in names)
            return is_given or not data.isdisjoint(project.deployment_files(job))

        return {path for path in self._reaching_flink if is_deployed(Path(path))}


def _imports_pyflink(path: str, content: bytes) -> bool:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # Python refuses it, which is a finding
        content = content.decode("utf-16", "replace").encode()
    return b"pyflink" in content and "pyflink" in imported_names(path, import_lines(content))


def _as_in_a_string(name: str) -> list[bytes]:
    """How one part of a path looks in code."""
    return [os.fsencode(name + end) for end in "/\\'\"" if name]
