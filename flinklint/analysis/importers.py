"""Which scripts may be jobs, and which may use a given file, without evaluating any."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from flinklint.analysis.import_index import ImportIndex, as_in_a_string
from flinklint.errors import UnreadableInput
from flinklint.interpreter.resolution import imported_files, search_roots
from flinklint.interpreter.sources import load_source

_FEW = 12  # files worth handling one by one, before the whole project is scanned instead

_Searches = Callable[[str, list[str]], bool]  # whether an importer looks in one of some folders


class Importers:
    def __init__(self, index: ImportIndex) -> None:
        self._index = index
        self._project = index.discovery.project
        self._files = self._project.files

    def possible_jobs(self, scripts: Sequence[str]) -> list[str]:
        """Those that import PyFlink or a module that does, or are unreadable."""
        direct = list(filter(self._index.imports_pyflink, scripts))
        others = list(filterfalse(self._index.imports_pyflink, scripts))
        is_indirect = self._reaching_flink.__contains__ if len(others) > _FEW else self._is_indirect
        return direct + list(filter(is_indirect, others))

    def has_jobs(self) -> bool:
        return any(map(self._index.imports_pyflink, self._index.scripts))

    def possible_users(self, helpers: Collection[Path]) -> list[str]:
        """The possible jobs that may import or read one of the files, or be deployed by one."""
        if not self.has_jobs():
            return []
        data = {helper for helper in helpers if helper.suffix != ".py"}
        used = {str(helper) for helper in helpers if helper not in data}
        deployed = set[str]()
        if data:
            used.update(self._naming(data))
            deployed = self._deployed_by(data)
        # A helper's imports are resolved on its job's sys.path, so any folder may be searched.
        users = self._with_importers(used, lambda importer, folders: True) | deployed
        return self.possible_jobs(sorted(filterfalse(self._index.discovery.is_ignored, users)))

    @cached_property
    def _reaching_flink(self) -> set[str]:
        direct = filter(self._index.imports_pyflink, self._index.scripts)
        return self._with_importers(direct, self._searches)

    def _is_indirect(self, script: str) -> bool:
        """Follows the imports of one script while that is cheaper than scanning the project."""
        roots = search_roots(Path(script), self._files)
        modules = [Path(script)]
        for module in modules:
            content = self._index.content(str(module))
            if self._index.imports_pyflink(str(module)):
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
        names = [part for folder in folders for part in as_in_a_string(Path(folder).name)]
        imported = self._imported(Path(importer), search_roots(Path(importer), self._files))
        return any(
            b"sys.path" in code and any(map(code.__contains__, names))
            for code in map(self._index.content, [importer, *map(str, imported or ())])
        )

    def _with_importers(self, modules: Iterable[str], searches: _Searches) -> set[str]:
        found, new = set[str](), set(modules)
        while new:
            found |= new
            new = {
                importer
                for importer, folders in self._index.importing(new)
                if importer not in found and searches(importer, folders)
            }
        return found

    def _naming(self, data: Collection[Path]) -> list[str]:
        """A path may be put together at run time, but hardly without its suffix or its folder."""
        names = {name for path in data for name in (path.suffix or path.name, path.parent.name)}
        return self._index.spelling(frozenset(names))

    def _deployed_by(self, data: set[Path]) -> set[str]:
        names = [path.name for path in data]

        def is_deployed(job: Path) -> bool:
            deployment = self._project.deployment_for(job)
            given = " ".join([*deployment.arguments, *deployment.environment.values()])
            is_given = any(name in given for name in names)
            return is_given or not data.isdisjoint(self._project.deployment_files(job))

        return {path for path in self._reaching_flink if is_deployed(Path(path))}
