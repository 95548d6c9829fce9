"""`raise`, `try` and `with`."""

from __future__ import annotations

import ast
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.paths.branching import branch, region
from flinklint.interpreter.runtime.classes import is_instance
from flinklint.interpreter.runtime.exceptions import exception_class, thrown
from flinklint.interpreter.syntax.assignment import assign
from flinklint.interpreter.syntax.scopes import store
from flinklint.interpreter.values.objects import Class, Instance
from flinklint.interpreter.values.signals import Exit, Flow, Kind, Raised, done
from flinklint.interpreter.values.unknowns import Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Try = ast.Try | ast.TryStar


def raise_statement(m: Machine, node: ast.Raise) -> None:
    if node.exc is None:
        handled = next((scope.handling for scope in m.scope.callers() if scope.handling), None)
        raise Raised(handled) if handled else m.error("RuntimeError", "there is nothing to raise")
    value = m.evaluate(node.exc)
    if isinstance(value, Class):
        value = m.call(value, [], {})
    if not isinstance(value, Instance):
        name = value.name.rpartition(".")[2] if isinstance(value, External) else "Exception"
        value = Instance(exception_class(name), args=())
    m.node = node
    raise thrown(m, value)


def try_statement(m: Machine, node: Try) -> Flow:
    try:
        result = yield from (_with_fallback(m, node) if node.handlers else m.block(node.body))
    except Raised:
        final = yield from m.block(node.finalbody)
        if not final.kind:
            raise
        return final
    final = yield from m.block(node.finalbody)
    return final if final.kind else result


def _with_fallback(m: Machine, node: Try) -> Flow:
    """Unreadable code is taken not to raise, unless a handler has a value for that case."""
    handler = next(filter(_gives_value, node.handlers), None)
    if handler is None or m.scope.coroutine or _imports_host(m, node):
        return _try_except(m, node)
    needless: list[Raised] = []  # raised in the handler's place, so that its side is dropped

    def succeed() -> Flow:
        risks = m.risks
        try:
            result = yield from _try_except(m, node)
        except Raised as raised:
            needless.append(raised)
            raise
        if m.risks == risks:
            needless.append(m.error("SystemExit"))
        return result

    def fail() -> Flow:
        if needless:
            raise needless[0]
        if handler.name:
            store(m, handler.name, test.value)
        return m.block(handler.body)

    subject = f"the `try` on line {node.lineno}"
    test = m.test(m.unknown(f"whether {subject} succeeds"), node.body[0])
    test = test._replace(wording=(f"{subject} succeeding", f"{subject} failing"))
    return branch(m, test, succeed, fail, expected=True)


def _gives_value(handler: ast.ExceptHandler) -> bool:
    values = [each.value for each in handler.body if isinstance(each, ast.Assign | ast.Return)]
    is_none = (v is None or (isinstance(v, ast.Constant) and v.value is None) for v in values)
    return not _gives_up(handler.body[-1]) and not all(is_none)


def _imports_host(m: Machine, node: Try) -> bool:
    names = [each.module or "" for each in node.body if isinstance(each, ast.ImportFrom)]
    names += [
        alias.name for each in node.body if isinstance(each, ast.Import) for alias in each.names
    ]
    return any(name.partition(".")[0] in m.host.packages for name in names)


def _try_except(m: Machine, node: Try) -> Flow:
    result = yield from region(m, _attempt(m, node), {Kind.RAISE: Kind.NEXT})
    return result if result.kind else (yield from _after(m, node, result.value))


def _attempt(m: Machine, node: Try) -> Flow:
    scope = m.scope
    recovers = any(not _gives_up(handler.body[-1]) for handler in node.handlers)
    scope.recovering += recovers
    try:
        return (yield from m.block(node.body))
    finally:
        scope.recovering -= recovers


def _gives_up(last: ast.stmt) -> bool:
    if isinstance(last, ast.Expr) and isinstance(last.value, ast.Call):
        function = last.value.func
        return getattr(function, "attr", getattr(function, "id", "")) in ("exit", "_exit")
    return isinstance(last, ast.Raise)


def _after(m: Machine, node: Try, exception: object) -> Flow:
    """Go on after the body, which raised `exception` on some of its paths, or None."""
    exception = m.resolve(exception)
    if isinstance(exception, Either):
        again = partial(_after, m, node, exception)
        return (yield from branch(m, exception.test, again, again))
    if not isinstance(exception, Instance):
        return (yield from m.block(node.orelse))
    for handler in node.handlers:
        if handler.type is None or is_instance(m, exception, m.evaluate(handler.type)) is True:
            if handler.name:
                store(m, handler.name, exception)
            scope, outer = m.scope, m.scope.handling
            scope.handling = exception
            try:
                return (yield from m.block(handler.body))
            finally:
                scope.handling = outer
    raise Raised(exception)


def with_statement(m: Machine, node: ast.With | ast.AsyncWith, index: int = 0) -> Flow:
    if index == len(node.items):
        return (yield from m.block(node.body))
    item = node.items[index]
    manager = m.evaluate(item.context_expr)
    value = call_hook(m, item.context_expr, manager, "enter")
    if item.optional_vars:
        assign(m, item.optional_vars, value)
    try:
        result: Exit = yield from with_statement(m, node, index + 1)
    except Raised as raised:
        exception = raised.exception
        swallows = call_hook(m, item.context_expr, manager, "exit", exception.cls, exception, None)
        if m.truth(swallows) is not True:
            raise
        return (yield from done())
    call_hook(m, item.context_expr, manager, "exit", None, None, None)
    return result


def call_hook(
    m: Machine, node: ast.expr | ast.stmt, manager: object, name: str, *args: object
) -> object:
    """`__enter__` or `__exit__`. What has neither is taken to be its own value."""
    m.node, manager = node, m.resolve(manager)
    if isinstance(manager, Either):
        return m.call(m.attribute(manager, f"__{name}__"), list(args), {})
    for hook in (f"__{name}__", f"__a{name}__") if not isinstance(manager, Unknown) else ():
        if (result := m.special(manager, hook, *args)) is not ABSENT:
            return result
    return manager if name == "enter" else None
