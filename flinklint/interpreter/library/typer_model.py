"""`typer`, whose options are the parameters of a function."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.library.annotations import TO_BOOLEAN, converter, evaluate_in
from flinklint.interpreter.library.click_model import (
    Command,
    command_name,
    from_environment,
    layers,
    switches,
)
from flinklint.interpreter.library.command_line import Option
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.values.objects import Builtin, Function, Keywords, LibraryObject

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Parameter(LibraryObject):
    """`typer.Option(...)` or `typer.Argument(...)`."""

    def __init__(self, is_option: bool, args: Sequence[object], settings: Keywords) -> None:
        self.is_option = is_option
        self.args = args
        self.settings = settings


class Application(Command):
    def _options(self, machine: Machine) -> list[Option]:
        return [
            option
            for function in list(layers(machine, self.function))[-1:]
            for parameter in function.parameters()
            for option in _options(machine, function, parameter)
        ]

    def command(self, machine: Machine, /, name: object = None, **_: object) -> object:
        def register(machine: Machine, function: object) -> object:
            self.add_command(machine, Application(function, command_name(machine, function, name)))
            return function

        return Builtin(register)

    def callback(self, machine: Machine, /, **_: object) -> object:
        def register(machine: Machine, function: object) -> object:
            self.function = function
            return function

        return Builtin(register)

    def add_typer(
        self, machine: Machine, other: Application, /, name: object = None, **_: object
    ) -> None:
        self.add_command(machine, other, name)


def _options(machine: Machine, function: Function, parameter: ast.arg) -> list[Option]:
    default = function.defaults.get(parameter.arg, ...)
    info = default if isinstance(default, Parameter) else _annotated(machine, function, parameter)
    args = list(info.args) if info else []
    if isinstance(default, Parameter):
        default = args.pop(0) if args else default.settings.get("default", ...)
    is_option = info.is_option if info else default is not ...
    dashed = parameter.arg.replace("_", "-")
    convert = converter(machine, function.scope, parameter.annotation)
    usual = f"--{dashed}/--no-{dashed}" if convert is TO_BOOLEAN else f"--{dashed}"
    flags = tuple(str(arg) for arg in args or [usual]) if is_option else ()
    settings = info.settings if info else {}
    required = default is ... or "callback" in settings
    option = Option(
        parameter.arg, flags, machine.place(), None if required else default, required, convert
    )
    option = from_environment(machine, option, settings.get("envvar"))
    return switches(option, flags) if convert is TO_BOOLEAN and flags else [option]


def _annotated(machine: Machine, function: Function, parameter: ast.arg) -> Parameter | None:
    calls = ast.walk(parameter.annotation) if parameter.annotation else ()
    values = (
        evaluate_in(machine, function.scope, each) for each in calls if isinstance(each, ast.Call)
    )
    return next((value for value in values if isinstance(value, Parameter)), None)


def _parameter(is_option: bool) -> Builtin:
    return Builtin(
        lambda machine, /, *args, **more: Parameter(is_option, args, more),
        "Option",
        takes_unknowns=True,
    )


MODULES = {
    "typer": {
        "Typer": Builtin(lambda machine, /, name="", **_: Application(None, name), "Typer"),
        "run": Builtin(lambda machine, function: Application(function, "").main(machine), "run"),
        "Option": _parameter(is_option=True),
        "Argument": _parameter(is_option=False),
        **dict.fromkeys(("echo", "secho"), BUILTINS["print"]),
    }
}
