"""`importlib` and `pkgutil`: modules that are found by a computed name, and their files."""

from __future__ import annotations

from importlib.util import resolve_name
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.interpreter.library.named_tuples import tuple_class
from flinklint.interpreter.library.pathlib_model import PathValue
from flinklint.interpreter.library.reading import listing
from flinklint.interpreter.resolution import package_folder
from flinklint.interpreter.runtime.modules import import_chain
from flinklint.interpreter.values.objects import Module, builtins_of
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def _import_module(machine: Machine, name: object, package: str | None = None) -> object:
    if not isinstance(name, str):
        return machine.derive("module", name)
    try:
        return import_chain(machine, resolve_name(name, package))[-1]
    except ImportError:
        return machine.unknown()


def _files(machine: Machine, anchor: object) -> object:
    module = anchor if isinstance(anchor, Module) else _import_module(machine, anchor)
    if not isinstance(module, Module) or module.path is None:
        return PathValue(machine.unknown())
    return PathValue(str(package_folder(module.path) or module.path.parent))


def _iter_modules(machine: Machine, path: list[str], prefix: str = "") -> object:
    (folder,) = path
    names = listing(machine, folder)
    if isinstance(names, Unknown):
        return names
    packages = {name for name in names if machine.files.is_file(Path(folder, name, "__init__.py"))}
    modules = {name[:-3] for name in names if name.endswith(".py")} - {"__init__"}
    info = tuple_class(machine, "ModuleInfo", ["module_finder", "name", "ispkg"])
    return [
        machine.call(info, [machine.unknown(), prefix + name, name in packages], {})
        for name in sorted(packages | modules)
    ]


MODULES = {
    "importlib": builtins_of(_import_module),
    "importlib.resources": builtins_of(_files),
    "pkgutil": builtins_of(_iter_modules),
}
