"""`def`, `lambda` and `class`."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.inheritance import Super
from flinklint.interpreter.syntax.scopes import entered, mangled, store
from flinklint.interpreter.values.objects import Class, Function, Instance, Keywords, NativeType
from flinklint.interpreter.values.signals import finish
from flinklint.interpreter.values.unknowns import Derived, Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def make_function(
    m: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
) -> Function:
    signature = node.args
    positional = [*signature.posonlyargs, *signature.args]
    pairs = [
        *zip(
            positional[len(positional) - len(signature.defaults) :], signature.defaults, strict=True
        ),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    ]
    defaults = {parameter.arg: m.evaluate(value) for parameter, value in pairs if value}
    return Function(node, m.scope, defaults)


def define(m: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
    decorators = [(each, m.evaluate(each)) for each in node.decorator_list]
    for parameter in getattr(node, "type_params", ()):
        m.scope.names.setdefault(parameter.name, m.unknown("a type parameter"))
    value = _make_class(m, node) if isinstance(node, ast.ClassDef) else make_function(m, node)
    for m.node, decorator in reversed(decorators):
        if isinstance(decorator, Unknown) and not isinstance(decorator, Either):
            value = _decorated_blindly(m, decorator, value)
        else:
            value = m.call(decorator, [value], {})
    store(m, node.name, value)


def _decorated_blindly(m: Machine, decorator: Unknown, value: object) -> object:
    """An unreadable decorator is taken to call what it decorates, maybe with more arguments."""
    if isinstance(value, Function):
        value.loose = True
    elif isinstance(value, Class) and value.scope:
        value.foreign.append(decorator)
    return value


def _make_class(m: Machine, node: ast.ClassDef) -> object:
    bases = [_base(m.evaluate(base)) for base in node.bases]
    keywords = {each.arg or "**": m.evaluate(each.value) for each in node.keywords}
    scope = m.scope.child()
    scope.is_class, scope.class_name = True, node.name
    scope.names.update(__module__=scope.module.name, __doc__=None)
    with entered(m, scope):
        finish(m.block(node.body))
    m.node = node
    cls = new_class(m, node.name, bases, {mangled(scope, k): v for k, v in scope.names.items()})
    cls.node, cls.scope, scope.defined = node, scope, cls
    metaclass = keywords.pop("metaclass", None)
    if isinstance(metaclass, Class):
        cls.metaclass = metaclass
    announce(m, cls, bases, keywords)
    return cls


def _base(value: object) -> object:
    """`Base[T]` inherits from `Base`."""
    is_generic = isinstance(value, Derived) and value.operation == "item"
    return value.operands[0] if is_generic and isinstance(value, Derived) else value


def new_class(m: Machine, name: str, bases: list[object], names: Keywords) -> Class:
    cls = Class(name, names)
    own = [base for base in bases if isinstance(base, Class)]
    cls.mro += _linearised(m, [*(list(base.mro) for base in own), list(own)])
    for base in bases:
        for each in base.foreign if isinstance(base, Class) else [base]:
            is_object = isinstance(each, NativeType) and each.python is object
            if not is_object and not any(each is other for other in cls.foreign):
                cls.foreign.append(each)
    for base in reversed(own):
        cls.fields |= base.fields
    cls.metaclass = next((base.metaclass for base in own if base.metaclass), None)
    return cls


def announce(m: Machine, cls: Class, bases: list[object], keywords: Keywords) -> None:
    """Call the hooks that Python calls for a new class."""
    for base in bases:
        if isinstance(base, Class) and base.scope:
            base.subclasses.append(cls)
    for name, member in list(cls.names.items()):
        if isinstance(member, Instance):
            m.special(member, "__set_name__", cls, name)
    m.call(m.attribute(Super(cls, cls), "__init_subclass__"), [], keywords)
    if cls.metaclass:
        described = [cls.name, tuple(bases), cls.names]
        for hook, receiver in (("__new__", cls.metaclass), ("__init__", cls)):
            if (method := cls.metaclass.find(hook)) is not ABSENT:
                outer, m.defining = m.defining, cls
                m.call(method, [receiver, *described], {})
                m.defining = outer


def _linearised(m: Machine, lines: list[list[Class]]) -> list[Class]:
    """Python's C3 merge."""
    order: list[Class] = []
    while lines := [line for line in lines if line]:
        m.tick(len(lines[0]) >> 3)
        heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        head = next(heads, None)
        if head is None:
            raise m.error("TypeError", "the base classes have no consistent order")
        order.append(head)
        lines = [line[1:] if line[0] is head else line for line in lines]
    return order
