"""Calling anything that the script can call."""

from __future__ import annotations

import ast
from types import FunctionType, MethodType
from typing import TYPE_CHECKING

from flinklint.interpreter.bridge.boundary import call_host
from flinklint.interpreter.bridge.escapes import call_unknown
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import WHOLE, region, spread
from flinklint.interpreter.runtime.binding import bind
from flinklint.interpreter.runtime.classes import instantiate
from flinklint.interpreter.runtime.lowering import NATIVE_FAULTS
from flinklint.interpreter.runtime.truth import OVERLOADING
from flinklint.interpreter.syntax.generators import Coroutine, is_generator
from flinklint.interpreter.syntax.scopes import entered
from flinklint.interpreter.values.marks import assumptions_of
from flinklint.interpreter.values.objects import Args, Bound, Builtin, Class, Function, Keywords
from flinklint.interpreter.values.signals import Flow, Indefinite, Kind, finish
from flinklint.interpreter.values.unknowns import Derived, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_RETURNS = {Kind.RETURN: Kind.NEXT}


def call(m: Machine, callee: object, args: Args, keywords: Keywords) -> object:
    m.tick()
    if isinstance(callee, MethodType | FunctionType | type):
        return call_host(m, callee, args, keywords)
    if isinstance(callee, Function):
        return _call_function(m, callee, args, keywords)
    if isinstance(callee, Bound):
        return call(m, callee.function, [callee.receiver, *args], keywords)
    if isinstance(callee, Builtin):
        return _call_builtin(m, callee, args, keywords)
    if isinstance(callee, Class):
        result = m.special(callee, "__call__", *args, **keywords)
        return instantiate(m, callee, *args, **keywords) if result is ABSENT else result
    if isinstance(callee, Unknown):
        known = m.resolve(callee)
        if known is not callee:
            return call(m, known, args, keywords)
        result = spread(m, [callee], lambda: call(m, callee, args, keywords))
        return call_unknown(m, callee, args, keywords) if result is WHOLE else result
    if isinstance(callee, OVERLOADING):
        result = m.special(callee, "__call__", *args, **keywords)
        if result is ABSENT:
            return call_unknown(m, m.unknown(), [callee, *args], keywords)
        return result
    if callable(callee):  # a host's `partial`, or the like
        return call_host(m, callee, args, keywords)
    m.doubts += assumptions_of(callee)
    raise m.error("TypeError", "the value is not callable")


def _call_builtin(m: Machine, builtin: Builtin, args: Args, keywords: Keywords) -> object:
    if m.uncertain:
        args = [m.resolve(arg) for arg in args]
        keywords = {name: m.resolve(arg) for name, arg in keywords.items()}
        looked_at = [*args, *keywords.values()] if not builtin.stores else args[: builtin.binds]
        result = spread(m, looked_at, lambda: _call_builtin(m, builtin, args, keywords))
        if result is not WHOLE:
            return result
    splats = [arg for arg in (*args, keywords.get("**")) if isinstance(arg, Splat)]
    if splats and not builtin.stores:
        return Derived("call", (*splats, *args, *keywords.values()))
    try:
        return builtin.function(m, *args, **keywords)
    except Indefinite as end:
        return Derived("call", (end.rest, *args))
    except (*NATIVE_FAULTS, AssertionError, OSError) as fault:
        if _arose_in_callback(fault):
            raise
        return _unmodelled(m, args, keywords)


def _arose_in_callback(fault: Exception) -> bool:
    """A fault in what a library calls, such as a whole job under click, is flinklint's own."""
    from traceback import walk_tb

    return any(frame.f_code is call.__code__ for frame, _ in walk_tb(fault.__traceback__))


def _unmodelled(m: Machine, args: Args, keywords: Keywords) -> object:
    """A use of a library that its model does not cover is like a call of unreadable code."""
    values = [*args, *keywords.values()]
    culprit = next((value for value in values if isinstance(value, Unknown)), m.unknown())
    for value in args[:1]:
        if isinstance(value, list | dict | set):
            m.forget(value, culprit)
    return call_unknown(m, Unknown(culprit.cause, culprit.place, culprit.volatile), args, keywords)


def _call_function(m: Machine, function: Function, args: Args, keywords: Keywords) -> object:
    if m.decisions.open and _recurses_blindly(m, function):
        cause = f"the result of `{function.name}()`, which calls itself an unknown number of times"
        return call_unknown(m, m.unknown(cause), args, keywords)
    scope = function.scope.child()
    scope.function, scope.caller, scope.site = function, m.scope, m.node
    scope.first_split = m.decisions.count
    if args:
        scope.receiver = args[0]
    bind(m, function, args, keywords, scope.names)
    if is_generator(function):
        return Coroutine(m, scope, _body(m, function))
    with entered(m, scope):
        return finish(_body(m, function)).value


def _recurses_blindly(m: Machine, function: Function) -> bool:
    """Whether this is a third nested call, each under an unknown condition of the one before."""
    starts = {s.first_split for s in m.scope.callers() if s.function is function}
    return len(starts) > 1 and m.decisions.open_since(max(starts))


def _body(m: Machine, function: Function) -> Flow:
    node, rewritten = function.node, function.scope.source.rewritten
    if not isinstance(node, ast.Lambda):
        return region(m, m.block(node.body), _RETURNS)
    if node not in rewritten:
        rewritten[node] = [ast.copy_location(ast.Return(node.body), node)]
    return region(m, m.block(rewritten[node]), _RETURNS)
