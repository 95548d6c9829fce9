"""Import statements."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.resolution import find_relative
from flinklint.interpreter.runtime.modules import import_chain, installed_name, load_chain
from flinklint.interpreter.syntax.scopes import store
from flinklint.interpreter.values.objects import Module
from flinklint.interpreter.values.signals import Raised
from flinklint.interpreter.values.unknowns import Present
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def import_statement(machine: Machine, node: ast.Import) -> None:
    for alias in node.names:
        chain = import_chain(machine, alias.name)
        if alias.asname:
            store(machine, alias.asname, chain[-1])
        else:
            store(machine, alias.name.partition(".")[0], chain[0])


def import_from(machine: Machine, node: ast.ImportFrom) -> None:
    name = node.module or ""
    module = _relative(machine, node.level, name) if node.level else import_chain(machine, name)[-1]
    for alias in node.names:
        if alias.name == "*":
            _import_all(machine, module)
            continue
        value = machine.find_attribute(module, alias.name)
        if value is ABSENT:
            value = installed_name(machine, name, alias.name)
        store(machine, alias.asname or alias.name, value)


def _relative(machine: Machine, level: int, name: str) -> object:
    paths = find_relative(machine.source.path, level, name, machine.files)
    if not paths:
        return Present(f".{name}", machine.place())
    package = machine.scope.module.name.split(".")[:-level]
    return load_chain(machine, ".".join(filter(None, [*package, name])), paths)[-1]


def _import_all(machine: Machine, module: object) -> None:
    names: list[object] = []
    if isinstance(module, Module):
        public = [name for name in map(str, (*module.exports, *module.names)) if name[:1] != "_"]
        listed = machine.items(module.names.get("__all__", public))
        names = list(public) if isinstance(listed, Unknown) else listed
        machine.scope.module.starred += module.starred
    elif isinstance(module, External) and machine.host.models(module.name):
        names = list(machine.host.exports(module.name))
    if not isinstance(module, Module) or module.path is None or module.path.suffix != ".py":
        machine.scope.module.starred.append(module)
    for name in map(str, names):
        try:
            store(machine, name, machine.attribute(module, name))
        except Raised:  # not in this version of the host's library
            continue
