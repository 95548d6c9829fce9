"""The job's environment variables: only those that flinklint was given, never the process's."""

from __future__ import annotations

import ast
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import choose
from flinklint.interpreter.runtime.containers import as_dict
from flinklint.interpreter.runtime.operators import compare
from flinklint.interpreter.runtime.truth import same_object
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import Attributes, LibraryObject, unwrapped
from flinklint.interpreter.values.unknowns import Either, Variable
from flinklint.provenance.origin import Assumption
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def variables(machine: Machine) -> Attributes:
    return Attributes(machine.invocation.environment)


def read_variable(machine: Machine, name: object, default: object = None) -> object:
    """Its value if it is set, else the default, else an unknown that may be None."""
    name = unmarked(unwrapped(name))
    if not isinstance(name, str):
        return machine.derive("variable", name, default)
    return _or_default(machine, machine.state(variables).get(name, ABSENT), name, default)


def _or_default(machine: Machine, value: object, name: str, default: object) -> object:
    value = machine.resolve(value)
    if isinstance(value, Either):
        again = partial(_or_default, machine, value, name, default)
        return choose(machine, value.test, again, again, defaults=False)
    if value is not ABSENT:
        return value
    unset = Assumption(f"{name} unset", machine.place())
    variable = machine.state(_unknown_variables).setdefault(name, Variable(name, unset))
    if unmarked(default) is None:
        return variable
    return machine.default(default, unset, variable.cause)


def _unknown_variables(machine: Machine) -> dict[str, Variable]:
    return {}


class Environ(LibraryObject):
    """`os.environ`."""

    def get(self, machine: Machine, key: object, default: object = None) -> object:
        return read_variable(machine, key, default)

    def setdefault(self, machine: Machine, key: object, value: object) -> object:
        value = read_variable(machine, key, value)
        self.on_setitem(machine, key, value)
        return value

    def update(self, machine: Machine, other: object = (), /, **more: object) -> None:
        found = as_dict(machine, other)
        for key, value in (*(found.items() if isinstance(found, dict) else ()), *more.items()):
            self.on_setitem(machine, key, value)

    def pop(self, machine: Machine, key: object, default: object = None) -> object:
        value = read_variable(machine, key, default)
        self.on_setitem(machine, key, ABSENT)
        return value

    def on_getitem(self, machine: Machine, key: object) -> object:
        value = read_variable(machine, key)
        if not isinstance(value, Variable):
            return value

        def missing() -> object:
            raise machine.error("KeyError")

        is_unset = same_object(machine, value, None) if machine.scope.recovering else False
        if not isinstance(is_unset, Unknown):
            return UnknownText((value,))
        test = machine.condition(is_unset, machine.node)._replace(
            wording=(value.unset.text, f"{value.name} set")
        )
        return choose(machine, test, missing, lambda: UnknownText((value,)))

    def on_setitem(self, machine: Machine, key: object, value: object) -> None:
        if isinstance(key, str):
            put(machine, machine.state(variables), str(key), value)

    def on_delitem(self, machine: Machine, key: object) -> None:
        self.on_setitem(machine, key, ABSENT)

    def on_contains(self, machine: Machine, key: object) -> object:
        return compare(machine, ast.IsNot, read_variable(machine, key), None)
