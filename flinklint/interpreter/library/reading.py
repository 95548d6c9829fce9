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
from flinklint.interpreter.runtime.lowering import (
    apply_pure,
)
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.values.marks import (
    Marks,
    bare,
    mark,
    marks_of,
    resting_on,
)
from flinklint.interpreter.values.objects import (
    Builtin,
    unwrapped,
)
from flinklint.interpreter.values.unknowns import Harmless
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def path_text(m: Machine, path: object) -> object:
    """`os.fspath`."""
    text = m.special(path, "__fspath__") if isinstance(path, OVERLOADING) else ABSENT
    return unwrapped(path) if text is ABSENT else text


def locate(m: Machine, path: object) -> Path | None:
    """The project's file or folder. A relative path is tried from each likely working directory."""
    text = path_text(m, path)
    if not isinstance(text, str) or "\0" in text or len(text) > 1000:
        return None
    for folder in search_roots(m.invocation.path, m.files):
        found = Path(os.path.normpath(folder / text))
        if m.files.is_file(found) or m.files.is_dir(found):
            return found
    return None


def read_text(m: Machine, path: object, encoding: object = None) -> Piece:
    found = locate(m, path)
    if found is not None and found not in m.state(_written):
        try:
            content = m.files.read(found).decode(str(bare(encoding) or "utf-8"))
        except (OSError, ValueError, LookupError):
            return m.unknown(f"the content of `{found.name}`, which cannot be read as text")
        m.read.add(found)
        m.tick(len(content) >> 7)
        content = content.replace("\r\n", "\n")
        text = mark(content, Marks(marks_of([path_text(m, path)]).assumptions, ((found, content),)))
        assert isinstance(text, str)
        return text
    m.risks += 1
    name = path_text(m, path)
    if isinstance(name, Unknown):
        return m.derive("content", name)
    return m.unknown(
        f"the file that `{m.source.snippet(m.node)}` reads, which is not in the project"
    )


def _written(m: Machine) -> set[Path | None]:
    return set()


def note_written(m: Machine, path: object) -> Unknown:
    m.state(_written).add(locate(m, path))
    return Harmless(f"the file that `{m.source.snippet(m.node)}` writes", m.place())


class File(Cursor):
    """A file that is open for reading. Bytes are treated as the text that they encode."""

    def __init__(self, m: Machine, text: Piece) -> None:
        super().__init__(m, self._lines(m))
        self.text = text

    def _lines(self, m: Machine) -> Iterator[object]:
        yield from m.iterate(apply_pure(m, str.splitlines, [self.text, True]))

    def read(self, m: Machine) -> object:
        return (
            concatenate(m, [m.text(line) for line in m.iterate(self)]) if self.seen else self.text
        )

    def readline(self, m: Machine) -> object:
        return self.on_next(m, "")

    def readlines(self, m: Machine) -> object:
        return m.items(self)

    def close(self, m: Machine) -> None:
        return None


def open_file(
    m: Machine, file: object, mode: object = "r", *_: object, encoding: object = None, **__: object
) -> object:
    if not isinstance(mode, str) or set(mode) & set("wax+"):
        return note_written(m, file)
    return File(m, read_text(m, file, encoding))


def content_of(m: Machine, value: object) -> object:
    """The text of a file, or the text itself."""
    return value.read(m) if isinstance(value, File) else value


def exists(m: Machine, path: object, check: Callable[[Path], bool] = lambda _: True) -> object:
    found = locate(m, path)
    if found is not None:
        return resting_on(check(found), path_text(m, path))
    known = m.state(_existence)
    return (
        known.setdefault(str(path_text(m, path)), m.unknown())
        if isinstance(path_text(m, path), str)
        else m.unknown()
    )


def _existence(m: Machine) -> dict[str, Unknown]:
    return {}


def listing(m: Machine, folder: object, pattern: object = "*") -> list[str] | Unknown:
    """The matching names in a folder. Jars and empty matches are unknown: a build may add some."""
    from fnmatch import fnmatchcase

    found = locate(m, folder)
    if found is None or not isinstance(pattern, str) or "/" in pattern or "jar" in pattern:
        return m.unknown()
    names = [child.name for child in m.files.children(found) if fnmatchcase(child.name, pattern)]
    m.tick(len(names))
    return names or m.unknown()


MODULES = {
    "io": {
        "open": Builtin(open_file, "open"),
        "StringIO": Builtin(lambda m, text: File(m, text), "StringIO"),
    }
}
