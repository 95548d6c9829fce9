"""Calls from the script into the host's models."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, EnumMeta
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.escapes import call_unknown, reachable
from flinklint.interpreter.host import ABSENT, Model, ScriptError
from flinklint.interpreter.paths.branching import WHOLE, spread
from flinklint.interpreter.runtime.lowering import Lowering, apply_pure
from flinklint.interpreter.values.objects import Args, Bound, Function, Keywords
from flinklint.interpreter.values.unknowns import Derived, Either, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def call_host(
    m: Machine, function: Callable[..., object], args: Args, keywords: Keywords
) -> object:
    if isinstance(function, EnumMeta):
        return apply_pure(m, function, args[:1])
    lowering = Lowering(m)
    plain = [lowering.lower(arg) for arg in args]
    named = {name: lowering.lower(arg) for name, arg in keywords.items()}
    if lowering.unknowns:
        again = partial(call_host, m, function, args, keywords)
        for candidates in (lowering.unknowns, [*plain, *named.values()]):
            if (result := spread(m, candidates, again)) is not WHOLE:
                return result
        if "**" in keywords:
            return _call_blindly(m, function, args, keywords)
        plain = [_recovered(m, arg) for arg in plain]
    outer, m.given = m.given, lowering.marked
    for each in lowering.marked:
        if each[1].anchors:
            m.traced[id(each[0])] = each
    try:
        return enter_host(m, lambda: function(*plain, **named))
    except TypeError:
        mismatch = _mismatch(function, plain, named)
        if mismatch is None:
            raise
        if any(isinstance(arg, Splat) for arg in args):
            return _call_blindly(m, function, args, keywords)
        raise m.error("TypeError", mismatch) from None
    finally:
        m.given = outer


def enter_host(m: Machine, action: Callable[[], object]) -> object:
    try:
        result = action()
    except ScriptError as error:
        raise m.error(error.kind, error.message, error.payload) from None
    return m.subclassed.get(id(result), result) if m.subclassed else result


def host_attribute(m: Machine, owner: object, name: str) -> object:
    """An attribute of a model, a model's class or an Enum, or ABSENT. No private one is reached."""
    for holder in (owner, *type(owner).__mro__) if m.assigned else ():
        if id(holder) in m.assigned and name in (patched := m.assigned[id(holder)][1]):
            is_method = holder is not owner and isinstance(patched[name], Function)
            return Bound(patched[name], owner) if is_method else patched[name]
    if name == "__name__" and isinstance(owner, type):
        return owner.__name__
    found = ABSENT
    if not name.startswith("_") and name != "mro":
        cls = owner if isinstance(owner, type) else type(owner)
        if hasattr(cls, name) or name in getattr(owner, "__dict__", ()) or isinstance(owner, Enum):
            found = enter_host(m, lambda: getattr(owner, name, ABSENT))
    if isinstance(owner, Enum) and name not in ("name", "value") and not hasattr(found, "__func__"):
        return ABSENT
    if found is ABSENT and isinstance(owner, Model):
        return enter_host(m, lambda: owner._missing(name))
    if found is ABSENT and isinstance(owner, type) and issubclass(owner, Model):
        return enter_host(m, lambda: owner._missing_on_class(name))
    return found


def host_method(model: Model, name: str) -> object:
    """A dunder method that a model defines itself, or ABSENT."""
    method = getattr(type(model), name, None)
    return Bound(method, model) if hasattr(method, "__code__") else ABSENT


def _recovered(m: Machine, value: object) -> object:
    """An unknown that may be one of the host's own models becomes what the host makes of that."""
    if isinstance(value, Derived | Either) and reachable(m, [value])[0]:
        stand_in = m.lose(value)
        return value if stand_in is ABSENT else stand_in
    return value


def _call_blindly(m: Machine, function: object, args: Args, keywords: Keywords) -> object:
    cause = f"the arguments of `{m.origin().label}`"
    return call_unknown(m, Unknown(cause, m.place()), [function, *args], keywords)


def _mismatch(function: Callable[..., object], args: Args, keywords: Keywords) -> str | None:
    from inspect import signature

    try:
        signature(function).bind(*args, **keywords)
    except TypeError as error:
        return f"{getattr(function, '__name__', 'the call')}(): {error}"
    return None
