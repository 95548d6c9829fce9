"""Finds and calls the functions of a module that defines jobs but starts none."""

import ast
from collections.abc import Iterator

from flinklint.interpreter.bridge.escapes import makes_job
from flinklint.interpreter.bridge.inspection import mentions_of
from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.machine import Machine
from flinklint.interpreter.runtime.modules import load
from flinklint.interpreter.values.objects import Class, Function, Keywords, Module
from flinklint.interpreter.values.unknowns import Splat
from flinklint.provenance.unknown import Unknown


def find_builders(machine: Machine) -> list[str]:
    """The names of functions, and of methods as `Class.method`, that no other one calls."""
    builders = dict(_candidates(machine, _import(machine)))

    def is_called(name: str) -> bool:
        others = (other for other in builders.values() if other is not builders[name])
        return any(mentions_of(other).intersection(name.split(".")) for other in others)

    return [name for name in builders if not is_called(name)]


def call_builder(machine: Machine, name: str) -> None:
    outer, _, method = name.partition(".")
    target = _import(machine).names[outer]
    if isinstance(target, Class):
        instance = _call(machine, target, target.find("__init__"))
        _call(machine, machine.attribute(instance, method), target.find(method))
    else:
        _call(machine, target, target)


def _candidates(machine: Machine, module: Module) -> Iterator[tuple[str, Function]]:
    for name, value in module.names.items():
        scope = value.scope if isinstance(value, Function | Class) else None
        if scope is None or scope.module is not module:
            continue
        if isinstance(value, Function) and _builds(machine, value):
            yield name, value
        elif isinstance(value, Class) and not value.subclasses:
            yield from _methods(machine, name, value)


def _methods(machine: Machine, name: str, cls: Class) -> Iterator[tuple[str, Function]]:
    """Any public method may use an environment that the constructor makes."""
    keeps_environment = makes_job(machine, cls.find("__init__"))
    public = (member for each in cls.mro for member in each.names if not member.startswith("_"))
    for member in dict.fromkeys(public):
        method = cls.find(member)
        if isinstance(method, Function) and (keeps_environment or _builds(machine, method)):
            yield f"{name}.{member}", method


def _call(machine: Machine, callee: object, definition: object) -> object:
    """Call a function, a class or a bound method, whose parameters are those of `definition`."""
    if not isinstance(definition, Function):  # a generated or inherited constructor
        return machine.call(callee, [], {"**": Splat("**", (Unknown("the object's fields"),))})
    machine.node = definition.node
    first = 0 if callee is definition else 1  # after `self`
    keywords: Keywords = {}
    for parameter in definition.parameters()[first:]:
        value = _stand_in(machine, parameter)
        if value is ABSENT:
            cause = f"the argument `{parameter.arg}` of `{definition.name}`"
            value = definition.defaults.get(parameter.arg, Unknown(cause, machine.place()))
        keywords[parameter.arg] = value
    args = [keywords.pop(parameter.arg) for parameter in definition.node.args.posonlyargs[first:]]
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
