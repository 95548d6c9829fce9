"""Finds and calls the functions of a module that defines jobs but starts none."""

import ast

from flinklint.interpreter.bridge.escapes import makes_job
from flinklint.interpreter.bridge.inspection import mentions_of
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.machine import Machine
from flinklint.interpreter.syntax.imports import load
from flinklint.interpreter.values.objects import Function, Keywords, Module
from flinklint.provenance.unknown import Unknown


def find_builders(machine: Machine) -> list[str]:
    module = _import(machine)
    builders = {
        name: value
        for name, value in module.names.items()
        if isinstance(value, Function) and value.scope.module is module and _builds(machine, value)
    }
    return [
        name
        for name, builder in builders.items()
        if not any(
            name in mentions_of(other) for other in builders.values() if other is not builder
        )
    ]


def call_builder(machine: Machine, name: str) -> None:
    function = _import(machine).names[name]
    assert isinstance(function, Function)
    machine.node = function.node
    keywords: Keywords = {}
    for parameter in function.parameters():
        value = _stand_in(machine, parameter)
        if value is ABSENT:
            cause = f"the argument `{parameter.arg}` of `{name}`"
            value = function.defaults.get(parameter.arg, Unknown(cause, machine.place()))
        keywords[parameter.arg] = value
    args = [keywords.pop(parameter.arg) for parameter in function.node.args.posonlyargs]
    machine.call(function, args, keywords)


def _import(machine: Machine) -> Module:
    return load(machine, machine.invocation.path.stem, machine.invocation.path)


def _builds(machine: Machine, function: Function) -> bool:
    if makes_job(machine, function):
        return True
    return any(_stand_in(machine, parameter) is not ABSENT for parameter in function.parameters())


def _stand_in(machine: Machine, parameter: ast.arg) -> object:
    annotation = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return machine.host.stand_in(parameter.arg, annotation)
