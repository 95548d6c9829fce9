"""Import statements."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.resolution import (
    find_relative,
)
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
        store(
            machine, alias.asname or alias.name.partition(".")[0], chain[-1 if alias.asname else 0]
        )


def import_from(machine: Machine, node: ast.ImportFrom) -> None:
    name = node.module or ""
    if node.level:
        paths = find_relative(machine.source.path, node.level, node.module, machine.files)
        package = machine.scope.module.name.split(".")[: -node.level]
        dotted = ".".join(filter(None, [*package, name]))
        module = (
            load_chain(machine, dotted, paths)[-1]
            if paths
            else Present(f".{name}", machine.place())
        )
    else:
        module = import_chain(machine, name)[-1]
    for alias in node.names:
        if alias.name == "*":
            _import_all(machine, module)
        else:
            value = machine.find_attribute(module, alias.name)
            if value is ABSENT:  # the real run may find another module of this name
                value = installed_name(machine, name, alias.name)
            store(machine, alias.asname or alias.name, value)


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
