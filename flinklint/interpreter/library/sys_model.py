"""`sys`: the job arguments and the import path."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.library.reading import path_text
from flinklint.interpreter.runtime.exceptions import exit_script
from flinklint.interpreter.runtime.modules import add_root
from flinklint.interpreter.runtime.operators import compare
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.values.objects import Builtin, Computed, LibraryObject
from flinklint.interpreter.values.unknowns import Harmless
from flinklint.provenance.origin import Assumption

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Argv(LibraryObject):
    """`sys.argv`, or a slice of it. Without --job-args it is taken to hold no argument."""

    def __init__(self, words: list[object]) -> None:
        self.words = words

    def _assumed(self, machine: Machine, value: object) -> object:
        if machine.invocation.arguments:
            return value
        return machine.default(
            value, Assumption("no job arguments", machine.place()), "the job's arguments"
        )

    def on_len(self, machine: Machine) -> object:
        return self._assumed(machine, len(self.words))

    def on_iter(self, machine: Machine) -> object:
        return self._assumed(machine, self.words)

    def on_contains(self, machine: Machine, word: object) -> object:
        return self._assumed(machine, compare(machine, ast.In, word, self.words))

    def on_getitem(self, machine: Machine, index: object) -> object:
        if isinstance(index, int) and index >= len(self.words) and not machine.scope.recovering:
            return machine.unknown("the job's arguments")
        found = get_item(machine, self.words, index)
        return Argv(found) if isinstance(found, list) else found

    def index(self, machine: Machine, word: object) -> object:
        if word in self.words:
            return self.words.index(word)
        return machine.unknown("the job's arguments")

    def extend(self, machine: Machine, words: object) -> object:
        machine.journal.note(self.words)
        self.words += machine.iterate(words)
        return self

    def append(self, machine: Machine, word: object) -> None:
        self.extend(machine, [word])

    on_iadd = extend


class SearchPath(LibraryObject):
    """`sys.path`, of which only the additions are known."""

    def append(self, machine: Machine, entry: object) -> None:
        if isinstance(text := path_text(machine, entry), str):
            add_root(machine, str(text))

    def insert(self, machine: Machine, index: object, entry: object) -> None:
        self.append(machine, entry)

    def extend(self, machine: Machine, entries: object) -> object:
        for entry in machine.iterate(entries):
            self.append(machine, entry)
        return self

    def on_contains(self, machine: Machine, entry: object) -> bool:
        return False

    def on_setitem(self, machine: Machine, index: object, entries: object) -> None:
        self.extend(machine, entries if isinstance(index, slice) else [entries])

    on_iadd = on_add = on_radd = extend


class LoadedModules(LibraryObject):
    """`sys.modules`, in which a module finds itself."""

    def on_getitem(self, machine: Machine, name: object) -> object:
        modules = [scope.module for scope in machine.scope.callers()]
        return next((module for module in modules if module.name == name), machine.unknown())


def _argv(machine: Machine) -> Argv:
    return Argv([str(machine.invocation.path), *machine.invocation.arguments])


def _exc_info(machine: Machine) -> object:
    return (machine.unknown(), machine.unknown(), machine.unknown())


MODULES = {
    "sys": {
        "argv": Computed(_argv),
        "path": Computed(lambda machine: SearchPath()),
        "modules": LoadedModules(),
        "exit": Builtin(exit_script),
        "exc_info": Builtin(_exc_info),
        "maxsize": 2**63 - 1,
        "stdout": Harmless("`sys.stdout`"),
        "stderr": Harmless("`sys.stderr`"),
    }
}
