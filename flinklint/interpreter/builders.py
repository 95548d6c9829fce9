"""Finds and calls the functions of a module that defines jobs but starts none."""

import ast

from flinklint.interpreter.bridge.escapes import makes_job
from flinklint.interpreter.bridge.inspection import mentions_of
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.machine import Machine
from flinklint.interpreter.syntax.imports import load
from flinklint.interpreter.values.objects import Function, Keywords, Module
from flinklint.provenance.unknown import Unknown


def find_builders(m: Machine) -> list[str]:
    module = _import(m)
    builders = {
        name: value
        for name, value in module.names.items()
        if isinstance(value, Function) and value.scope.module is module and _builds(m, value)
    }
    return [
        name
        for name, builder in builders.items()
        if not any(
            name in mentions_of(other) for other in builders.values() if other is not builder
        )
    ]


def call_builder(m: Machine, name: str) -> None:
    function = _import(m).names[name]
    assert isinstance(function, Function)
    m.node = function.node
    keywords: Keywords = {}
    for parameter in function.parameters():
        value = _stand_in(m, parameter)
        if value is ABSENT:
            cause = f"the argument `{parameter.arg}` of `{name}`"
            value = function.defaults.get(parameter.arg, Unknown(cause, m.place()))
        keywords[parameter.arg] = value
    args = [keywords.pop(parameter.arg) for parameter in function.node.args.posonlyargs]
    m.call(function, args, keywords)


def _import(m: Machine) -> Module:
    return load(m, m.invocation.path.stem, m.invocation.path)


def _builds(m: Machine, function: Function) -> bool:
    if makes_job(m, function):
        return True
    return any(_stand_in(m, parameter) is not ABSENT for parameter in function.parameters())


def _stand_in(m: Machine, parameter: ast.arg) -> object:
    annotation = ast.unparse(parameter.annotation) if parameter.annotation else ""
    return m.host.stand_in(parameter.arg, annotation)
