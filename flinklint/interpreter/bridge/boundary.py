"""Calls from the script into the host's models."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, EnumMeta
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.escapes import reachable
from flinklint.interpreter.bridge.unknown_calls import call_unknown
from flinklint.interpreter.host import ABSENT, Model, ScriptError
from flinklint.interpreter.paths.branching import NOT_SPREAD, spread
from flinklint.interpreter.runtime.lowering import Lowering, apply_pure, size_of
from flinklint.interpreter.values.marks import Marks
from flinklint.interpreter.values.objects import Args, Bound, Function, Keywords
from flinklint.interpreter.values.signals import BYTES_PER_STEP
from flinklint.interpreter.values.unknowns import Derived, Either, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def call_host(
    machine: Machine, function: Callable[..., object], args: Args, keywords: Keywords
) -> object:
    if isinstance(function, EnumMeta):
        return apply_pure(machine, function, args[:1])
    if not getattr(function, "_is_constructible", True):
        return _call_blindly(machine, function, args, keywords)
    lowering = Lowering(machine)
    plain = [lowering.lower(arg) for arg in args]
    named = {name: lowering.lower(arg) for name, arg in keywords.items()}
    if lowering.unknowns:
        again = partial(call_host, machine, function, args, keywords)
        for candidates in (lowering.unknowns, [*plain, *named.values()]):
            if (result := spread(machine, candidates, again)) is not NOT_SPREAD:
                return result
        if "**" in keywords:
            return _call_blindly(machine, function, args, keywords)
        plain = [_recovered(machine, arg) for arg in plain]
    machine.tick(sum(map(size_of, (*plain, *named.values()))) // BYTES_PER_STEP)
    try:
        return _with_marks(machine, lowering.marked, lambda: function(*plain, **named))
    except TypeError:
        mismatch = _mismatch(function, plain, named)
        if mismatch is None:
            raise
        if any(isinstance(arg, Splat) for arg in args):
            return _call_blindly(machine, function, args, keywords)
        raise machine.error("TypeError", mismatch) from None


def _with_marks(
    machine: Machine, marked: list[tuple[object, Marks]], action: Callable[[], object]
) -> object:
    """Call a model, which can then ask the driver where its plain arguments came from."""
    machine.traced.update({id(text): (text, marks) for text, marks in marked if marks.anchors})
    outer, machine.argument_marks = machine.argument_marks, marked
    try:
        return enter_host(machine, action)
    finally:
        machine.argument_marks = outer


def enter_host(machine: Machine, action: Callable[[], object]) -> object:
    try:
        result = action()
    except ScriptError as error:
        raise machine.error(error.kind, error.message, error.payload) from None
    except AttributeError as error:
        if id(error.obj) not in machine.subclassed:
            raise
        raise machine.error("AttributeError", "a base class was never initialised") from None
    return machine.subclassed.get(id(result), result) if machine.subclassed else result


def host_attribute(machine: Machine, owner: object, name: str) -> object:
    """An attribute of a model, a model's class or an Enum, or ABSENT. No private one is reached."""
    for holder in (owner, *type(owner).__mro__) if machine.assigned else ():
        if id(holder) in machine.assigned and name in (patched := machine.assigned[id(holder)][1]):
            is_method = holder is not owner and isinstance(patched[name], Function)
            return Bound(patched[name], owner) if is_method else patched[name]
    if name in ("__name__", "__qualname__") and isinstance(owner, type):
        return owner.__name__
    found = ABSENT
    if not name.startswith("_") and name != "mro":
        cls = owner if isinstance(owner, type) else type(owner)
        if hasattr(cls, name) or name in getattr(owner, "__dict__", ()) or isinstance(owner, Enum):
            found = enter_host(machine, lambda: getattr(owner, name, ABSENT))
    if isinstance(owner, Enum) and name not in ("name", "value") and not hasattr(found, "__func__"):
        return ABSENT
    if found is ABSENT and isinstance(owner, Model):
        return enter_host(machine, lambda: owner._missing(name))
    if found is ABSENT and isinstance(owner, type) and issubclass(owner, Model):
        return enter_host(machine, lambda: owner._missing_on_class(name))
    return found


def host_method(model: Model, name: str) -> object:
    """A dunder method that a model defines itself, or ABSENT."""
    method = getattr(type(model), name, None)
    return Bound(method, model) if hasattr(method, "__code__") else ABSENT


def _recovered(machine: Machine, value: object) -> object:
    """An unknown that may be one of the host's own models becomes what the host makes of that."""
    if isinstance(value, Derived | Either) and reachable(machine, [value])[0]:
        stand_in = machine.hand_over(value)
        return value if stand_in is ABSENT else stand_in
    return value


def _call_blindly(machine: Machine, function: object, args: Args, keywords: Keywords) -> object:
    cause = f"the arguments of `{machine.origin().label}`"
    return call_unknown(machine, Unknown(cause, machine.place()), [function, *args], keywords)


def _mismatch(function: Callable[..., object], args: Args, keywords: Keywords) -> str | None:
    from inspect import signature

    try:
        signature(function).bind(*args, **keywords)
    except TypeError as error:
        return f"{getattr(function, '__name__', 'the call')}(): {error}"
    return None
