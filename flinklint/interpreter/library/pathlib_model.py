"""`pathlib.Path`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from pathlib import PurePath
from typing import TYPE_CHECKING

from flinklint.interpreter.library import reading
from flinklint.interpreter.library.os_model import absolute, join
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.runtime.lowering import apply_pure
from flinklint.interpreter.runtime.operators import compare
from flinklint.interpreter.runtime.truth import equal
from flinklint.interpreter.values.marks import mark, marks_of
from flinklint.interpreter.values.objects import Builtin, LibraryObject, NativeType
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_TEXT_PARTS = ("name", "stem", "suffix", "suffixes", "parts")
_TEXT_METHODS = ("as_posix", "as_uri", "is_absolute")
_PATH_METHODS = ("with_name", "with_suffix", "with_stem", "relative_to")


class PathValue(LibraryObject):
    def __init__(self, text: object) -> None:
        self.text = text

    def attribute(self, machine: Machine, name: str) -> object:
        if name in _TEXT_PARTS:
            return self._pure(machine, lambda path: getattr(path, name))
        if name == "parent":
            return PathValue(self._pure(machine, lambda path: str(path.parent)))
        if name == "parents":
            texts = self._pure(machine, lambda path: [str(parent) for parent in path.parents])
            return [PathValue(text) for text in texts] if isinstance(texts, list) else texts
        if name in _TEXT_METHODS:
            return Builtin(
                lambda machine: self._pure(machine, lambda path: getattr(path, name)()), name
            )
        if name in _PATH_METHODS:
            return Builtin(lambda machine, other: self._changed(machine, name, other), name)
        return super().attribute(machine, name)

    def _pure(self, machine: Machine, function: Callable[..., object], *args: object) -> object:
        def on_path(text: str, *more: object) -> object:
            return function(PurePath(text), *more)

        return apply_pure(machine, on_path, [self.text, *args])

    def _changed(self, machine: Machine, name: str, other: object) -> object:
        argument = reading.path_text(machine, other)
        return PathValue(
            self._pure(machine, lambda path, part: str(getattr(path, name)(part)), argument)
        )

    def on_fspath(self, machine: Machine) -> object:
        return self.text

    def on_eq(self, machine: Machine, other: object) -> object:
        return isinstance(other, PathValue) and equal(machine, self.text, other.text)

    def on_lt(self, machine: Machine, other: PathValue) -> object:
        return compare(machine, ast.Lt, self.text, other.text)

    def joinpath(self, machine: Machine, *parts: object) -> object:
        return _make(machine, self, *parts)

    def on_rtruediv(self, machine: Machine, other: object) -> object:
        return _make(machine, other, self)

    def resolve(self, machine: Machine, strict: object = False) -> object:
        return PathValue(absolute(machine, self))

    def expanduser(self, machine: Machine) -> object:
        return PathValue(machine.unknown()) if str(self.text).startswith("~") else self

    def exists(self, machine: Machine) -> object:
        return reading.exists(machine, self)

    def is_file(self, machine: Machine) -> object:
        return reading.exists(machine, self, machine.files.is_file)

    def is_dir(self, machine: Machine) -> object:
        return reading.exists(machine, self, machine.files.is_dir)

    def read_text(self, machine: Machine, encoding: object = None, errors: object = None) -> object:
        return reading.read_text(machine, self, encoding)

    def write_text(self, machine: Machine, /, *_: object, **__: object) -> object:
        return reading.note_written(machine, self)

    def open(self, machine: Machine, /, *args: object, **keywords: object) -> object:
        return reading.open_file(machine, self, *args, **keywords)

    def glob(self, machine: Machine, pattern: object = "*") -> object:
        names = reading.listing(machine, self, pattern)
        if isinstance(names, Unknown):
            return names
        return Cursor(machine, (_make(machine, self, name) for name in names))

    on_str = on_fspath
    on_truediv = joinpath
    absolute = resolve
    read_bytes = read_text
    iterdir = glob


def _make(machine: Machine, *parts: object) -> PathValue:
    text = join(machine, *parts) if parts else "."
    if isinstance(text, str):
        text = mark(str(PurePath(str(text))), marks_of([text]))
    return PathValue(text)


_PATH = NativeType(
    "Path",
    PathValue,
    _make,
    cwd=Builtin(lambda machine: PathValue(reading.WORKING_DIRECTORY), "cwd"),
    home=Builtin(lambda machine: PathValue(machine.unknown("the home folder")), "home"),
)
MODULES = {"pathlib": dict.fromkeys(("Path", "PurePath", "PosixPath", "PurePosixPath"), _PATH)}
