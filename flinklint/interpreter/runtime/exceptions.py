"""Python's exception classes, as the script sees them."""

from __future__ import annotations

import builtins
from functools import cache
from typing import TYPE_CHECKING

from flinklint.interpreter.values.objects import Builtin, Class, Instance, Thrown
from flinklint.interpreter.values.signals import Raised

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


_LIBRARY_BASES = {
    "JSONDecodeError": "ValueError",
    **dict.fromkeys(("NoSectionError", "NoOptionError", "MissingSectionHeaderError"), "Error"),
}


@cache
def exception_class(name: str) -> Class:
    """The builtin class of that name; any other name is some subclass of Exception."""
    python = getattr(builtins, name, None)
    if name == "BaseException":
        initialise = Builtin(_initialise, is_method=True)
        return Class(name, {"__init__": initialise, "__str__": Builtin(_describe, is_method=True)})
    if not (isinstance(python, type) and issubclass(python, BaseException)):
        return Class(name, {}, exception_class(_LIBRARY_BASES.get(name, "Exception")))
    if python.__name__ != name:
        return exception_class(python.__name__)
    return Class(name, {}, exception_class(python.__bases__[0].__name__))


def error(machine: Machine, kind: str, message: str = "", payload: object = None) -> Raised:
    """An exception to raise in the script. The message may be shown, so it names no value."""
    exception = Instance(exception_class(kind), args=(message,))
    summary = message or f"`{machine.source.snippet(machine.node)}` fails"
    exception.thrown = Thrown(machine.origin(), summary, payload)
    return Raised(exception)


def translated(machine: Machine, fault: Exception) -> Raised:
    """What a native operation on the script's values raised, for the script to catch."""
    names = (cls.__name__ for cls in type(fault).__mro__)
    kind = next(name for name in names if name in _LIBRARY_BASES or hasattr(builtins, name))
    raised = error(machine, kind)
    raised.exception.names["args"] = (str(fault),)
    return raised


def thrown(machine: Machine, exception: Instance) -> Raised:
    """Raise the script's own exception. A host's error that it wraps stays the cause."""
    if exception.thrown is None:
        handled = (scope.handling.thrown for scope in machine.scope.callers() if scope.handling)
        causes = [cause for cause in handled if cause and cause.payload is not None]
        here = Thrown(machine.origin(), f"`{machine.source.snippet(machine.node)}` is reached")
        exception.thrown = causes[0] if causes else here
    return Raised(exception)


def exit_script(machine: Machine, code: object = None) -> object:
    raise thrown(machine, Instance(exception_class("SystemExit"), args=(code,), code=code))


def _initialise(machine: Machine, self: Instance, /, *args: object, **_: object) -> None:
    self.names["args"] = args


def _describe(machine: Machine, self: Instance) -> object:
    args = self.names.get("args", ())
    if isinstance(args, tuple) and len(args) < 2:
        return machine.text(args[0]) if args else ""
    return machine.text(args)
