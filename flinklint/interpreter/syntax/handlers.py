"""`raise` and `try`."""

from __future__ import annotations

import ast
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.host import External
from flinklint.interpreter.paths.branching import branch, gather, region, scatter
from flinklint.interpreter.runtime.classes import is_instance
from flinklint.interpreter.runtime.exceptions import exception_class, thrown
from flinklint.interpreter.sources import last_name
from flinklint.interpreter.syntax.scopes import store
from flinklint.interpreter.values.objects import Class, Instance
from flinklint.interpreter.values.signals import Exit, Flow, Jump, Raised
from flinklint.interpreter.values.unknowns import Either

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Try = ast.Try | ast.TryStar


def raise_statement(machine: Machine, node: ast.Raise) -> None:
    if node.exc is None:
        handled = next(
            (scope.handling for scope in machine.scope.callers() if scope.handling), None
        )
        raise (
            Raised(handled)
            if handled
            else machine.error("RuntimeError", "there is nothing to raise")
        )
    value = machine.evaluate(node.exc)
    if isinstance(value, Class):
        value = machine.call(value, [], {})
    if not isinstance(value, Instance):
        name = value.name.rpartition(".")[2] if isinstance(value, External) else "Exception"
        value = Instance(exception_class(name), args=())
    machine.node = node
    raise thrown(machine, value)


def try_statement(machine: Machine, node: Try) -> Flow:
    if not node.finalbody:
        return (yield from _with_fallback(machine, node))
    number = machine.decisions.count
    try:
        flow = _with_fallback(machine, node) if node.handlers else machine.block(node.body)
        result = yield from flow
    except Raised as raised:
        result = Exit(Jump.RAISE, raised.exception)
    exits = gather(machine, number, result, raising=True)
    final = yield from machine.block(node.finalbody)
    return final if final.kind else (yield from scatter(machine, exits))


def _with_fallback(machine: Machine, node: Try) -> Flow:
    """Unreadable code is taken not to raise, unless a handler has a value for that case."""
    handler = next((each for each in node.handlers if _gives_value(node, each)), None)
    if handler is None or machine.scope.coroutine or _imports_host(machine, node):
        return _try_except(machine, node)
    needless: list[Raised] = []  # raised in the handler's place, so that its side is dropped

    def succeed() -> Flow:
        risks = machine.risks
        try:
            result = yield from _try_except(machine, node)
        except Raised as raised:
            needless.append(raised)
            raise
        if machine.risks == risks:
            needless.append(machine.error("SystemExit"))
        return result

    def fail() -> Flow:
        if needless:
            raise needless[0]
        if handler.name:
            store(machine, handler.name, test.value)
        return machine.block(handler.body)

    subject = f"the `try` on line {node.lineno}"
    test = machine.condition(machine.unknown(f"whether {subject} succeeds"), node.body[0])
    test = test._replace(wording=(f"{subject} succeeding", f"{subject} failing"))
    return branch(machine, test, succeed, fail, expected=True)


def _gives_value(node: Try, handler: ast.ExceptHandler) -> bool:
    """None is no fallback, except for a module, which the script then tests for."""
    values = [each.value for each in handler.body if isinstance(each, ast.Assign | ast.Return)]
    if not all(isinstance(each, ast.Import | ast.ImportFrom) for each in node.body):
        values = [value for value in values if value and getattr(value, "value", ...) is not None]
    return bool(values) and not _gives_up(handler.body[-1])


def _imports_host(machine: Machine, node: Try) -> bool:
    names = [each.module or "" for each in node.body if isinstance(each, ast.ImportFrom)]
    names += [
        alias.name for each in node.body if isinstance(each, ast.Import) for alias in each.names
    ]
    return any(machine.host.models(name) for name in names)


def _try_except(machine: Machine, node: Try) -> Flow:
    result = yield from region(machine, _attempt(machine, node), {Jump.RAISE: Jump.NEXT})
    return result if result.kind else (yield from _after(machine, node, result.value))


def _attempt(machine: Machine, node: Try) -> Flow:
    scope = machine.scope
    recovers = any(not _gives_up(handler.body[-1]) for handler in node.handlers)
    scope.recovering += recovers
    try:
        return (yield from machine.block(node.body))
    finally:
        scope.recovering -= recovers


def _gives_up(last: ast.stmt) -> bool:
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        return last_name(last.value.func) in ("exit", "_exit")
    return isinstance(last, ast.Raise)


def _after(machine: Machine, node: Try, exception: object) -> Flow:
    """Go on after the body, which raised `exception` on some of its paths, or None."""
    exception = machine.resolve(exception)
    if isinstance(exception, Either):
        again = partial(_after, machine, node, exception)
        return (yield from branch(machine, exception.test, again, again))
    if not isinstance(exception, Instance):
        return (yield from machine.block(node.orelse))
    for handler in node.handlers:
        if (
            handler.type is None
            or is_instance(machine, exception, machine.evaluate(handler.type)) is True
        ):
            if handler.name:
                store(machine, handler.name, exception)
            scope, outer = machine.scope, machine.scope.handling
            scope.handling = exception
            try:
                return (yield from machine.block(handler.body))
            finally:
                scope.handling = outer
    raise Raised(exception)
