"""`sys`: the job arguments and the import path."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.library.reading import path_text
from flinklint.interpreter.runtime.exceptions import exit_script
from flinklint.interpreter.runtime.operators import compare
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.syntax.imports import add_root
from flinklint.interpreter.values.objects import (
    Builtin,
    Computed,
    LibraryObject,
)
from flinklint.interpreter.values.unknowns import Harmless
from flinklint.provenance.origin import Assumption

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Argv(LibraryObject):
    """`sys.argv`, or a slice of it. Without --job-args it is taken to hold no argument."""

    def __init__(self, words: list[object]) -> None:
        self.words = words

    def _assumed(self, m: Machine, value: object) -> object:
        if m.invocation.arguments:
            return value
        return m.default(value, Assumption("no job arguments", m.place()), "the job's arguments")

    def on_len(self, m: Machine) -> object:
        return self._assumed(m, len(self.words))

    def on_iter(self, m: Machine) -> object:
        return self._assumed(m, self.words)

    def on_contains(self, m: Machine, word: object) -> object:
        return self._assumed(m, compare(m, ast.In, word, self.words))

    def on_getitem(self, m: Machine, index: object) -> object:
        if isinstance(index, int) and index >= len(self.words) and not m.scope.recovering:
            return m.unknown("the job's arguments")
        found = get_item(m, self.words, index)
        return Argv(found) if isinstance(found, list) else found

    def index(self, m: Machine, word: object) -> object:
        return self.words.index(word) if word in self.words else m.unknown("the job's arguments")


class SearchPath(LibraryObject):
    """`sys.path`, of which only the additions are known."""

    def append(self, m: Machine, entry: object) -> None:
        if isinstance(text := path_text(m, entry), str):
            add_root(m, str(text))

    def insert(self, m: Machine, index: object, entry: object) -> None:
        self.append(m, entry)

    def extend(self, m: Machine, entries: object) -> object:
        for entry in m.iterate(entries):
            self.append(m, entry)
        return self

    def on_contains(self, m: Machine, entry: object) -> bool:
        return False

    on_iadd = on_add = on_radd = extend


def _argv(m: Machine) -> Argv:
    return Argv([str(m.invocation.path), *m.invocation.arguments])


def _exc_info(m: Machine) -> object:
    return (m.unknown(), m.unknown(), m.unknown())


MODULES = {
    "sys": {
        "argv": Computed(_argv),
        "path": Computed(lambda m: SearchPath()),
        "exit": Builtin(exit_script),
        "exc_info": Builtin(_exc_info),
        "maxsize": 2**63 - 1,
        "stdout": Harmless("`sys.stdout`"),
        "stderr": Harmless("`sys.stderr`"),
    }
}
