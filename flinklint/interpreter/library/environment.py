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
from flinklint.interpreter.values.marks import (
    bare,
)
from flinklint.interpreter.values.objects import (
    Attributes,
    LibraryObject,
    unwrapped,
)
from flinklint.interpreter.values.unknowns import Either, Variable
from flinklint.provenance.origin import Assumption
from flinklint.provenance.unknown import Unknown, UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def variables(m: Machine) -> Attributes:
    return Attributes(m.invocation.environment)


def read_variable(m: Machine, name: object, default: object = None) -> object:
    """Its value if it is set, else the default, else an unknown that may be None."""
    name = bare(unwrapped(name))
    if not isinstance(name, str):
        return m.derive("variable", name, default)
    return _or_default(m, m.state(variables).get(name, ABSENT), name, default)


def _or_default(m: Machine, value: object, name: str, default: object) -> object:
    value = m.resolve(value)
    if isinstance(value, Either):
        again = partial(_or_default, m, value, name, default)
        return choose(m, value.test, again, again, defaults=False)
    if value is not ABSENT:
        return value
    unset = Assumption(f"{name} unset", m.place())
    variable = m.state(_unknown_variables).setdefault(name, Variable(name, unset))
    return variable if bare(default) is None else m.default(default, unset, variable.cause)


def _unknown_variables(m: Machine) -> dict[str, Variable]:
    return {}


class Environ(LibraryObject):
    """`os.environ`."""

    def get(self, m: Machine, key: object, default: object = None) -> object:
        return read_variable(m, key, default)

    def setdefault(self, m: Machine, key: object, value: object) -> object:
        value = read_variable(m, key, value)
        self.on_setitem(m, key, value)
        return value

    def update(self, m: Machine, other: object = (), /, **more: object) -> None:
        found = as_dict(m, other)
        for key, value in (*(found.items() if isinstance(found, dict) else ()), *more.items()):
            self.on_setitem(m, key, value)

    def pop(self, m: Machine, key: object, default: object = None) -> object:
        value = read_variable(m, key, default)
        self.on_setitem(m, key, ABSENT)
        return value

    def on_getitem(self, m: Machine, key: object) -> object:
        value = read_variable(m, key)
        if not isinstance(value, Variable):
            return value

        def missing() -> object:
            raise m.error("KeyError")

        is_unset = same_object(m, value, None) if m.scope.recovering else False
        if not isinstance(is_unset, Unknown):
            return UnknownText((value,))
        test = m.test(is_unset, m.node)._replace(wording=(value.unset.text, f"{value.name} set"))
        return choose(m, test, missing, lambda: UnknownText((value,)))

    def on_setitem(self, m: Machine, key: object, value: object) -> None:
        if isinstance(key, str):
            put(m, m.state(variables), str(key), value)

    def on_contains(self, m: Machine, key: object) -> object:
        return compare(m, ast.IsNot, read_variable(m, key), None)
