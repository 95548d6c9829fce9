"""Which scripts may be jobs, and which may use a given file, without evaluating any."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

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
        self._words: dict[str, frozenset[bytes]] = {}

    def possible_jobs(self, scripts: Sequence[str]) -> list[str]:
        """Those that mention PyFlink or import a module that does, or are unreadable."""
        direct = [script for script in scripts if self._mentions_flink(script)]
        others = [script for script in scripts if not self._mentions[script]]
        if len(others) > _FEW:
            reaching = self._reaching_flink
            others = [script for script in others if script in reaching]
        return direct + [script for script in others if self._imports_flink(script)]

    def has_jobs(self) -> bool:
        return bool(self._reaching_flink)

    def possible_users(self, helpers: Collection[Path]) -> list[str]:
        """The possible jobs that may import or read one of the files, or be deployed by one."""
        if not self.has_jobs():
            return []
        data = {helper for helper in helpers if helper.suffix != ".py"}
        users = self._with_importers(str(helper) for helper in helpers if helper not in data)
        if data:
            users |= self._with_importers(self._naming(data)) | self._deployed_by(data)
        wanted = sorted(users & self._reaching_flink)
        return self.possible_jobs([path for path in wanted if not self._discovery.is_ignored(path)])

    @cached_property
    def _scripts(self) -> list[str]:
        listed = self._discovery.under(self._files.root).scripts
        return list(dict.fromkeys([*listed, *self._mentions]))

    @cached_property
    def _reaching_flink(self) -> set[str]:
        return self._with_importers(filter(self._mentions_flink, self._scripts))

    @cached_property
    def _import_lines(self) -> dict[str, bytes]:
        return {path: b"\n".join(_import_lines(self._content(path))) for path in self._scripts}

    def _content(self, path: str) -> bytes:
        try:
            return self._discovery.folders.content(path)
        except OSError:
            return _FLINK  # it may be a job, so its frontend gets to report it

    def _mentions_flink(self, path: str) -> bool:
        if path not in self._mentions:
            self._mentions[path] = _FLINK in self._content(path)
        return self._mentions[path]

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
        found, sought = set(modules), set[bytes]()
        while names := {_module_name(path) for path in found} - sought:
            sought |= names
            found.update(self._importing(names))
        return found

    def _importing(self, names: set[bytes]) -> Iterator[str]:
        lines_by_path: Iterable[tuple[str, bytes]] = self._import_lines.items()
        if len(names) <= _FEW:  # a substring test is far cheaper than splitting into words
            lines_by_path = [item for name in names for item in lines_by_path if name in item[1]]
        for path, lines in lines_by_path:
            if path not in self._words:
                self._words[path] = frozenset(re.findall(rb"[\w\x80-\xff]+", lines))
            if not names.isdisjoint(self._words[path]):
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


def _module_name(path: str) -> bytes:
    *_, folder, name = os.fsencode(path).rsplit(os.fsencode(os.sep), 2)
    return folder if name == b"__init__.py" else name.removesuffix(b".py")


def _name_parts(path: Path) -> Iterator[str]:
    yield from (path.stem, path.parent.name + "/")
    yield from (
        f"{part}{quote}" for part in (path.suffix, path.parent.name) for quote in "\"'" if part
    )


def _import_lines(content: bytes) -> Iterator[bytes]:
    """Each line that holds the word `import`, with the lines that continue it."""
    at = content.find(b"import")
    while at >= 0:
        start, end = content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at)
        while end > 0 and content.endswith((b"\\", b"\\\r"), at, end):
            end = content.find(b"\n", end + 1)
        if end > 0 and content.startswith((b"import (", b"import(", b"import_module("), at):
            end = content.find(b")", at)
        if end < 0:
            end = len(content)
        yield content[start:end]
        at = content.find(b"import", end)
