"""Binds a call's arguments to a function's parameters."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.values.objects import Args, Function, Keywords, Namespace
from flinklint.interpreter.values.unknowns import Derived, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def bind(
    machine: Machine, function: Function, args: Args, keywords: Keywords, names: Namespace
) -> None:
    signature = function.node.args
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    known = next((at for at, arg in enumerate(args) if type(arg) is Splat), len(args))
    rest = Derived("items", tuple(args[known:])) if known < len(args) else None
    names.update(zip(positional, args[:known], strict=False))
    extra = tuple(args[len(positional) :])
    if signature.vararg:
        names[signature.vararg.arg] = extra if rest is None else Derived("items", (rest, extra))
    elif known > len(positional):
        raise machine.error("TypeError", f"{function.name}() is given too many arguments")

    others = _bind_keywords(machine, function, keywords, names)
    splat = keywords.get("**")
    if signature.kwarg:
        names[signature.kwarg.arg] = others if splat is None else Derived("items", (splat, others))
    for parameter in function.parameters():
        if parameter.arg not in names:
            source = rest if rest is not None and parameter.arg in positional else splat
            names[parameter.arg] = _not_given(machine, function, parameter.arg, source)


def _bind_keywords(
    machine: Machine, function: Function, keywords: Keywords, names: Namespace
) -> Keywords:
    """Returns the keywords that name no parameter."""
    signature = function.node.args
    others: Keywords = {}
    for name, value in keywords.items():
        if any(name == parameter.arg for parameter in (*signature.args, *signature.kwonlyargs)):
            if name in names:
                raise machine.error("TypeError", f"{function.name}() is given `{name}` twice")
            names[name] = value
        elif name != "**":
            if not signature.kwarg and not function.has_unknown_caller:
                raise machine.error("TypeError", f"{function.name}() has no parameter `{name}`")
            others[name] = value
    return others


def _not_given(machine: Machine, function: Function, name: str, splat: object) -> object:
    if isinstance(splat, Unknown):
        return Derived("item", (splat, name))
    if name in function.defaults:
        return function.defaults[name]
    if function.has_unknown_caller:
        return machine.unknown(f"the argument `{name}` that a decorator gives to `{function.name}`")
    raise machine.error("TypeError", f"{function.name}() is not given `{name}`")
