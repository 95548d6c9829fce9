"""`def`, `lambda` and `class`."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.inheritance import Super
from flinklint.interpreter.syntax.scopes import entered, mangled, store
from flinklint.interpreter.values.objects import Class, Function, Instance, Keywords, NativeType
from flinklint.interpreter.values.signals import ITEMS_PER_STEP, finish
from flinklint.interpreter.values.unknowns import Derived, Either
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def make_function(
    machine: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
) -> Function:
    signature = node.args
    positional = [*signature.posonlyargs, *signature.args]
    pairs = [
        *zip(
            positional[len(positional) - len(signature.defaults) :], signature.defaults, strict=True
        ),
        *zip(signature.kwonlyargs, signature.kw_defaults, strict=True),
    ]
    defaults = {parameter.arg: machine.evaluate(value) for parameter, value in pairs if value}
    return Function(node, machine.scope, defaults)


def define(machine: Machine, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
    decorators = [(each, machine.evaluate(each)) for each in node.decorator_list]
    for parameter in getattr(node, "type_params", ()):
        machine.scope.names.setdefault(parameter.name, machine.unknown("a type parameter"))
    value = (
        _make_class(machine, node)
        if isinstance(node, ast.ClassDef)
        else make_function(machine, node)
    )
    for machine.node, decorator in reversed(decorators):
        if isinstance(decorator, Unknown) and not isinstance(decorator, Either):
            value = _decorated_blindly(machine, decorator, value)
        else:
            value = machine.call(decorator, [value], {})
    store(machine, node.name, value)


def _decorated_blindly(machine: Machine, decorator: Unknown, value: object) -> object:
    """An unreadable decorator is taken to call what it decorates, maybe with more arguments."""
    if isinstance(value, Function):
        value.has_unknown_caller = True
    elif isinstance(value, Class) and value.scope:
        value.foreign.append(decorator)
    return value


def _make_class(machine: Machine, node: ast.ClassDef) -> object:
    bases = [_base(machine.evaluate(base)) for base in node.bases]
    keywords = {each.arg or "**": machine.evaluate(each.value) for each in node.keywords}
    scope = machine.scope.child()
    scope.is_class, scope.class_name = True, node.name
    scope.names.update(__module__=scope.module.name, __doc__=ast.get_docstring(node, clean=False))
    with entered(machine, scope):
        finish(machine.block(node.body))
    machine.node = node
    members = {mangled(scope, name): value for name, value in scope.names.items()}
    cls = new_class(machine, node.name, bases, members)
    cls.node, cls.scope, scope.defined = node, scope, cls
    metaclass = keywords.pop("metaclass", None)
    if isinstance(metaclass, Class):
        cls.metaclass = metaclass
    announce(machine, cls, bases, keywords)
    return cls


def _base(value: object) -> object:
    """`Base[T]` inherits from `Base`."""
    is_generic = isinstance(value, Derived) and value.operation == "item"
    return value.operands[0] if is_generic and isinstance(value, Derived) else value


def new_class(machine: Machine, name: str, bases: list[object], names: Keywords) -> Class:
    cls = Class(name, names)
    own = [base for base in bases if isinstance(base, Class)]
    cls.mro += _linearised(machine, [*(list(base.mro) for base in own), list(own)])
    for base in bases:
        for each in base.foreign if isinstance(base, Class) else [base]:
            is_object = isinstance(each, NativeType) and each.python is object
            if not is_object and not any(each is other for other in cls.foreign):
                cls.foreign.append(each)
    for base in reversed(own):
        cls.fields |= base.fields
    cls.metaclass = next((base.metaclass for base in own if base.metaclass), None)
    return cls


def announce(machine: Machine, cls: Class, bases: list[object], keywords: Keywords) -> None:
    """Call the hooks that Python calls for a new class."""
    for base in bases:
        if isinstance(base, Class) and base.scope:
            base.subclasses.append(cls)
    for name, member in list(cls.names.items()):
        if isinstance(member, Instance):
            machine.call_special(member, "__set_name__", cls, name)
    machine.call(machine.attribute(Super(cls, cls), "__init_subclass__"), [], keywords)
    if cls.metaclass:
        described = [cls.name, tuple(bases), cls.names]
        for hook, receiver in (("__new__", cls.metaclass), ("__init__", cls)):
            if (method := cls.metaclass.find(hook)) is not ABSENT:
                outer, machine.defining = machine.defining, cls
                machine.call(method, [receiver, *described], {})
                machine.defining = outer


def _linearised(machine: Machine, lines: list[list[Class]]) -> list[Class]:
    """Python's C3 merge."""
    order: list[Class] = []
    while lines := [line for line in lines if line]:
        machine.tick(len(lines[0]) // ITEMS_PER_STEP)
        heads = (line[0] for line in lines if not any(line[0] in other[1:] for other in lines))
        head = next(heads, None)
        if head is None:
            raise machine.error("TypeError", "the base classes have no consistent order")
        order.append(head)
        lines = [line[1:] if line[0] is head else line for line in lines]
    return order
