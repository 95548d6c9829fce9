"""Finds and calls the functions of a module that defines jobs but starts none."""

import ast
from collections.abc import Iterator

from flinklint.interpreter.bridge.escapes import makes_job
from flinklint.interpreter.bridge.inspection import mentions_of
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.machine import Machine
from flinklint.interpreter.syntax.imports import load
from flinklint.interpreter.values.objects import Class, Function, Keywords, Module
from flinklint.interpreter.values.unknowns import Splat
from flinklint.provenance.unknown import Unknown


def find_builders(machine: Machine) -> list[str]:
    """The names of functions, and of methods as `Class.method`, that no other one calls."""
    builders = dict(_candidates(machine, _import(machine)))
    return [
        name
        for name, builder in builders.items()
        if not any(
            name.rpartition(".")[2] in mentions_of(other)
            or name.partition(".")[0] in mentions_of(other)
            for other in builders.values()
            if other is not builder
        )
    ]


def call_builder(machine: Machine, name: str) -> None:
    outer, _, method = name.partition(".")
    target = _import(machine).names[outer]
    if isinstance(target, Class):
        instance = _call_with_stand_ins(machine, target, target.find("__init__"), bound=True)
        _call_with_stand_ins(
            machine, machine.attribute(instance, method), target.find(method), bound=True
        )
    else:
        _call_with_stand_ins(machine, target, target, bound=False)


def _candidates(machine: Machine, module: Module) -> Iterator[tuple[str, Function]]:
    for name, value in module.names.items():
        if (
            not isinstance(value, Function | Class)
            or not value.scope
            or value.scope.module is not module
        ):
            continue
        if isinstance(value, Function):
            yield from [(name, value)] if _builds(machine, value) else []
        elif not value.subclasses:
            yield from _methods(machine, name, value)


def _methods(machine: Machine, name: str, cls: Class) -> Iterator[tuple[str, Function]]:
    """Any public method may use an environment that the constructor makes."""
    keeps_environment = makes_job(machine, cls.find("__init__"))
    for member in dict.fromkeys(member for each in cls.mro for member in each.names):
        method = cls.find(member)
        is_public = not member.startswith("_")
        if (
            is_public
            and isinstance(method, Function)
            and (keeps_environment or _builds(machine, method))
        ):
            yield f"{name}.{member}", method


def _call_with_stand_ins(
    machine: Machine, callee: object, definition: object, bound: bool
) -> object:
    if not isinstance(definition, Function):  # a generated or inherited constructor
        return machine.call(callee, [], {"**": Splat("**", (Unknown("the object's fields"),))})
    machine.node = definition.node
    keywords: Keywords = {}
    for parameter in definition.parameters()[bound:]:
        value = _stand_in(machine, parameter)
        if value is ABSENT:
            cause = f"the argument `{parameter.arg}` of `{definition.name}`"
            value = definition.defaults.get(parameter.arg, Unknown(cause, machine.place()))
        keywords[parameter.arg] = value
    args = [keywords.pop(parameter.arg) for parameter in definition.node.args.posonlyargs[bound:]]
    return machine.call(callee, args, keywords)


def _import(machine: Machine) -> Module:
    return load(machine, machine.invocation.path.stem, machine.invocation.path)


def _builds(machine: Machine, function: Function) -> bool:
    if makes_job(machine, function):
        return True
    return any(_stand_in(machine, parameter) is not ABSENT for parameter in function.parameters())


def _stand_in(machine: Machine, parameter: ast.arg) -> object:
    annotation = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return machine.host.stand_in(parameter.arg, annotation)
