"""Generator functions."""

from __future__ import annotations

import ast
from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.iteration import Cursor
from flinklint.interpreter.values.objects import Function, Scope
from flinklint.interpreter.values.signals import Flow, Indefinite, Raised
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_MOST_SKIPPED = 1000


class Coroutine(Cursor):
    """A call of a generator function.

    A `yield` under an unknown condition is skipped, and from there the items are unknown. One that
    `must_yield`, a context manager's, makes variants of the condition instead.
    """

    def __init__(self, machine: Machine, scope: Scope, flow: Flow) -> None:
        super().__init__(machine, self._items(machine))
        self.scope = scope
        self.flow = flow
        self.resumed_at = 0
        self.skipped: list[object] = []
        self.doubt: Unknown | None = None
        self.must_yield = False
        self.result: object = None
        scope.coroutine = self

    def _items(self, machine: Machine) -> Iterator[object]:
        while (item := resume(machine, self)) is not ABSENT:
            yield item


def resume(machine: Machine, coroutine: Coroutine, raised: Raised | None = None) -> object:
    """Evaluate up to the next `yield` and return its value, or ABSENT at the end."""
    outer, node = machine.scope, machine.node
    machine.scope, coroutine.resumed_at = coroutine.scope, machine.decisions.count
    try:
        return coroutine.flow.throw(raised) if raised else next(coroutine.flow)
    except StopIteration as stop:
        coroutine.result = stop.value.value if stop.value else None
    except Raised:
        if coroutine.doubt is None:
            raise
    finally:
        machine.scope, machine.node = outer, node
    if coroutine.doubt is not None:
        raise Indefinite(Derived("items", (coroutine.doubt, coroutine.skipped)))
    return ABSENT


def suspend(machine: Machine, node: ast.Yield | ast.YieldFrom) -> Generator[object, object, object]:
    """Evaluate a `yield` that is a whole statement, or all of an assignment's right side."""
    value = machine.evaluate(node.value) if node.value else None
    if isinstance(node, ast.Yield):
        yield from _emit(machine, value)
        return None
    try:
        for item in machine.iterate(value):
            yield from _emit(machine, item)
    except Indefinite as end:
        skip(machine, end.rest, end.rest)
    return value.result if isinstance(value, Coroutine) else None


def skip(machine: Machine, doubt: Unknown, value: object) -> None:
    coroutine = machine.scope.coroutine
    if coroutine is not None:
        if coroutine.doubt is None:
            coroutine.doubt = doubt
        coroutine.skipped.append(value)
        if len(coroutine.skipped) > _MOST_SKIPPED:
            raise machine.error("GeneratorExit")


def _emit(machine: Machine, value: object) -> Iterator[object]:
    coroutine, decisions = machine.scope.coroutine, machine.decisions
    assert coroutine is not None
    if coroutine.must_yield and decisions.open_since(coroutine.resumed_at):
        machine.commit()
    if coroutine.doubt is not None:
        skip(machine, coroutine.doubt, value)
    elif decisions.open_since(coroutine.resumed_at):
        splits = [*decisions.active, *(path.split for path in decisions.pending)]
        skip(machine, max(splits, key=lambda split: split.number).test.value, value)
    else:
        yield value


def is_generator(function: Function) -> bool:
    source, node = function.scope.source, function.node
    if node not in source.generators:
        lines = source.lines[node.lineno - 1 : node.end_lineno]
        source.generators[node] = any("yield" in line for line in lines) and any(
            isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(node)
        )
    return source.generators[node]


def own_nodes(parent: ast.AST) -> Iterator[ast.AST]:
    """The nodes inside a function or a statement, but not inside the functions that it defines."""
    todo = list(ast.iter_child_nodes(parent))
    while todo:
        node = todo.pop()
        yield node
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            todo.extend(ast.iter_child_nodes(node))
