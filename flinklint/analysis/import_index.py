"""The imports of every script in a project, each read once in a run."""

import os
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property

from flinklint.analysis.import_names import import_lines, imported_names, names_of_module, words_in
from flinklint.project.discovery import Discovery


class ImportIndex:
    """`basis` is the index of another revision or edit: shared files are not read again."""

    def __init__(self, discovery: Discovery, basis: "ImportIndex | None" = None) -> None:
        self.discovery = discovery
        self._direct: dict[str, bool] = dict(basis._direct) if basis else {}
        self._lines: dict[str, bytes] = dict(basis._lines) if basis else {}
        self._names: dict[str, frozenset[str]] = {}
        if basis:
            for path in basis.discovery.folders.replaced | discovery.folders.replaced:
                self._direct.pop(path, None)
                self._lines.pop(path, None)

    @cached_property
    def scripts(self) -> list[str]:
        """With those that were named, which a listing may leave out."""
        listed = self.discovery.under(self.discovery.project.files.root).scripts
        return list(dict.fromkeys([*listed, *self._direct]))

    def content(self, path: str) -> bytes:
        try:
            content = self.discovery.folders.content(path)
        except OSError:
            content = b"import pyflink"  # it may be a job, so its frontend gets to report it
        if path not in self._direct:
            self._direct[path] = _imports_pyflink(path, content)
        return content

    def imports_pyflink(self, path: str) -> bool:
        if path not in self._direct:
            self.content(path)
        return self._direct[path]

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """Every script. Its imports are noted on the way, to spare a second reading."""
        for path in self.scripts:
            content = self.content(path)
            self._lines[path] = import_lines(content)
            yield path, content

    def importing(self, modules: Collection[str]) -> Iterator[tuple[str, list[str]]]:
        """Each script that imports one of the modules, with the folders that it must look in."""
        homes: dict[str, list[str]] = {}
        for name, folder in (pair for module in modules for pair in names_of_module(module)):
            if name not in sys.stdlib_module_names:
                homes.setdefault(name, []).append(folder)
        words = {os.fsencode(name.rpartition("/")[2]) for name in homes}
        for path in {path for word in words for path in self._by_word.get(word, ())}:
            if path not in self._names:
                self._names[path] = imported_names(path, self._lines[path])
            if folders := [home for name in self._names[path] for home in homes.get(name, ())]:
                yield path, folders

    @cached_property
    def _by_word(self) -> Mapping[bytes, list[str]]:
        """Splitting a line into words is far cheaper than reading it as a statement."""
        by_word = defaultdict(list)
        for path in self.scripts:
            if path not in self._lines:
                self._lines[path] = import_lines(self.content(path))
            for word in words_in(self._lines[path]):
                by_word[word].append(path)
        return by_word


def _imports_pyflink(path: str, content: bytes) -> bool:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # Python refuses it, which is a finding
        content = content.decode("utf-16", "replace").encode()
    return b"pyflink" in content and "pyflink" in imported_names(path, import_lines(content))
