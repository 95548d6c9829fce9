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
    Kind,
    LimitReached,
    Raised,
    done,
)
from flinklint.interpreter.values.unknowns import Derived, Either, Test
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

Loop = ast.For | ast.AsyncFor | ast.While

_IDLE_STEPS = limits.EVALUATION_STEPS // 10  # a loop that builds nothing for so long makes data
_MOST_JUMPS = 32  # passes that an unknown condition may have ended
_PASS = {Kind.CONTINUE: Kind.NEXT}
_LOOP = {Kind.BREAK: Kind.NEXT, Kind.OUTER_BREAK: Kind.BREAK}


def for_loop(m: Machine, node: ast.For | ast.AsyncFor) -> Flow:
    return _over(m, node, m.evaluate(node.iter))


def _over(m: Machine, node: ast.For | ast.AsyncFor, iterable: object) -> Flow:
    iterable = m.resolve(iterable)
    if isinstance(iterable, Either) and is_narrow(m, [iterable]):
        again = partial(_over, m, node, iterable)
        return branch(m, iterable.test, again, again, defaults=False)
    items = m.iterate(iterable)

    def advance() -> Answer:
        m.node = node.iter
        try:
            item = next(items, ABSENT)
        except Indefinite as end:
            return end.rest
        if item is not ABSENT:
            assign(m, node.target, item)
        return item is not ABSENT

    def advance_blindly(rest: Unknown) -> Answer:
        assign(m, node.target, Derived("item", (rest, iterable)))
        return rest

    return region(m, _passes(m, node, advance, advance_blindly), _LOOP)


def while_loop(m: Machine, node: ast.While) -> Flow:
    def advance(_: Unknown | None = None) -> Answer:
        return m.truth(m.evaluate(node.test))

    return region(m, _passes(m, node, advance, advance), _LOOP)


def _passes(
    m: Machine, node: Loop, advance: Callable[[], Answer], blindly: Callable[[Unknown], Answer]
) -> Flow:
    is_endless = isinstance(node, ast.While) and isinstance(node.test, ast.Constant)
    jumps = m.decisions.jumps + (2 if is_endless else _MOST_JUMPS)
    progress, idle_from = m.progress, m.steps
    more = advance()
    if more is True and is_endless and not _has_exit(node):
        more = _why(m, node, "when the script is stopped")
    while more is True:
        result = yield from region(m, m.block(node.body), _PASS)
        if result.kind:
            return result
        if progress != m.progress:
            progress, idle_from = m.progress, m.steps
        more = advance()
        if more is True and idle_from - m.steps > _IDLE_STEPS:
            more = _why(m, node, "more passes of a loop than can be followed")
        elif more is True and m.decisions.jumps >= jumps:
            more = _why(m, node, "which pass of a loop is the last")
    if isinstance(more, Unknown):
        result = yield from _summarise(m, node, more, blindly)
        if result.kind:
            return result
    return (yield from region(m, m.block(node.orelse), {Kind.BREAK: Kind.OUTER_BREAK}))


def _summarise(m: Machine, node: Loop, rest: Unknown, advance: Callable[[Unknown], Answer]) -> Flow:
    """Make unknown whatever more passes would change. One that touches the graph is kept."""

    def one_pass() -> Flow:
        return done() if advance(rest) is False else region(m, m.block(node.body), _PASS)

    progress = m.progress
    for _ in range(2):  # the second pass finds what depends on the changes of the first
        blurred = m.journal.blurred
        goes_round = Unknown(rest.cause, rest.place, rest.volatile)
        test = Test(goes_round, m.source, _header(node), vague=True)
        result = yield from branch(m, test, one_pass, done)
        if result.kind:
            return result
        if m.progress != progress or m.journal.blurred == blurred:
            break
    is_settled = m.progress == progress or isinstance(_header(node), ast.Constant)
    if isinstance(node, ast.While) and is_settled and advance(rest) is True:
        raise _interrupted(m, node)
    return NEXT


def _interrupted(m: Machine, node: ast.While) -> Exception:
    """A script that waits for ever is ended as its user would end it."""
    m.node = node
    if not m.decisions.open and not any(isinstance(n, ast.Call) for n in own_nodes(node)):
        return LimitReached("the loop never ends")
    interrupt = Instance(exception_class("KeyboardInterrupt"), args=())
    interrupt.thrown = Thrown(m.origin(), "the loop never ends")
    return Raised(interrupt)


def _has_exit(node: Loop) -> bool:
    exits = ast.Break | ast.Return | ast.Yield | ast.YieldFrom | ast.Raise
    return any(isinstance(each, exits) for each in own_nodes(node))


def _header(node: Loop) -> ast.expr:
    return node.test if isinstance(node, ast.While) else node.iter


def _why(m: Machine, node: Loop, cause: str) -> Unknown:
    return Unknown(cause, m.source.span(_header(node)))
