"""`open`, for files inside the project. Any other file may exist where the job runs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.resolution import search_roots
from flinklint.interpreter.runtime.formatting import Piece, concatenate
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.lowering import apply_pure
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.values.marks import (
    Marks,
    assumptions_of,
    mark_text,
    resting_on,
    unmarked,
)
from flinklint.interpreter.values.objects import Builtin, unwrapped
from flinklint.interpreter.values.signals import BYTES_PER_STEP
from flinklint.interpreter.values.unknowns import Harmless, parts_of
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


WORKING_DIRECTORY = Unknown("the working directory")


def path_text(machine: Machine, path: object) -> object:
    """`os.fspath`."""
    text = machine.call_special(path, "__fspath__") if isinstance(path, OVERLOADING) else ABSENT
    return unwrapped(path) if text is ABSENT else text


def locate(machine: Machine, path: object) -> Path | None:
    """The project's file or folder. A relative path is tried from each likely working directory."""
    text = path_text(machine, path)
    match parts_of(text):
        case (start, str(rest)) if start is WORKING_DIRECTORY:
            text = f".{rest}"
    if not isinstance(text, str) or "\0" in text or len(text) > 1000:
        return None
    for folder in search_roots(machine.invocation.path, machine.files):
        found = Path(os.path.normpath(folder / text))
        if machine.files.is_file(found) or machine.files.is_dir(found):
            return found
    return None


def read_text(machine: Machine, path: object, encoding: object = None) -> Piece:
    found = locate(machine, path)
    if found is not None and found not in machine.state(_written):
        try:
            content = machine.files.read(found).decode(str(unmarked(encoding) or "utf-8"))
        except (OSError, ValueError, LookupError):
            return machine.unknown(f"the content of `{found.name}`, which cannot be read as text")
        machine.files_read.add(found)
        machine.tick(len(content) // BYTES_PER_STEP)
        content = content.replace("\r\n", "\n")
        assumptions = assumptions_of(path_text(machine, path))
        return mark_text(content, Marks(assumptions, ((found, content),)))
    machine.risks += 1
    name = path_text(machine, path)
    if isinstance(name, Unknown):
        return machine.derive("content", name)
    return machine.unknown(
        f"the file that `{machine.source.snippet(machine.node)}` reads, which is not in the project"
    )


def _written(machine: Machine) -> set[Path | None]:
    return set()


def note_written(machine: Machine, path: object) -> Unknown:
    machine.state(_written).add(locate(machine, path))
    return Harmless(
        f"the file that `{machine.source.snippet(machine.node)}` writes", machine.place()
    )


class File(Cursor):
    """A file that is open for reading. Bytes are treated as the text that they encode."""

    def __init__(self, machine: Machine, text: Piece) -> None:
        super().__init__(machine, self._lines(machine))
        self.text = text

    def _lines(self, machine: Machine) -> Iterator[object]:
        yield from machine.iterate(apply_pure(machine, str.splitlines, [self.text, True]))

    def read(self, machine: Machine) -> object:
        if self.seen:
            return concatenate(machine, [machine.text(line) for line in machine.iterate(self)])
        return self.text

    def readline(self, machine: Machine) -> object:
        return self.on_next(machine, "")

    def readlines(self, machine: Machine) -> object:
        return machine.items(self)

    def close(self, machine: Machine) -> None:
        return None


def open_file(
    machine: Machine,
    file: object,
    mode: object = "r",
    *_: object,
    encoding: object = None,
    **__: object,
) -> object:
    if not isinstance(mode, str) or set(mode) & set("wax+"):
        return note_written(machine, file)
    return File(machine, read_text(machine, file, encoding))


def content_of(machine: Machine, value: object) -> object:
    """The text of a file, or the text itself."""
    return value.read(machine) if isinstance(value, File) else value


def exists(
    machine: Machine, path: object, check: Callable[[Path], bool] = lambda _: True
) -> object:
    found, text = locate(machine, path), path_text(machine, path)
    if found is not None:
        return resting_on(check(found), text)
    if not isinstance(text, str):
        return machine.unknown()
    return machine.state(_existence).setdefault(str(text), machine.unknown())


def _existence(machine: Machine) -> dict[str, Unknown]:
    return {}


def listing(machine: Machine, folder: object, pattern: object = "*") -> list[str] | Unknown:
    """The matching names in a folder. Jars and empty matches are unknown: a build may add some."""
    from fnmatch import fnmatchcase

    found = locate(machine, folder)
    if found is None or not isinstance(pattern, str) or "/" in pattern or "jar" in pattern:
        return machine.unknown()
    names = [
        child.name for child in machine.files.children(found) if fnmatchcase(child.name, pattern)
    ]
    machine.tick(len(names))
    return names or machine.unknown()


MODULES = {
    "io": {
        "open": Builtin(open_file, "open"),
        "StringIO": Builtin(lambda machine, text: File(machine, text), "StringIO"),
    }
}
