"""Which scripts may be jobs, and which may use a given file, without evaluating any."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from flinklint.analysis.import_names import import_lines, imported_names, names_of_module, words_in
from flinklint.errors import UnreadableInput
from flinklint.project.discovery import Discovery

_FLINK = b"pyflink"
_FEW = 24  # files worth parsing one by one before the whole project is scanned instead


class Importers:
    """Imports are matched by module name alone, so no importer is missed for a `sys.path` edit."""

    def __init__(self, discovery: Discovery) -> None:
        self._discovery = discovery
        self._files = discovery.project.files
        self._mentions: dict[str, bool] = {}
        self._imports: dict[str, frozenset[bytes]] = {}

    def possible_jobs(self, scripts: Sequence[str]) -> list[str]:
        """Those that mention PyFlink or import a module that does, or are unreadable."""
        direct = [script for script in scripts if self._mentions_flink(script)]
        others = [script for script in scripts if not self._mentions[script]]
        if len(others) > _FEW:
            reaching = self._reaching_flink
            others = [script for script in others if script in reaching]
        return direct + [script for script in others if self._imports_flink(script)]

    def has_jobs(self) -> bool:
        return any(map(self._mentions_flink, self._scripts))

    def possible_users(self, helpers: Collection[Path]) -> list[str]:
        """The possible jobs that may import or read one of the files, or be deployed by one."""
        data = {helper for helper in helpers if helper.suffix != ".py"}
        modules = {str(helper) for helper in helpers if helper not in data}
        users = self._with_importers(modules)
        if data and self.has_jobs():
            readers = self._with_importers(self._naming(data))
            users |= readers & self._reaching_flink | self._deployed_by(data)
        return self.possible_jobs(sorted(filterfalse(self._discovery.is_ignored, users)))

    @cached_property
    def _scripts(self) -> list[str]:
        listed = self._discovery.under(self._files.root).scripts
        return list(dict.fromkeys([*listed, *self._mentions]))

    @cached_property
    def _reaching_flink(self) -> set[str]:
        if not self.has_jobs():
            return set()
        return self._with_importers([path for path in self._import_lines if self._mentions[path]])

    @cached_property
    def _import_lines(self) -> dict[str, bytes]:
        return {path: import_lines(self._content(path)) for path in self._scripts}

    def _content(self, path: str) -> bytes:
        try:
            content = self._discovery.folders.content(path)
        except OSError:
            content = _FLINK  # it may be a job, so its frontend gets to report it
        self._mentions[path] = _FLINK in content
        return content

    def _mentions_flink(self, path: str) -> bool:
        return self._mentions[path] if path in self._mentions else _FLINK in self._content(path)

    def _imports_flink(self, script: str) -> bool:
        from flinklint.interpreter.resolution import imported_files, search_roots
        from flinklint.interpreter.sources import load_source

        roots = search_roots(Path(script), self._files)
        modules = [Path(script)]
        for module in modules:
            content = self._content(str(module))
            if _FLINK in content:
                return True
            if len(modules) > _FEW or b"sys.path" in content or b"import_module" in content:
                return script in self._reaching_flink
            try:
                tree = load_source(module, self._files).tree
            except UnreadableInput:
                return script in self._reaching_flink
            modules += sorted(imported_files(tree, module, roots, self._files) - set(modules))
        return False

    def _with_importers(self, modules: Iterable[str]) -> set[str]:
        found = new = set(modules)
        while new:
            new = set(self._importing(new)) - found
            found = found | new
        return found

    def _importing(self, modules: Collection[str]) -> Iterator[str]:
        names = [names_of_module(module) for module in modules]
        sought = {name for pair in names for name in pair}
        words = {own for own, _ in names}
        for path, lines in self._import_lines.items():
            # Both tests are far cheaper than reading the statements.
            if len(words) <= _FEW and not any(map(lines.__contains__, words)):
                continue
            if words.isdisjoint(words_in(lines)):
                continue
            if path not in self._imports:
                self._imports[path] = imported_names(path, lines)
            if not sought.isdisjoint(self._imports[path]):
                yield path

    def _naming(self, data: Collection[Path]) -> Iterator[str]:
        """A path may be put together at run time, but hardly without one of these parts."""
        parts = {os.fsencode(part) for path in data for part in _name_parts(path)}
        for script in self._scripts:
            content = self._content(script)
            if any(part in content for part in parts):
                yield script

    def _deployed_by(self, data: set[Path]) -> set[str]:
        project = self._discovery.project
        names = [path.name for path in data]

        def is_deployed(job: Path) -> bool:
            deployment = project.deployment_for(job)
            given = " ".join([*deployment.arguments, *deployment.environment.values()])
            return any(name in given for name in names) or bool(
                data & project.deployment_files(job)
            )

        return {path for path in self._reaching_flink if is_deployed(Path(path))}


def _name_parts(path: Path) -> Iterator[str]:
    yield from (path.stem, path.parent.name + "/")
    yield from (
        f"{part}{quote}" for part in (path.suffix, path.parent.name) for quote in "\"'" if part
    )
