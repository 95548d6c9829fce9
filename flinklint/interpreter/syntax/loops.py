"""Loops are unrolled while their course is known. The rest of one is summarised."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from flinklint import limits
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import branch, is_narrow, region
from flinklint.interpreter.runtime.exceptions import exception_class
from flinklint.interpreter.runtime.truth import Answer
from flinklint.interpreter.syntax.assignment import assign
from flinklint.interpreter.syntax.generators import own_nodes
from flinklint.interpreter.values.objects import Instance, Thrown
from flinklint.interpreter.values.signals import (
    NEXT,
    Flow,
    Indefinite,
    Jump,
    LimitReached,
    Raised,
    done,
)
from flinklint.interpreter.values.unknowns import Condition, Derived, Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Loop = ast.For | ast.AsyncFor | ast.While

_IDLE_STEPS = limits.EVALUATION_STEPS // 10  # a loop that builds nothing for so long makes data
_MOST_JUMPS = 32  # passes that an unknown condition may have ended
_PASS = {Jump.CONTINUE: Jump.NEXT}
_LOOP = {Jump.BREAK: Jump.NEXT, Jump.OUTER_BREAK: Jump.BREAK}


def for_loop(machine: Machine, node: ast.For | ast.AsyncFor) -> Flow:
    return _over(machine, node, machine.evaluate(node.iter))


def _over(machine: Machine, node: ast.For | ast.AsyncFor, iterable: object) -> Flow:
    iterable = machine.resolve(iterable)
    if isinstance(iterable, Either) and is_narrow(machine, [iterable]):
        again = partial(_over, machine, node, iterable)
        return branch(machine, iterable.test, again, again, defaults=False)
    items = machine.iterate(iterable)

    def advance() -> Answer:
        machine.node = node.iter
        try:
            item = next(items, ABSENT)
        except Indefinite as end:
            return end.rest
        if item is not ABSENT:
            assign(machine, node.target, item)
        return item is not ABSENT

    def advance_blindly(rest: Unknown) -> Answer:
        assign(machine, node.target, Derived("item", (rest, iterable)))
        return rest

    return region(machine, _passes(machine, node, advance, advance_blindly), _LOOP)


def while_loop(machine: Machine, node: ast.While) -> Flow:
    def advance(_: Unknown | None = None) -> Answer:
        return machine.truth(machine.evaluate(node.test))

    return region(machine, _passes(machine, node, advance, advance), _LOOP)


def _passes(
    machine: Machine,
    node: Loop,
    advance: Callable[[], Answer],
    blindly: Callable[[Unknown], Answer],
) -> Flow:
    is_endless = isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
    jumps = machine.decisions.jumps + (2 if is_endless else _MOST_JUMPS)
    progress, idle_from = machine.progress, machine.steps
    more = advance()
    if more is True and is_endless and not _has_exit(node):
        more = _why(machine, node, "when the script is stopped")
    while more is True:
        result = yield from region(machine, machine.block(node.body), _PASS)
        if result.kind:
            return result
        if progress != machine.progress:
            progress, idle_from = machine.progress, machine.steps
        more = advance()
        if more is True and idle_from - machine.steps > _IDLE_STEPS:
            more = _why(machine, node, "more passes of a loop than can be followed")
        elif more is True and machine.decisions.jumps >= jumps:
            more = _why(machine, node, "which pass of a loop is the last")
    if isinstance(more, Unknown):
        result = yield from _summarise(machine, node, more, blindly)
        if result.kind:
            return result
    return (yield from region(machine, machine.block(node.orelse), {Jump.BREAK: Jump.OUTER_BREAK}))


def _summarise(
    machine: Machine, node: Loop, rest: Unknown, advance: Callable[[Unknown], Answer]
) -> Flow:
    """Make unknown whatever more passes would change. One that touches the graph is kept."""

    def one_pass() -> Flow:
        if advance(rest) is False:
            return done()
        return region(machine, machine.block(node.body), _PASS)

    progress = machine.progress
    for _ in range(2):  # the second pass finds what depends on the changes of the first
        blurred = machine.journal.blurred
        goes_round = Unknown(rest.cause, rest.place, rest.volatile)
        test = Condition(goes_round, machine.source, _header(node), vague=True)
        result = yield from branch(machine, test, one_pass, done)
        if result.kind:
            return result
        if machine.progress != progress or machine.journal.blurred == blurred:
            break
    is_settled = machine.progress == progress or isinstance(_header(node), ast.Constant)
    if isinstance(node, ast.While) and is_settled and advance(rest) is True:
        raise _interrupted(machine, node)
    return NEXT


def _interrupted(machine: Machine, node: ast.While) -> Exception:
    """A script that waits for ever is ended as its user would end it."""
    machine.node = node
    calls_something = any(isinstance(each, ast.Call) for each in own_nodes(node))
    if not machine.decisions.open and not calls_something:
        return LimitReached("the loop never ends")
    interrupt = Instance(exception_class("KeyboardInterrupt"), args=())
    interrupt.thrown = Thrown(machine.origin(), "the loop never ends")
    return Raised(interrupt)


def _has_exit(node: Loop) -> bool:
    exits = ast.Break | ast.Return | ast.Yield | ast.YieldFrom | ast.Raise
    return any(isinstance(each, exits) for each in own_nodes(node))


def _header(node: Loop) -> ast.expr:
    return node.test if isinstance(node, ast.While) else node.iter


def _why(machine: Machine, node: Loop, cause: str) -> Unknown:
    return Unknown(cause, machine.source.span(_header(node)))
