"""The builtins that look into objects or run other code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.attribute_assignment import set_attribute
from flinklint.interpreter.runtime.inheritance import Super
from flinklint.interpreter.runtime.modules import import_chain
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.objects import (
    UNKNOWN_NAMES,
    Bound,
    Builtin,
    Class,
    Function,
    Instance,
    Module,
    builtins_of,
    unwrapped,
)
from flinklint.interpreter.values.signals import Raised
from flinklint.interpreter.values.unknowns import Derived, Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


_MISSING = Instance(Class("missing", {}))


def _getattr(machine: Machine, owner: object, name: object, default: object = ABSENT) -> object:
    name = unwrapped(name)
    if not isinstance(name, str):
        return Derived("item", (machine.derive("name", name), owner, default))
    if default is ABSENT:
        return machine.attribute(owner, name)
    try:
        return machine.find_attribute(owner, name, default)
    except Raised as raised:
        if not raised.is_a("AttributeError"):
            raise
        return default


def _hasattr(machine: Machine, owner: object, name: object) -> object:
    found = machine.resolve(_getattr(machine, owner, name, _MISSING))
    holder = owner.names if isinstance(owner, Instance | Module) else {}
    if isinstance(found, Unknown) and not isinstance(found, Either) and name not in holder:
        return machine.derive("hasattr", found)
    return _is_found(machine, found)


def _is_found(machine: Machine, value: object) -> object:
    value = machine.resolve(value)
    result = spread(machine, [value], lambda: _is_found(machine, value))
    return value is not _MISSING if result is NOT_SPREAD else result


def _setattr(machine: Machine, owner: object, name: object, value: object) -> None:
    if isinstance(name, Unknown) and isinstance(owner, Instance | Class | Module):
        machine.forget(owner.names, name, value)
    elif isinstance(name, str):
        set_attribute(machine, owner, str(name), value)
    else:
        machine.hand_over(machine.unknown(), owner, value)


def _delattr(machine: Machine, owner: Instance, name: str) -> None:
    machine.journal.note(owner.names)
    owner.names.pop(name, None)


def _vars(machine: Machine, owner: object = ABSENT) -> object:
    return machine.scope.names if owner is ABSENT else machine.attribute(owner, "__dict__")


def _callable(machine: Machine, value: object) -> object:
    if isinstance(value, Instance):
        return value.cls.find("__call__") is not ABSENT
    if isinstance(value, Unknown):
        return machine.derive("callable", value)
    return (
        isinstance(value, Function | Bound | Builtin | Class)
        or callable(value)
        or hasattr(value, "on_call")
    )


def _super(machine: Machine, cls: object = None, receiver: object = ABSENT) -> object:
    scope = machine.scope
    while cls is None and scope.parent:
        if scope.parent.is_class:
            cls, receiver = scope.parent.defined, scope.receiver
        scope = scope.parent
    assert isinstance(cls, Class)
    return Super(cls, machine.resolve(receiver))


def _exec(machine: Machine, *args: object) -> None:
    """`exec` can do anything to the script's variables."""
    machine.host.approximated("the code that `exec` runs cannot be read", machine.origin())
    put(machine, machine.scope.module.names, UNKNOWN_NAMES, machine.unknown())


def _import(machine: Machine, name: str, *_: object, fromlist: object = (), **__: object) -> object:
    return import_chain(machine, name)[-1 if fromlist else 0]


REFLECTION = {
    **builtins_of(_getattr, _hasattr, _setattr, _delattr, _vars, _callable, _super, _exec),
    "locals": Builtin(_vars),
    "globals": Builtin(lambda machine: machine.scope.module.names, "globals"),
    "__import__": Builtin(_import),
}
