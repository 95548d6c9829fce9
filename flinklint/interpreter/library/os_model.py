"""`os`, `os.path` and `glob`."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.library.environment import Environ, read_variable
from flinklint.interpreter.library.reading import (
    WORKING_DIRECTORY,
    exists,
    listing,
    locate,
    path_text,
)
from flinklint.interpreter.runtime.exceptions import exit_script
from flinklint.interpreter.runtime.formatting import concatenate
from flinklint.interpreter.runtime.lowering import apply_pure
from flinklint.interpreter.values.marks import resting_on
from flinklint.interpreter.values.objects import Builtin, Computed
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def join(machine: Machine, *parts: object) -> object:
    texts = [path_text(machine, part) for part in parts]
    if not any(isinstance(text, Unknown) for text in texts):
        return apply_pure(machine, os.path.join, texts)
    return concatenate(
        machine, [piece for text in texts for piece in (os.sep, machine.text(text))][1:]
    )


def absolute(machine: Machine, path: object) -> object:
    text = path_text(machine, path)
    if isinstance(text, str) and not os.path.isabs(text):  # noqa: PTH117
        found = locate(machine, text)
        if found is None:
            return join(machine, WORKING_DIRECTORY, text)
        return resting_on(str(found), text)
    return apply_pure(machine, os.path.normpath, [text])


def _on_text(function: Callable[..., object]) -> Builtin:
    return Builtin(
        lambda machine, path: apply_pure(machine, function, [path_text(machine, path)]),
        function.__name__,
    )


def _getenv(machine: Machine, key: object, default: object = None) -> object:
    return read_variable(machine, key, default)


def _expand_user(machine: Machine, path: object) -> object:
    text = path_text(machine, path)
    return text if isinstance(text, str) and not text.startswith("~") else machine.unknown()


def _expand_variables(machine: Machine, text: object) -> object:
    return text if isinstance(text, str) and "$" not in text else machine.unknown()


def _glob(machine: Machine, pathname: str) -> object:
    folder, pattern = os.path.split(pathname)
    names = listing(machine, folder or ".", pattern)
    return names if isinstance(names, Unknown) else [join(machine, folder, name) for name in names]


MODULES = {
    "os": {
        "environ": Computed(lambda machine: Environ()),
        "getenv": Builtin(_getenv),
        "getcwd": Builtin(lambda machine: WORKING_DIRECTORY, "getcwd"),
        "sep": os.sep,
        "linesep": "\n",
        "pathsep": os.pathsep,
        "pardir": os.pardir,
        "curdir": os.curdir,
        "fspath": Builtin(path_text),
        "listdir": Builtin(lambda machine, path: listing(machine, path), "listdir"),
        "_exit": Builtin(exit_script),
        "getpid": Builtin(lambda machine: machine.unknown(volatile=True), "getpid"),
        "urandom": Builtin(lambda machine, size: machine.unknown(volatile=True), "urandom"),
    },
    "glob": {"glob": Builtin(_glob)},
    "os.path": {
        "sep": os.sep,
        "pardir": os.pardir,
        "join": Builtin(join),
        "abspath": Builtin(absolute),
        "realpath": Builtin(absolute),
        "expanduser": Builtin(_expand_user),
        "expandvars": Builtin(_expand_variables),
        "exists": Builtin(lambda machine, path: exists(machine, path), "exists"),
        "isfile": Builtin(
            lambda machine, path: exists(machine, path, machine.files.is_file), "isfile"
        ),
        "isdir": Builtin(
            lambda machine, path: exists(machine, path, machine.files.is_dir), "isdir"
        ),
        **{
            name: _on_text(getattr(os.path, name))
            for name in ("dirname", "basename", "split", "splitext", "normpath", "isabs")
        },
    },
}
