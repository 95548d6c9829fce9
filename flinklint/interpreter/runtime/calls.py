"""Calling anything that the script can call."""

from __future__ import annotations

import ast
from types import FunctionType, MethodType
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import call_host
from flinklint.interpreter.bridge.unknown_calls import call_unknown
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import NOT_SPREAD, region, spread
from flinklint.interpreter.runtime.binding import bind
from flinklint.interpreter.runtime.classes import instantiate
from flinklint.interpreter.runtime.lowering import NATIVE_FAULTS
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.syntax.generators import Coroutine, is_generator
from flinklint.interpreter.syntax.scopes import entered
from flinklint.interpreter.values.marks import assumptions_of
from flinklint.interpreter.values.objects import Args, Bound, Builtin, Class, Function, Keywords
from flinklint.interpreter.values.signals import Flow, Indefinite, Jump, finish
from flinklint.interpreter.values.unknowns import Derived, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_RETURNS = {Jump.RETURN: Jump.NEXT}


def call(machine: Machine, callee: object, args: Args, keywords: Keywords) -> object:
    machine.tick()
    if isinstance(callee, MethodType | FunctionType | type):
        return call_host(machine, callee, args, keywords)
    if isinstance(callee, Function):
        return _call_function(machine, callee, args, keywords)
    if isinstance(callee, Bound):
        return call(machine, callee.function, [callee.receiver, *args], keywords)
    if isinstance(callee, Builtin):
        return _call_builtin(machine, callee, args, keywords)
    if isinstance(callee, Class):
        result = machine.call_special(callee, "__call__", *args, **keywords)
        return instantiate(machine, callee, *args, **keywords) if result is ABSENT else result
    if isinstance(callee, Unknown):
        known = machine.resolve(callee)
        if known is not callee:
            return call(machine, known, args, keywords)
        result = spread(machine, [callee], lambda: call(machine, callee, args, keywords))
        return call_unknown(machine, callee, args, keywords) if result is NOT_SPREAD else result
    if isinstance(callee, OVERLOADING):
        result = machine.call_special(callee, "__call__", *args, **keywords)
        if result is ABSENT:
            return call_unknown(machine, machine.unknown(), [callee, *args], keywords)
        return result
    if callable(callee):  # a host's `partial`, or the like
        return call_host(machine, callee, args, keywords)
    machine.deciding_defaults += assumptions_of(callee)
    raise machine.error("TypeError", "the value is not callable")


def _call_builtin(machine: Machine, builtin: Builtin, args: Args, keywords: Keywords) -> object:
    if machine.uncertain:
        args = [machine.resolve(arg) for arg in args]
        keywords = {name: machine.resolve(arg) for name, arg in keywords.items()}
        receiver = args[:1] if builtin.is_method else []
        looked_at = receiver if builtin.takes_unknowns else [*args, *keywords.values()]
        result = spread(machine, looked_at, lambda: _call_builtin(machine, builtin, args, keywords))
        if result is not NOT_SPREAD:
            return result
    splats = [arg for arg in (*args, keywords.get("**")) if isinstance(arg, Splat)]
    if splats and not builtin.takes_unknowns:
        return Derived("call", (*splats, *args, *keywords.values()))
    try:
        return builtin.function(machine, *args, **keywords)
    except Indefinite as end:
        return Derived("call", (end.rest, *args))
    except (*NATIVE_FAULTS, AssertionError, OSError) as fault:
        if _arose_in_callback(fault):
            raise
        return _unmodelled(machine, args, keywords)


def _arose_in_callback(fault: Exception) -> bool:
    """A fault in what a library calls, such as a whole job under click, is flinklint's own."""
    from traceback import walk_tb

    return any(frame.f_code is call.__code__ for frame, _ in walk_tb(fault.__traceback__))


def _unmodelled(machine: Machine, args: Args, keywords: Keywords) -> object:
    """A use of a library that its model does not cover is like a call of unreadable code."""
    values = [*args, *keywords.values()]
    culprit = next((value for value in values if isinstance(value, Unknown)), machine.unknown())
    for value in args[:1]:
        if isinstance(value, list | dict | set):
            machine.forget(value, culprit)
    return call_unknown(
        machine, Unknown(culprit.cause, culprit.place, culprit.volatile), args, keywords
    )


def _call_function(machine: Machine, function: Function, args: Args, keywords: Keywords) -> object:
    if machine.decisions.open and _recurses_blindly(machine, function):
        cause = f"the result of `{function.name}()`, which calls itself an unknown number of times"
        return call_unknown(machine, machine.unknown(cause), args, keywords)
    scope = function.scope.child()
    scope.function, scope.caller, scope.site = function, machine.scope, machine.node
    scope.first_split = machine.decisions.count
    if args:
        scope.receiver = args[0]
    bind(machine, function, args, keywords, scope.names)
    if is_generator(function):
        return Coroutine(machine, scope, _body(machine, function))
    with entered(machine, scope):
        return finish(_body(machine, function)).value


def _recurses_blindly(machine: Machine, function: Function) -> bool:
    """Whether this is a third nested call, each under an unknown condition of the one before."""
    starts = {scope.first_split for scope in machine.scope.callers() if scope.function is function}
    return len(starts) > 1 and machine.decisions.open_since(max(starts))


def _body(machine: Machine, function: Function) -> Flow:
    node, rewritten = function.node, function.scope.source.rewritten
    if not isinstance(node, ast.Lambda):
        return region(machine, machine.block(node.body), _RETURNS)
    if node not in rewritten:
        rewritten[node] = [ast.copy_location(ast.Return(node.body), node)]
    return region(machine, machine.block(rewritten[node]), _RETURNS)
