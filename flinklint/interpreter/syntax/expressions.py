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
from flinklint.interpreter.runtime.operators import binary, compare, unary
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.syntax import displays
from flinklint.interpreter.syntax.definitions import make_function
from flinklint.interpreter.syntax.generators import skip
from flinklint.interpreter.syntax.imports import starred
from flinklint.interpreter.syntax.scopes import find_variable, mangled, store
from flinklint.interpreter.values.marks import Marks, Text, assumptions_of, bare, resting_on
from flinklint.interpreter.values.objects import Args, Keywords
from flinklint.interpreter.values.unknowns import Derived, Splat
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def evaluate(m: Machine, node: ast.expr) -> object:
    m.tick()
    value = _EVALUATORS.get(type(node), _unsupported)(m, node)
    return m.resolve(value) if m.uncertain else value


def _unsupported(m: Machine, node: ast.expr) -> object:
    m.node = node
    return m.unknown()


def _constant(m: Machine, node: ast.Constant) -> object:
    value = node.value
    if type(value) is str and (" " in value or "\n" in value):
        text = Text(value)
        text.marks = Marks((), ((m.scope.source, node),))
        return text
    return value


def _name(m: Machine, node: ast.Name) -> object:
    value = find_variable(m.scope, node.id)
    if value is ABSENT:
        m.node = node
        value = builtin(m, node.id)
    if value is ABSENT:
        value = starred(m, m.scope.module, node.id)
    if value is ABSENT:
        raise m.error("NameError", f"`{node.id}` is not defined")
    return value


def _chain(m: Machine, node: ast.expr) -> object:
    links: list[ast.Call | ast.Attribute | ast.Subscript] = []
    while isinstance(node, (ast.Call, ast.Attribute, ast.Subscript)):
        links.append(node)
        node = node.func if isinstance(node, ast.Call) else node.value
    value = evaluate(m, node)
    m.tick(len(links))
    for link in reversed(links):
        if isinstance(link, ast.Attribute):
            m.node = link
            value = m.attribute(value, mangled(m.scope, link.attr))
        elif isinstance(link, ast.Call):
            args, keywords = _arguments(m, link)
            m.node = link
            value = m.call(value, args, keywords)
        else:
            key = evaluate(m, link.slice)
            m.node = link
            value = get_item(m, value, key)
        if m.uncertain:
            value = m.resolve(value)
    return value


def _arguments(m: Machine, node: ast.Call) -> tuple[Args, Keywords]:
    args = displays.unpacked(m, node.args)
    keywords: Keywords = {}
    for keyword in node.keywords:
        value = evaluate(m, keyword.value)
        if keyword.arg:
            keywords[keyword.arg] = value
            continue
        mapping = as_dict(m, m.decided(value))
        if isinstance(mapping, Unknown):
            keywords["**"] = Splat("**", (mapping,))
        elif doubts := [key for key in mapping if isinstance(key, Unknown)]:
            keywords["**"] = Splat("**", (doubts[0], mapping))
        else:
            keywords.update({str(bare(key)): item for key, item in mapping.items()})
    return args, keywords


def _binary(m: Machine, node: ast.expr) -> object:
    links: list[ast.BinOp] = []
    while isinstance(node, ast.BinOp):
        links.append(node)
        node = node.left
    value = evaluate(m, node)
    for link in reversed(links):
        right = evaluate(m, link.right)
        m.node = link
        value = binary(m, type(link.op), value, right)
    return value


def _unary(m: Machine, node: ast.UnaryOp) -> object:
    value = evaluate(m, node.operand)
    m.node = node
    return unary(m, type(node.op), value)


def _boolean(m: Machine, node: ast.BoolOp, start: int = 0) -> object:
    stops_on = isinstance(node.op, ast.Or)
    passed: list[object] = []
    for index in range(start, len(node.values) - 1):
        value = evaluate(m, node.values[index])
        answer = m.truth(value)
        if isinstance(answer, Unknown):
            return resting_on(_either_operand(m, node, index, value, answer), *passed)
        if answer is stops_on:
            return resting_on(value, *passed)
        passed.append(value)
    return resting_on(evaluate(m, node.values[-1]), *passed)


def _either_operand(
    m: Machine, node: ast.BoolOp, at: int, value: object, answer: Unknown
) -> object:
    test = m.test(answer, node.values[at])
    if isinstance(node.op, ast.And):
        return choose(m, test, lambda: _boolean(m, node, at + 1), lambda: value, defaults=False)
    is_condition = isinstance(value, Derived) and value.operation in ("not", "is", "==")
    return choose(m, test, lambda: value, lambda: _boolean(m, node, at + 1), not is_condition)


def _comparison(m: Machine, node: ast.Compare) -> object:
    left = evaluate(m, node.left)
    results = []
    for kind, operand in zip(node.ops, node.comparators, strict=True):
        right = evaluate(m, operand)
        m.node = node
        results.append(compare(m, type(kind), left, right))
        if len(node.ops) == 1 or m.truth(results[-1]) is False:
            return results[-1]
        left = right
    open_ = [result for result in results if isinstance(result, Unknown)]
    return m.derive("and", *open_) if open_ else resting_on(True, *results)


def _conditional(m: Machine, node: ast.IfExp) -> object:
    value = evaluate(m, node.test)
    answer = m.truth(value)
    if isinstance(answer, Unknown):
        test = m.test(answer, node.test)
        return choose(m, test, lambda: evaluate(m, node.body), lambda: evaluate(m, node.orelse))
    scope, premises = m.scope, m.scope.premises
    scope.premises += assumptions_of(value)
    try:
        return resting_on(evaluate(m, node.body if answer else node.orelse), value)
    finally:
        scope.premises = premises


def _named(m: Machine, node: ast.NamedExpr) -> object:
    value, scope = evaluate(m, node.value), m.scope
    while scope.is_comprehension and scope.parent:
        scope = scope.parent
    store(m, node.target.id, value, scope)
    return value


def _slice(m: Machine, node: ast.Slice) -> object:
    return slice(
        *(evaluate(m, part) if part else None for part in (node.lower, node.upper, node.step))
    )


def _nested_yield(m: Machine, node: ast.Yield | ast.YieldFrom) -> object:
    """Evaluation cannot be suspended in the middle of an expression."""
    value = evaluate(m, node.value) if node.value else None
    m.node = node
    skip(m, m.unknown(), value)
    return m.unknown()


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
    ast.Await: lambda m, node: evaluate(m, node.value),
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
