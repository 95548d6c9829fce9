"""Loading modules: the host's packages, modelled libraries, the project, and the rest."""

from __future__ import annotations

import ast
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import enter_host
from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.library.catalogue import library
from flinklint.interpreter.resolution import find_below, find_module, package_folder, search_roots
from flinklint.interpreter.syntax.scopes import entered
from flinklint.interpreter.values.objects import UNKNOWN_NAMES, Computed, Module, Scope
from flinklint.interpreter.values.signals import LimitReached, Raised, finish
from flinklint.interpreter.values.unknowns import Present
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def import_chain(machine: Machine, name: str) -> list[object]:
    """The outermost package of a dotted name first, and the module itself last."""
    top, *rest = name.split(".")
    paths = [] if machine.host.models(top) else find_module(name, _roots(machine), machine.files)
    if paths and paths != [machine.source.path]:  # `kafka.py` means the package by `import kafka`
        return load_chain(machine, name, paths)
    chain = [_library(machine, top)]
    for part in rest:
        parent = chain[-1]
        found = (
            external_attribute(machine, parent, part) if isinstance(parent, External) else ABSENT
        )
        chain.append(machine.attribute(parent, part) if found is ABSENT else found)
    return chain


def _library(machine: Machine, name: str) -> object:
    exports = library(name)
    if exports is None:
        machine.risks += name not in machine.host.packages and name not in sys.stdlib_module_names
        return Present(name, machine.place())
    if isinstance(exports, Unknown):
        return exports
    return machine.modules.setdefault(name, Module(name, None, exports))


def _roots(machine: Machine) -> list[Path]:
    usual = machine.state(_usual_roots)
    added = [entry for entry in machine.state(_added_roots) if entry not in usual]
    return [*added, *usual]


def _usual_roots(machine: Machine) -> list[Path]:
    return search_roots(machine.invocation.path, machine.files)


def _added_roots(machine: Machine) -> list[Path]:
    return []


def add_root(machine: Machine, entry: str) -> None:
    """Search a folder that the script puts on `sys.path`. A relative one may start anywhere."""
    for base in machine.state(_usual_roots):
        folder = Path(os.path.normpath(base / entry))
        if folder not in machine.state(_added_roots) and machine.files.is_dir(folder):
            machine.state(_added_roots).append(folder)


def load_chain(machine: Machine, name: str, paths: list[Path]) -> list[object]:
    parts = name.split(".")
    names = [".".join(parts[: len(parts) - back]) for back in reversed(range(len(paths)))]
    return [load(machine, each, path) for each, path in zip(names, paths, strict=True)]


def load(machine: Machine, name: str, path: Path) -> Module:
    if path not in machine.modules:
        module = machine.modules[path] = Module(name, path)
        if path.suffix == ".py":
            try:
                with machine.journal.permanent():
                    execute(machine, module)
            except (Raised, LimitReached):
                del machine.modules[path]
                raise
        child = package_folder(path) or path.with_suffix("")
        if parent := machine.modules.get(child.parent / "__init__.py"):
            parent.names.setdefault(child.name, module)
    return machine.modules[path]


def execute(machine: Machine, module: Module) -> None:
    assert module.path is not None
    source = machine.program.source(module.path)
    machine.files_read.add(module.path)
    package = module.name if package_folder(module.path) else module.name.rpartition(".")[0]
    docstring = ast.get_docstring(source.tree, clean=False)
    module.names.update(__file__=str(module.path), __doc__=docstring, __package__=package)
    scope = Scope(module, source, None, module.names)
    scope.site = machine.node if machine.depth else None
    with entered(machine, scope):
        finish(machine.block(source.tree.body))


def module_attribute(machine: Machine, module: Module, name: str) -> object:
    if name in module.names:
        return module.names[name]
    if module.path is None:
        return _library_attribute(machine, module, name)
    if name == "__dict__":
        return module.names
    folder = package_folder(module.path)
    if folder and name == "__path__":
        return [str(folder)]
    if name in ("__spec__", "__loader__"):
        return machine.unknown()
    if folder and (paths := find_below(folder, [name], machine.files)):
        return load(machine, f"{module.name}.{name}", paths[0])
    if "__getattr__" in module.names:
        return machine.call(module.names["__getattr__"], [name], {})
    # A bare folder may only share its name with an installed package.
    if folder == module.path:
        return installed_name(machine, module.name, name)
    return starred(machine, module, name)


def installed_name(machine: Machine, module: str, name: str) -> object:
    """A name that the project's module lacks, as an installed one of the same name has it."""
    exports = library(module)
    if exports is None or isinstance(exports, Unknown):
        return External(f"{module}.{name}", machine.place())
    return _library_attribute(machine, Module(module, None, exports), name)


def _library_attribute(machine: Machine, module: Module, name: str) -> object:
    value = module.exports.get(name, ABSENT)
    if isinstance(value, Computed):
        return machine.state(value.make)
    if value is not ABSENT:
        return value
    dotted = f"{module.name}.{name}"
    if library(dotted) is None:
        return External(dotted, machine.place())
    return _library(machine, dotted)


def external_attribute(machine: Machine, owner: External, name: str) -> object:
    """Reading the same name twice gives the same unknown, so conditions on it agree."""
    known = machine.state(_external_attributes)
    if (owner, name) not in known:
        is_name = owner.arguments is None and (owner.parent is None or type(owner) is Present)
        is_hosted = is_name and machine.host.models(owner.name)
        found = (
            enter_host(machine, lambda: machine.host.lookup(owner.name, name))
            if is_hosted
            else ABSENT
        )
        if found is not ABSENT:
            return found
        value = (Present if is_hosted else External)(
            f"{owner.name}.{name}"[-500:], machine.place(), None, owner
        )
        value.volatile = owner.volatile
        known[owner, name] = value
    return known[owner, name]


def _external_attributes(machine: Machine) -> dict[tuple[External, str], External]:
    return {}


def starred(machine: Machine, module: Module, name: str) -> object:
    """A name that may have come from a star import of something unreadable, or ABSENT."""
    if UNKNOWN_NAMES in module.names:
        return machine.derive("item", module.names[UNKNOWN_NAMES], name)
    found = [machine.find_attribute(origin, name) for origin in reversed(module.starred)]
    return next(
        (value for value in found if not isinstance(value, Unknown)), found[0] if found else ABSENT
    )
