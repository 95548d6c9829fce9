"""Evaluates statements."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.paths.branching import branch
from flinklint.interpreter.syntax import handlers, loops
from flinklint.interpreter.syntax.assignment import assign, augment, delete
from flinklint.interpreter.syntax.context_managers import with_statement
from flinklint.interpreter.syntax.definitions import define
from flinklint.interpreter.syntax.generators import suspend
from flinklint.interpreter.syntax.imports import import_from, import_statement
from flinklint.interpreter.syntax.scopes import declare_outer
from flinklint.interpreter.values.marks import assumptions_of
from flinklint.interpreter.values.signals import NEXT, Exit, Flow, Jump
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def block(machine: Machine, body: Sequence[ast.stmt]) -> Flow:
    for node in body:
        machine.node = node
        machine.tick()
        kind = type(node)
        if kind in _COMPOUND:
            result: Exit | None = yield from _COMPOUND[kind](machine, node)
        elif machine.scope.coroutine and isinstance(
            getattr(node, "value", None), ast.Yield | ast.YieldFrom
        ):
            result = yield from _yield(machine, node)
        else:
            result = _SIMPLE.get(kind, _type_alias)(machine, node)
        if result and result.kind:
            return result
    return NEXT


def _expression(machine: Machine, node: ast.Expr) -> None:
    machine.scope.discarded = node.value
    machine.evaluate(node.value)


def _assign(machine: Machine, node: ast.Assign) -> None:
    value = machine.evaluate(node.value)
    for target in node.targets:
        assign(machine, target, value)


def _annotated(machine: Machine, node: ast.AnnAssign) -> None:
    if isinstance(node.target, ast.Name):
        machine.scope.annotations[node.target.id] = node.annotation
    if node.value:
        assign(machine, node.target, machine.evaluate(node.value))


def _delete(machine: Machine, node: ast.Delete) -> None:
    for target in node.targets:
        delete(machine, target)


def _return(machine: Machine, node: ast.Return) -> Exit:
    value = machine.evaluate(node.value) if node.value else None
    if machine.scope.premises:
        machine.left_early = True
        value = machine.assuming(value, machine.scope.premises)
    return Exit(Jump.RETURN, value)


def _outer(machine: Machine, node: ast.Global | ast.Nonlocal) -> None:
    for name in node.names:
        declare_outer(machine.scope, name, isinstance(node, ast.Global))


def _assert(machine: Machine, node: ast.Assert) -> None:
    value = machine.evaluate(node.test)
    answer, machine.node = machine.truth(value), node
    if isinstance(answer, Unknown):
        machine.learn(answer, True)
    elif not answer:
        machine.deciding_defaults += assumptions_of(value)
        raise machine.error("AssertionError")


def _type_alias(machine: Machine, node: ast.stmt) -> None:
    for target in ast.iter_child_nodes(node):
        if isinstance(target, ast.Name) and isinstance(target.ctx, ast.Store):
            assign(machine, target, machine.unknown())


def _yield(machine: Machine, node: Any) -> Flow:
    value = yield from suspend(machine, node.value)
    for target in node.targets if isinstance(node, ast.Assign) else ():
        assign(machine, target, value)
    return Exit(Jump.RETURN, value) if isinstance(node, ast.Return) else NEXT


def _if(machine: Machine, node: ast.If) -> Flow:
    value = machine.evaluate(node.test)
    answer = machine.truth(value)
    if isinstance(answer, Unknown):
        test = machine.condition(answer, node.test)
        return branch(
            machine, test, lambda: block(machine, node.body), lambda: block(machine, node.orelse)
        )
    return under_condition(machine, value, block(machine, node.body if answer else node.orelse))


def under_condition(machine: Machine, condition: object, flow: Flow) -> Flow:
    """The flow of a branch that `condition` chose, noting the defaults that it rests on."""
    assumptions = assumptions_of(condition)
    if not assumptions:
        return (yield from flow)
    machine.deciding_defaults += assumptions
    scope, premises = machine.scope, machine.scope.premises
    scope.premises += assumptions
    try:
        return (yield from flow)
    finally:
        scope.premises = premises


def _match(machine: Machine, node: ast.Match) -> Flow:
    from flinklint.interpreter.syntax.patterns import match_cases

    subject = machine.evaluate(node.subject)
    return under_condition(machine, subject, match_cases(machine, subject, node.cases))


_SIMPLE: dict[type, Callable[[Machine, Any], Exit | None]] = {
    ast.Expr: _expression,
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: augment,
    ast.Delete: _delete,
    ast.Return: _return,
    ast.Pass: lambda machine, node: None,
    ast.Break: lambda machine, node: Exit(Jump.BREAK),
    ast.Continue: lambda machine, node: Exit(Jump.CONTINUE),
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
    ast.With: with_statement,
    ast.AsyncWith: with_statement,
    ast.Match: _match,
}
