"""`with`."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import gather, scatter
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.sources import Node
from flinklint.interpreter.syntax.assignment import assign
from flinklint.interpreter.values.signals import Exit, Flow, Raised, done
from flinklint.interpreter.values.unknowns import Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def with_statement(machine: Machine, node: ast.With | ast.AsyncWith, index: int = 0) -> Flow:
    if index == len(node.items):
        return (yield from machine.block(node.body))
    item = node.items[index]
    manager = machine.evaluate(item.context_expr)
    value = call_hook(machine, item.context_expr, manager, "enter")
    if item.optional_vars:
        assign(machine, item.optional_vars, value)
    number = machine.decisions.count
    try:
        result: Exit = yield from with_statement(machine, node, index + 1)
    except Raised as raised:
        exit_raising(machine, item.context_expr, manager, raised)
        return (yield from done())
    if isinstance(manager, Cursor):  # closing a file changes nothing
        return result
    exits = gather(machine, number, result, raising=False)
    call_hook(machine, item.context_expr, manager, "exit", None, None, None)
    return (yield from scatter(machine, exits))


def exit_raising(machine: Machine, node: Node, manager: object, raised: Raised) -> None:
    """Leave a context manager with an exception, which goes on unless it is swallowed."""
    exception = raised.exception
    swallows = call_hook(machine, node, manager, "exit", exception.cls, exception, None)
    if machine.truth(swallows) is not True:
        raise raised


def call_hook(machine: Machine, node: Node, manager: object, name: str, *args: object) -> object:
    """`__enter__` or `__exit__`. What has neither is taken to be its own value."""
    machine.node, manager = node, machine.resolve(manager)
    if isinstance(manager, Either):
        return machine.call(machine.attribute(manager, f"__{name}__"), list(args), {})
    for hook in (f"__{name}__", f"__a{name}__") if not isinstance(manager, Unknown) else ():
        if (result := machine.call_special(manager, hook, *args)) is not ABSENT:
            return result
    return manager if name == "enter" else None
