"""Import statements: the host's packages, modelled libraries, the project, and the rest."""

from __future__ import annotations

import ast
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import enter_host
from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.library.catalogue import library
from flinklint.interpreter.resolution import (
    find_below,
    find_module,
    find_relative,
    package_folder,
    search_roots,
)
from flinklint.interpreter.syntax.scopes import entered, store
from flinklint.interpreter.values.objects import OPEN, Computed, Module, Scope
from flinklint.interpreter.values.signals import Raised, finish
from flinklint.interpreter.values.unknowns import Present
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def import_statement(m: Machine, node: ast.Import) -> None:
    for alias in node.names:
        chain = import_chain(m, alias.name)
        store(m, alias.asname or alias.name.partition(".")[0], chain[-1 if alias.asname else 0])


def import_from(m: Machine, node: ast.ImportFrom) -> None:
    name = node.module or ""
    if node.level:
        paths = find_relative(m.source.path, node.level, node.module, m.files)
        package = m.scope.module.name.split(".")[: -node.level]
        dotted = ".".join(filter(None, [*package, name]))
        module = _load_chain(m, dotted, paths)[-1] if paths else Present(f".{name}", m.place())
    else:
        module = import_chain(m, name)[-1]
    for alias in node.names:
        if alias.name == "*":
            _import_all(m, module)
        else:
            value = m.find_attribute(module, alias.name)
            if value is ABSENT:  # the real run may find another module of this name
                value = _elsewhere(m, name, alias.name)
            store(m, alias.asname or alias.name, value)


def import_chain(m: Machine, name: str) -> list[object]:
    """The outermost package of a dotted name first, and the module itself last."""
    top, *rest = name.split(".")
    paths = [] if top in m.host.packages else find_module(name, _roots(m), m.files)
    if paths and paths != [m.source.path]:  # `kafka.py` means the package by `import kafka`
        return _load_chain(m, name, paths)
    chain = [_library(m, top)]
    for part in rest:
        parent = chain[-1]
        found = external_attribute(m, parent, part) if isinstance(parent, External) else ABSENT
        chain.append(m.attribute(parent, part) if found is ABSENT else found)
    return chain


def _library(m: Machine, name: str) -> object:
    exports = library(name)
    if exports is None:
        m.risks += name not in m.host.packages and name not in sys.stdlib_module_names
        return Present(name, m.place())
    if isinstance(exports, Unknown):
        return exports
    return m.modules.setdefault(name, Module(name, None, exports))


def _roots(m: Machine) -> list[Path]:
    usual = m.state(_usual_roots)
    added = [entry for entry in m.state(_added_roots) if entry not in usual]
    return [*added, *usual]


def _usual_roots(m: Machine) -> list[Path]:
    return search_roots(m.invocation.path, m.files)


def _added_roots(m: Machine) -> list[Path]:
    return []


def add_root(m: Machine, entry: str) -> None:
    """Search a folder that the script puts on `sys.path`. A relative one may start anywhere."""
    for base in m.state(_usual_roots):
        folder = Path(os.path.normpath(base / entry))
        if folder not in m.state(_added_roots) and m.files.is_dir(folder):
            m.state(_added_roots).append(folder)


def _load_chain(m: Machine, name: str, paths: list[Path]) -> list[object]:
    parts = name.split(".")
    names = [".".join(parts[: len(parts) - back]) for back in reversed(range(len(paths)))]
    return [load(m, each, path) for each, path in zip(names, paths, strict=True)]


def load(m: Machine, name: str, path: Path) -> Module:
    if path not in m.modules:
        module = m.modules[path] = Module(name, path)
        if path.suffix == ".py":
            try:
                with m.journal.permanent():
                    execute(m, module)
            except Raised:
                del m.modules[path]
                raise
        child = package_folder(path) or path.with_suffix("")
        if parent := m.modules.get(child.parent / "__init__.py"):
            parent.names.setdefault(child.name, module)
    return m.modules[path]


def execute(m: Machine, module: Module) -> None:
    assert module.path is not None
    source = m.program.source(module.path)
    m.read.add(module.path)
    package = module.name if package_folder(module.path) else module.name.rpartition(".")[0]
    module.names.update(__file__=str(module.path), __doc__=None, __package__=package)
    scope = Scope(module, source, None, module.names)
    scope.site = m.node if m.depth else None
    with entered(m, scope):
        finish(m.block(source.tree.body))


def module_attribute(m: Machine, module: Module, name: str) -> object:
    if name in module.names:
        return module.names[name]
    if module.path is None:
        return _library_attribute(m, module, name)
    if name == "__dict__":
        return module.names
    folder = package_folder(module.path)
    if folder and (paths := find_below(folder, [name], m.files)):
        return load(m, f"{module.name}.{name}", paths[0])
    if "__getattr__" in module.names:
        return m.call(module.names["__getattr__"], [name], {})
    # A bare folder may only share its name with an installed package.
    return _elsewhere(m, module.name, name) if folder == module.path else starred(m, module, name)


def _elsewhere(m: Machine, module: str, name: str) -> object:
    exports = library(module)
    if exports is None or isinstance(exports, Unknown):
        return External(f"{module}.{name}", m.place())
    return _library_attribute(m, Module(module, None, exports), name)


def _library_attribute(m: Machine, module: Module, name: str) -> object:
    value = module.exports.get(name, ABSENT)
    if isinstance(value, Computed):
        return m.state(value.make)
    if value is not ABSENT:
        return value
    dotted = f"{module.name}.{name}"
    return External(dotted, m.place()) if library(dotted) is None else _library(m, dotted)


def external_attribute(m: Machine, owner: External, name: str) -> object:
    """Reading the same name twice gives the same unknown, so conditions on it agree."""
    known = m.state(_external_attributes)
    if (owner, name) not in known:
        is_name = owner.arguments is None and (owner.parent is None or type(owner) is Present)
        is_hosted = is_name and owner.name.partition(".")[0] in m.host.packages
        found = enter_host(m, lambda: m.host.lookup(owner.name, name)) if is_hosted else ABSENT
        if found is not ABSENT:
            return found
        value = (Present if is_hosted else External)(
            f"{owner.name}.{name}"[-500:], m.place(), None, owner
        )
        value.volatile = owner.volatile
        known[owner, name] = value
    return known[owner, name]


def _external_attributes(m: Machine) -> dict[tuple[External, str], External]:
    return {}


def _import_all(m: Machine, module: object) -> None:
    names: list[object] = []
    if isinstance(module, Module):
        public = [name for name in map(str, (*module.exports, *module.names)) if name[:1] != "_"]
        listed = m.items(module.names.get("__all__", public))
        names = list(public) if isinstance(listed, Unknown) else listed
        m.scope.module.starred += module.starred
    elif isinstance(module, External) and module.name.partition(".")[0] in m.host.packages:
        names = list(m.host.exports(module.name))
    if not isinstance(module, Module) or module.path is None or module.path.suffix != ".py":
        m.scope.module.starred.append(module)
    for name in map(str, names):
        try:
            store(m, name, m.attribute(module, name))
        except Raised:  # not in this version of the host's library
            continue


def starred(m: Machine, module: Module, name: str) -> object:
    """A name that may have come from a star import of something unreadable, or ABSENT."""
    if OPEN in module.names:
        return m.derive("item", module.names[OPEN], name)
    found = [m.find_attribute(origin, name) for origin in reversed(module.starred)]
    return next(
        (value for value in found if not isinstance(value, Unknown)), found[0] if found else ABSENT
    )
