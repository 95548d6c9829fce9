"""What can be told about the script's functions and classes without running them."""

import ast
from collections.abc import Iterator

from flinklint.interpreter.host import FunctionFacts
from flinklint.interpreter.syntax.generators import own_nodes
from flinklint.interpreter.values.objects import Bound, Class, Function, Instance, Module, Scope

_MOST_FOLLOWED = 200


def facts_of(value: object, method: str) -> FunctionFacts:
    subject = value.function if isinstance(value, Bound) else value
    if isinstance(subject, Instance):
        subject = subject.cls
    if not isinstance(subject, Function | Class) or not subject.node or not subject.scope:
        return FunctionFacts()
    classes = subject.mro if isinstance(subject, Class) else []
    body = subject.find(method) if isinstance(subject, Class) else subject
    return FunctionFacts(
        readable=True,
        constant=isinstance(body, Function) and _is_constant(body),
        mentions=_all_mentions([subject, *classes]),
        methods=frozenset(
            name
            for cls in classes
            for name, member in cls.names.items()
            if isinstance(member, Function)
        ),
        place=subject.scope.source.place(subject.node),
    )


def mentions_of(subject: Function | Class) -> frozenset[str]:
    """The variable and attribute names in one definition."""
    return _names(subject)[0]


def _names(subject: Function | Class) -> tuple[frozenset[str], list[str]]:
    """All names that a definition mentions, and the variables that it reads but does not bind."""
    if subject.node is None or subject.scope is None:
        return frozenset(), []
    cache = subject.scope.source.mentions
    if subject.node not in cache:
        cache[subject.node] = _collect_names(subject.node)
    return cache[subject.node]


def _collect_names(definition: ast.AST) -> tuple[frozenset[str], list[str]]:
    read, bound, outer, attributes = (set[str]() for _ in range(4))
    nodes: list[object] = [definition]
    for node in nodes:  # three times as fast as ast.walk, and every user function comes here
        if type(node) is ast.Name:
            (read if type(node.ctx) is ast.Load else bound).add(node.id)
        elif type(node) is ast.Attribute:
            attributes.add(node.attr)
            if type(node.value) is ast.Name:
                attributes.add(f"{node.value.id}.{node.attr}")
            nodes.append(node.value)
        elif type(node) is list:
            nodes += node
        elif type(node) is ast.arg:
            bound.add(node.arg)
        elif type(node) is ast.Global or type(node) is ast.Nonlocal:
            outer.update(node.names)
        elif type(node) is not ast.Constant and isinstance(node, ast.AST):
            nodes += [getattr(node, field, None) for field in node._fields]
    return frozenset(read | bound | attributes), sorted((read - bound) | outer)


def free_values(subject: Function | Class) -> Iterator[object]:
    """The values of the outer variables that a definition names."""
    for name in _names(subject)[1]:
        scope: Scope | None = subject.scope
        while scope and (scope.is_class or name not in scope.names):
            scope = scope.parent
        if scope:
            yield scope.names[name]


def _all_mentions(todo: list[Function | Class]) -> frozenset[str]:
    seen: dict[Function | Class, frozenset[str]] = {}
    while todo and len(seen) < _MOST_FOLLOWED:
        subject = todo.pop()
        if subject in seen:
            continue
        seen[subject] = mentions_of(subject)
        for value in free_values(subject):
            members = value.names if isinstance(value, Module) else {}
            named = [value, *(members[name] for name in sorted(seen[subject] & members.keys()))]
            todo += [each for each in named if isinstance(each, Function | Class)]
    return frozenset().union(*seen.values())


def _is_constant(function: Function) -> bool:
    """Whether every `return` gives one expression that calls nothing and needs no argument."""
    node = function.node
    if isinstance(node, ast.Lambda):
        results: list[ast.expr | None] = [node.body]
    elif isinstance(node.body[-1], ast.Return):
        results = [each.value for each in own_nodes(node) if isinstance(each, ast.Return)]
    else:
        return False
    if results[0] is None or len({result and ast.dump(result) for result in results}) > 1:
        return False
    # Other statements might change what a name stands for, such as a counter.
    changing = ast.Call | ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr
    is_plain = not any(isinstance(each, changing) for each in own_nodes(node))
    fixed = {"self", *_names(function)[1]} if is_plain else set()
    return all(
        part.id in fixed if isinstance(part, ast.Name) else not isinstance(part, ast.Call)
        for part in ast.walk(results[0])
    )
