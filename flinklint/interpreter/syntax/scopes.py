"""Variables: where a name is read from and written to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.values.objects import Namespace, Scope
from flinklint.interpreter.values.signals import LimitReached

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def find_variable(scope: Scope, name: str) -> object:
    if name in scope.names:
        return scope.names[name]
    if name in scope.outer_names:
        return scope.outer_names[name].get(name, ABSENT)
    outer = scope.parent
    while outer:
        if name in outer.names and not outer.is_class:
            return outer.names[name]
        outer = outer.parent
    return ABSENT


def store(machine: Machine, name: str, value: object, scope: Scope | None = None) -> None:
    scope = scope or machine.scope
    put(machine, scope.outer_names.get(name, scope.names), name, value)


def put(machine: Machine, names: Namespace, name: str, value: object) -> None:
    machine.journal.note(names)
    names[name] = value


def declare_outer(scope: Scope, name: str, is_global: bool) -> None:
    """`global name` or `nonlocal name`."""
    owner = scope.parent
    while owner and owner.parent and (is_global or owner.is_class or name not in owner.names):
        owner = owner.parent
    if owner and not is_global and not owner.parent:
        owner = scope.parent  # bound there only later
    if owner:
        scope.outer_names = {**scope.outer_names, name: owner.names}


def mangled(scope: Scope, name: str) -> str:
    if name.startswith("__") and scope.class_name and not name.endswith("__"):
        return f"_{scope.class_name.lstrip('_')}{name}"
    return name


@contextmanager
def entered(machine: Machine, scope: Scope) -> Iterator[None]:
    """Evaluate in a new scope, for as long as it runs."""
    if machine.depth >= limits.CALL_DEPTH:
        raise LimitReached(f"calls are nested deeper than the limit of {limits.CALL_DEPTH}")
    outer, node = machine.scope, machine.node
    machine.scope, scope.caller = scope, outer
    machine.depth += 1
    try:
        yield
    except LimitReached as limit:
        limit.origin = limit.origin or machine.origin()
        raise
    finally:
        machine.scope, machine.node = outer, node
        machine.depth -= 1
        if scope.parent:
            machine.journal.originals.pop(id(scope.names), None)
