"""The imports of every script in a project, each read once in a run."""

import os
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import filterfalse
from typing import TypeVar

from flinklint.analysis.import_names import import_lines, imported_names, names_of_module, words_in
from flinklint.project.discovery import Discovery

T = TypeVar("T")


class ImportIndex:
    """`basis` is the index of another revision or edit: shared files are not read again."""

    def __init__(self, discovery: Discovery, basis: "ImportIndex | None" = None) -> None:
        self.discovery = discovery
        self._direct: dict[str, bool] = {}
        self._lines: dict[str, bytes] = {}
        self._names: dict[str, frozenset[str]] = {}
        self._spelling: dict[frozenset[str], dict[str, bool]] = {}
        if basis:
            stale = basis.discovery.folders.replaced | discovery.folders.replaced
            self._direct = _without(stale, basis._direct)
            self._lines = _without(stale, basis._lines)
            self._spelling = {key: _without(stale, seen) for key, seen in basis._spelling.items()}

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

    def spelling(self, names: frozenset[str]) -> list[str]:
        """The scripts in which one of the names stands as a part of a path."""
        bare = list(map(os.fsencode, names))  # spares most scripts the other searches
        parts = [part for name in names for part in as_in_a_string(name)]
        seen = self._spelling.setdefault(names, {})
        for path in filterfalse(seen.__contains__, self.scripts):
            content = self.content(path)
            self._lines[path] = import_lines(content)  # or `importing` would read it again
            holds = content.__contains__
            seen[path] = any(map(holds, bare)) and any(map(holds, parts))
        return [path for path in self.scripts if seen[path]]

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


def as_in_a_string(name: str) -> list[bytes]:
    """How one part of a path looks in code."""
    return [os.fsencode(name + end) for end in "/\\'\"" if name]


def _without(paths: Collection[str], known: Mapping[str, T]) -> dict[str, T]:
    return {path: fact for path, fact in known.items() if path not in paths}


def _imports_pyflink(path: str, content: bytes) -> bool:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # Python refuses it, which is a finding
        content = content.decode("utf-16", "replace").encode()
    return b"pyflink" in content and "pyflink" in imported_names(path, import_lines(content))
