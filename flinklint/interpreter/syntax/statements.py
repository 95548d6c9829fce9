"""Evaluates statements."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.paths.branching import branch
from flinklint.interpreter.syntax import handlers, loops
from flinklint.interpreter.syntax.assignment import assign, augment, delete
from flinklint.interpreter.syntax.definitions import define
from flinklint.interpreter.syntax.generators import suspend
from flinklint.interpreter.syntax.imports import import_from, import_statement
from flinklint.interpreter.syntax.scopes import declare_outer
from flinklint.interpreter.values.marks import Marks, assumptions_of, mark
from flinklint.interpreter.values.signals import NEXT, Exit, Flow, Kind
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def block(m: Machine, body: Sequence[ast.stmt]) -> Flow:
    for node in body:
        m.node = node
        m.tick()
        kind = type(node)
        if kind in _COMPOUND:
            result: Exit | None = yield from _COMPOUND[kind](m, node)
        elif m.scope.coroutine and isinstance(
            getattr(node, "value", None), ast.Yield | ast.YieldFrom
        ):
            result = yield from _yield(m, node)
        else:
            result = _SIMPLE.get(kind, _type_alias)(m, node)
        if result and result.kind:
            return result
    return NEXT


def _expression(m: Machine, node: ast.Expr) -> None:
    m.evaluate(node.value)


def _assign(m: Machine, node: ast.Assign) -> None:
    value = m.evaluate(node.value)
    for target in node.targets:
        assign(m, target, value)


def _annotated(m: Machine, node: ast.AnnAssign) -> None:
    if isinstance(node.target, ast.Name):
        m.scope.annotations[node.target.id] = node.annotation
    if node.value:
        assign(m, node.target, m.evaluate(node.value))


def _delete(m: Machine, node: ast.Delete) -> None:
    for target in node.targets:
        delete(m, target)


def _return(m: Machine, node: ast.Return) -> Exit:
    value = m.evaluate(node.value) if node.value else None
    if m.scope.premises:
        m.left_early = True
        value = mark(value, Marks(m.scope.premises))
    return Exit(Kind.RETURN, value)


def _outer(m: Machine, node: ast.Global | ast.Nonlocal) -> None:
    for name in node.names:
        declare_outer(m.scope, name, isinstance(node, ast.Global))


def _assert(m: Machine, node: ast.Assert) -> None:
    value = m.evaluate(node.test)
    answer, m.node = m.truth(value), node
    if isinstance(answer, Unknown):
        m.learn(answer, True)
    elif not answer:
        m.doubts += assumptions_of(value)
        raise m.error("AssertionError")


def _type_alias(m: Machine, node: ast.stmt) -> None:
    for target in ast.iter_child_nodes(node):
        if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store):
            assign(m, target, m.unknown())


def _yield(m: Machine, node: Any) -> Flow:
    value = yield from suspend(m, node.value)
    for target in node.targets if isinstance(node, ast.Assign) else ():
        assign(m, target, value)
    return Exit(Kind.RETURN, value) if isinstance(node, ast.Return) else NEXT


def _if(m: Machine, node: ast.If) -> Flow:
    value = m.evaluate(node.test)
    answer = m.truth(value)
    if isinstance(answer, Unknown):
        test = m.test(answer, node.test)
        return branch(m, test, lambda: block(m, node.body), lambda: block(m, node.orelse))
    return under(m, value, block(m, node.body if answer else node.orelse))


def under(m: Machine, condition: object, flow: Flow) -> Flow:
    """The flow of a branch that `condition` chose, noting the defaults that it rests on."""
    assumptions = assumptions_of(condition)
    if not assumptions:
        return (yield from flow)
    m.doubts += assumptions
    scope, premises = m.scope, m.scope.premises
    scope.premises += assumptions
    try:
        return (yield from flow)
    finally:
        scope.premises = premises


def _match(m: Machine, node: ast.Match) -> Flow:
    from flinklint.interpreter.syntax.patterns import match_cases

    subject = m.evaluate(node.subject)
    return under(m, subject, match_cases(m, subject, node.cases))


_SIMPLE: dict[type, Callable[[Machine, Any], Exit | None]] = {
    ast.Expr: _expression,
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: augment,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.Pass: lambda m, node: None,
    ast.Break: lambda m, node: Exit(Kind.BREAK),
    ast.Continue: lambda m, node: Exit(Kind.CONTINUE),
    ast.Global: _outer,
    ast.Nonlocal: _outer,
    ast.Assert: _assert,
    ast.Raise: handlers.raise_statement,
    ast.Import: import_statement,
    ast.ImportFrom: import_from,
    ast.FunctionDef: define,
    ast.AsyncFunctionDef: define,
    ast.ClassDef: define,
}
_COMPOUND: dict[type, Callable[[Machine, Any], Flow]] = {
    ast.If: _if,
    ast.For: loops.for_loop,
    ast.AsyncFor: loops.for_loop,
    ast.While: loops.while_loop,
    ast.Try: handlers.try_statement,
    ast.TryStar: handlers.try_statement,
    ast.With: handlers.with_statement,
    ast.AsyncWith: handlers.with_statement,
    ast.Match: _match,
}
