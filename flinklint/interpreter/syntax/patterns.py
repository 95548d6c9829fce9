"""`match`."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import branch, choose, is_narrow
from flinklint.interpreter.runtime.classes import is_instance
from flinklint.interpreter.runtime.subscripts import lookup
from flinklint.interpreter.runtime.truth import Answer, equal, every, same_object, some
from flinklint.interpreter.syntax.assignment import grouped_for
from flinklint.interpreter.syntax.scopes import store
from flinklint.interpreter.values.objects import NativeType, unwrapped
from flinklint.interpreter.values.signals import Flow, done
from flinklint.interpreter.values.unknowns import Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def match_cases(machine: Machine, subject: object, cases: Sequence[ast.match_case]) -> Flow:
    subject = machine.resolve(subject)
    if isinstance(subject, Either) and is_narrow(machine, [subject]):
        again = partial(match_cases, machine, subject, cases)
        return branch(machine, subject.test, again, again)
    for index, case in enumerate(cases):
        answer = _applies(machine, subject, case)
        if isinstance(answer, Unknown):
            return _either_case(machine, answer, subject, case, cases[index + 1 :])
        if answer:
            return machine.block(case.body)
    return done()


def _either_case(
    machine: Machine,
    answer: Unknown,
    subject: object,
    case: ast.match_case,
    rest: Sequence[ast.match_case],
) -> Flow:
    test = machine.condition(answer, _label(case))
    return branch(
        machine, test, lambda: machine.block(case.body), lambda: match_cases(machine, subject, rest)
    )


def _label(case: ast.match_case) -> ast.expr:
    """A node that spans `case PATTERN`."""
    label = ast.copy_location(ast.Constant(None), case.pattern)
    label.col_offset = max(0, label.col_offset - len("case "))
    return label


def _applies(machine: Machine, subject: object, case: ast.match_case) -> Answer:
    answer, guard = _matches(machine, subject, case.pattern), case.guard
    if answer is False or guard is None:
        return answer
    if isinstance(answer, Unknown):
        test = machine.condition(answer, _label(case))
        return machine.truth(
            choose(machine, test, lambda: machine.evaluate(guard), lambda: False, defaults=False)
        )
    return machine.truth(machine.evaluate(guard))


def _matches(machine: Machine, value: object, pattern: ast.pattern) -> Answer:
    value = machine.resolve(value)
    match pattern:
        case ast.MatchValue():
            return equal(machine, value, machine.evaluate(pattern.value))
        case ast.MatchSingleton():
            return same_object(machine, value, pattern.value)
        case ast.MatchOr():
            return some(machine, (_matches(machine, value, each) for each in pattern.patterns))
        case ast.MatchAs() | ast.MatchStar():
            inner = getattr(pattern, "pattern", None)
            answer = True if inner is None else _matches(machine, value, inner)
            if pattern.name and answer is not False:
                store(machine, pattern.name, value)
            return answer
    if isinstance(value, Unknown):
        for node in ast.walk(pattern):
            if name := getattr(node, "name", None) or getattr(node, "rest", None):
                store(machine, name, machine.derive("item", value, name))
        return machine.derive("matches", value, id(pattern))
    if isinstance(pattern, ast.MatchSequence):
        return _sequence(machine, unwrapped(value), pattern.patterns)
    if isinstance(pattern, ast.MatchMapping):
        return every(machine, _mapping(machine, unwrapped(value), pattern))
    assert isinstance(pattern, ast.MatchClass)
    return every(machine, _instance(machine, value, pattern))


def _sequence(machine: Machine, value: object, patterns: list[ast.pattern]) -> Answer:
    if not isinstance(value, list | tuple):
        return False
    items = grouped_for(patterns, list(value))
    answers = (_matches(machine, *pair) for pair in zip(items, patterns, strict=True))
    return len(items) == len(patterns) and every(machine, answers)


def _mapping(machine: Machine, value: object, pattern: ast.MatchMapping) -> Iterator[Answer]:
    if not isinstance(value, dict):
        yield False
        return
    keys = [machine.evaluate(key) for key in pattern.keys]
    for key, inner in zip(keys, pattern.patterns, strict=True):
        found = lookup(machine, value, key)
        yield found is not ABSENT and _matches(machine, found, inner)
    if pattern.rest:
        store(machine, pattern.rest, {key: item for key, item in value.items() if key not in keys})


def _instance(machine: Machine, value: object, pattern: ast.MatchClass) -> Iterator[Answer]:
    cls = machine.evaluate(pattern.cls)
    yield is_instance(machine, value, cls)
    if isinstance(cls, NativeType):
        yield from (_matches(machine, value, inner) for inner in pattern.patterns)
        return
    names = (
        machine.items(machine.find_attribute(cls, "__match_args__", ())) if pattern.patterns else []
    )
    if isinstance(names, Unknown):
        yield names
        return
    positional = zip(map(str, names), pattern.patterns, strict=False)
    for name, inner in (*positional, *zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True)):
        found = machine.find_attribute(value, name)
        yield found is not ABSENT and _matches(machine, found, inner)
