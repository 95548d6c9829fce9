"""Evaluates expressions. Chains of calls and of operators are followed without recursion."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.paths.branching import choose
from flinklint.interpreter.runtime.builtin_names import builtin
from flinklint.interpreter.runtime.containers import as_dict
from flinklint.interpreter.runtime.formatting import f_string
from flinklint.interpreter.runtime.modules import starred
from flinklint.interpreter.runtime.operators import binary, compare, unary
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.syntax import displays
from flinklint.interpreter.syntax.definitions import make_function
from flinklint.interpreter.syntax.generators import skip
from flinklint.interpreter.syntax.scopes import find_variable, mangled, store
from flinklint.interpreter.values.marks import (
    MarkedText,
    Marks,
    assumptions_of,
    resting_on,
    unmarked,
)
from flinklint.interpreter.values.objects import Args, Keywords
from flinklint.interpreter.values.unknowns import Derived, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def evaluate(machine: Machine, node: ast.expr) -> object:
    machine.tick()
    value = _EVALUATORS.get(type(node), _unsupported)(machine, node)
    return machine.resolve(value) if machine.uncertain else value


def _unsupported(machine: Machine, node: ast.expr) -> object:
    machine.node = node
    return machine.unknown()


def _constant(machine: Machine, node: ast.Constant) -> object:
    value = node.value
    if type(value) is str and (" " in value or "\n" in value):
        text = MarkedText(value)
        text.marks = Marks((), ((machine.scope.source, node),))
        return text
    return value


def _name(machine: Machine, node: ast.Name) -> object:
    value = find_variable(machine.scope, node.id)
    if value is ABSENT:
        machine.node = node
        value = builtin(machine, node.id)
    if value is ABSENT:
        value = starred(machine, machine.scope.module, node.id)
    if value is ABSENT:
        raise machine.error("NameError", f"`{node.id}` is not defined")
    return value


def _chain(machine: Machine, node: ast.expr) -> object:
    links: list[ast.Call | ast.Attribute | ast.Subscript] = []
    while isinstance(node, (ast.Call, ast.Attribute, ast.Subscript)):
        links.append(node)
        node = node.func if isinstance(node, ast.Call) else node.value
    value = evaluate(machine, node)
    machine.tick(len(links))
    for link in reversed(links):
        owner = value
        if isinstance(link, ast.Attribute):
            machine.node = link
            value = machine.attribute(value, mangled(machine.scope, link.attr))
        elif isinstance(link, ast.Call):
            args, keywords = _arguments(machine, link)
            machine.node = link
            value = machine.call(value, args, keywords)
        else:
            key = evaluate(machine, link.slice)
            machine.node = link
            value = get_item(machine, value, key)
        if machine.chosen and not isinstance(link, ast.Call):
            value = machine.read_from(value, owner)
        if machine.uncertain:
            value = machine.resolve(value)
    return value


def _arguments(machine: Machine, node: ast.Call) -> tuple[Args, Keywords]:
    args = displays.unpacked(machine, node.args)
    keywords: Keywords = {}
    for keyword in node.keywords:
        value = evaluate(machine, keyword.value)
        if keyword.arg:
            keywords[keyword.arg] = value
            continue
        mapping = as_dict(machine, machine.decided(value))
        if isinstance(mapping, Unknown):
            keywords["**"] = Splat("**", (mapping,))
        elif doubts := [key for key in mapping if isinstance(key, Unknown)]:
            keywords["**"] = Splat("**", (doubts[0], mapping))
        else:
            keywords.update({str(unmarked(key)): item for key, item in mapping.items()})
    return args, keywords


def _binary(machine: Machine, node: ast.expr) -> object:
    links: list[ast.BinOp] = []
    while isinstance(node, ast.BinOp):
        links.append(node)
        node = node.left
    value = evaluate(machine, node)
    for link in reversed(links):
        right = evaluate(machine, link.right)
        machine.node = link
        value = binary(machine, type(link.op), value, right)
    return value


def _unary(machine: Machine, node: ast.UnaryOp) -> object:
    value = evaluate(machine, node.operand)
    machine.node = node
    return unary(machine, type(node.op), value)


def _boolean(machine: Machine, node: ast.BoolOp, start: int = 0) -> object:
    stops_on = isinstance(node.op, ast.Or)
    passed: list[object] = []
    for index in range(start, len(node.values) - 1):
        value = evaluate(machine, node.values[index])
        answer = machine.truth(value)
        if isinstance(answer, Unknown):
            return resting_on(_either_operand(machine, node, index, value, answer), *passed)
        if answer is stops_on:
            return resting_on(value, *passed)
        passed.append(value)
    return resting_on(evaluate(machine, node.values[-1]), *passed)


def _either_operand(
    machine: Machine, node: ast.BoolOp, at: int, value: object, answer: Unknown
) -> object:
    test = machine.condition(answer, node.values[at])
    if isinstance(node.op, ast.And):
        return choose(
            machine, test, lambda: _boolean(machine, node, at + 1), lambda: value, defaults=False
        )
    is_condition = isinstance(value, Derived) and value.operation in ("not", "is", "==")
    return choose(
        machine, test, lambda: value, lambda: _boolean(machine, node, at + 1), not is_condition
    )


def _comparison(machine: Machine, node: ast.Compare) -> object:
    left = evaluate(machine, node.left)
    results = []
    for kind, operand in zip(node.ops, node.comparators, strict=True):
        right = evaluate(machine, operand)
        machine.node = node
        results.append(machine.read_from(compare(machine, type(kind), left, right), left))
        if len(node.ops) == 1 or machine.truth(results[-1]) is False:
            return results[-1]
        left = right
    undecided = [result for result in results if isinstance(result, Unknown)]
    return machine.derive("and", *undecided) if undecided else resting_on(True, *results)


def _conditional(machine: Machine, node: ast.IfExp) -> object:
    value = evaluate(machine, node.test)
    answer = machine.truth(value)
    if isinstance(answer, Unknown):
        test = machine.condition(answer, node.test)
        return choose(
            machine,
            test,
            lambda: evaluate(machine, node.body),
            lambda: evaluate(machine, node.orelse),
        )
    scope, premises = machine.scope, machine.scope.premises
    scope.premises += assumptions_of(value)
    try:
        chosen = evaluate(machine, node.body if answer else node.orelse)
        return machine.assuming(chosen, assumptions_of(value))
    finally:
        scope.premises = premises


def _named(machine: Machine, node: ast.NamedExpr) -> object:
    value, scope = evaluate(machine, node.value), machine.scope
    while scope.is_comprehension and scope.parent:
        scope = scope.parent
    store(machine, node.target.id, value, scope)
    return value


def _slice(machine: Machine, node: ast.Slice) -> object:
    return slice(
        *(evaluate(machine, part) if part else None for part in (node.lower, node.upper, node.step))
    )


def _nested_yield(machine: Machine, node: ast.Yield | ast.YieldFrom) -> object:
    """Evaluation cannot be suspended in the middle of an expression."""
    value = evaluate(machine, node.value) if node.value else None
    machine.node = node
    skip(machine, machine.unknown(), value)
    return machine.unknown()


_EVALUATORS: dict[type, Callable[[Machine, Any], object]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.Call: _chain,
    ast.Attribute: _chain,
    ast.Subscript: _chain,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _comparison,
    ast.IfExp: _conditional,
    ast.NamedExpr: _named,
    ast.Slice: _slice,
    ast.JoinedStr: f_string,
    ast.Lambda: make_function,
    ast.Await: lambda machine, node: evaluate(machine, node.value),
    ast.Yield: _nested_yield,
    ast.YieldFrom: _nested_yield,
    ast.List: displays.sequence,
    ast.Tuple: displays.sequence,
    ast.Set: displays.sequence,
    ast.Dict: displays.dictionary,
    ast.ListComp: displays.comprehension,
    ast.SetComp: displays.comprehension,
    ast.DictComp: displays.comprehension,
    ast.GeneratorExp: displays.comprehension,
}
