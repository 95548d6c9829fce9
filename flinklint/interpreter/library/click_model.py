"""`click`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.library.annotations import TO_BOOLEAN
from flinklint.interpreter.library.command_line import Option, dispatch, parse, words_of
from flinklint.interpreter.library.environment import read_variable
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.exceptions import exit_script
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import (
    Builtin,
    Class,
    Function,
    Instance,
    LibraryObject,
    builtins_of,
)
from flinklint.interpreter.values.unknowns import Harmless
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_OPTIONS, _PASSED = ".options", ".passed"  # kept on the function, where no script can name them


class Command(LibraryObject):
    """A command, or a group if it has `commands`."""

    def __init__(self, function: object, name: str) -> None:
        self.function = function
        self.title = name
        self.commands: dict[str, Command] = {}

    def _options(self, machine: Machine) -> list[Option]:
        return _declared(machine, self.function)

    def command(self, machine: Machine, /, name: object = None, **_: object) -> object:
        def register(machine: Machine, function: object) -> object:
            made = _command(machine, function, None if name is function else name)
            self.add_command(machine, made)
            return made

        return register(machine, name) if isinstance(name, Function) else Builtin(register)

    def add_command(self, machine: Machine, command: Command, name: object = None) -> None:
        self.commands[str(name or command.title)] = command

    def main(self, machine: Machine, /, args: object = None, **settings: object) -> object:
        machine.state(_context).names["obj"] = settings.get("obj")
        result = self._run(machine, words_of(machine, args))
        return exit_script(machine) if settings.get("standalone_mode", True) else result

    def _run(self, machine: Machine, words: list[str]) -> object:
        def run(name: str | None, words: list[str]) -> object:
            values, rest = parse(machine, self._options(machine), words)
            result = None
            if self.function is not None:
                result = machine.call(self.function, _passed(machine, self.function), values)
            return result if name is None else self.commands[name]._run(machine, rest)

        if self.commands:
            return dispatch(machine, list(self.commands), words, run)
        return run(None, words)

    def contents(self) -> list[object]:
        return [self.function, *self.commands.values()]

    group = command
    on_call = main


class Declared(LibraryObject):
    def __init__(self, options: list[Option]) -> None:
        self.options = options


def layers(machine: Machine, function: object) -> Iterator[Function]:
    """A function, and those that it wraps."""
    while isinstance(function, Function):
        yield function
        function = function.names.get("__wrapped__")
        machine.tick()


def _declared(machine: Machine, function: object) -> list[Option]:
    """Decorators apply from the bottom, and may wrap the function in between."""
    found = (layer.names.get(_OPTIONS) for layer in layers(machine, function))
    return [option for each in found if isinstance(each, Declared) for option in each.options]


def command_name(machine: Machine, function: object, name: object) -> str:
    return str(name or str(machine.attribute(function, "__name__")).lower().replace("_", "-"))


def _command(machine: Machine, function: object, name: object) -> Command:
    return Command(function, command_name(machine, function, name))


def from_environment(machine: Machine, option: Option, variable: object) -> Option:
    """An option whose default may come from an environment variable."""
    variable = variable[0] if isinstance(variable, list | tuple) and variable else variable
    if not isinstance(variable, str):
        return option
    value = read_variable(machine, variable, option.default)
    return option._replace(default=value, required=option.required and isinstance(value, Unknown))


def switches(option: Option, declarations: Sequence[str]) -> list[Option]:
    """A boolean option, from declarations such as `--audit/--no-audit`."""
    on, off = zip(*(each.partition("/")[::2] for each in declarations), strict=True)
    option = option._replace(action="store_const", const=True, convert=TO_BOOLEAN, flags=on)
    opposite = option._replace(flags=tuple(flag.strip() for flag in off if flag), const=False)
    return [option, opposite] if opposite.flags else [option]


def _parameter(machine: Machine, /, *names: str, **settings: Any) -> object:
    """`click.option` and `click.argument`."""
    flags = tuple(str(name) for name in names if name.startswith("-"))
    is_switch = bool(settings.get("is_flag")) or any("/" in flag for flag in flags)
    option = Option(_parameter_name(names), flags, machine.place())
    option = _with_settings(machine, option, settings, is_switch)
    option = from_environment(machine, option, settings.get("envvar"))
    options = switches(option, flags) if is_switch else [option]

    def attach(machine: Machine, function: object) -> object:
        target = function.function if isinstance(function, Command) else function
        assert isinstance(target, Function)
        earlier = target.names.get(_OPTIONS)
        target.names[_OPTIONS] = Declared(options + getattr(earlier, "options", []))
        return function

    return Builtin(attach)


def _parameter_name(names: Sequence[str]) -> str:
    """A plain word if there is one, else the first long flag, else the first short one."""
    chosen = min(names, key=lambda name: (name.startswith("-"), not name.startswith("--")))
    return chosen.partition("/")[0].lstrip("-").replace("-", "_").lower()


def _with_settings(
    machine: Machine, option: Option, settings: dict[str, Any], is_switch: bool
) -> Option:
    action = "count" if settings.get("count") else "append" if settings.get("multiple") else "store"
    usual = False if is_switch else {"count": 0, "append": (), "store": None}[action]
    default = settings.get("default", usual)
    if isinstance(default, Function):
        default = machine.call(default, [], {})
    required = settings.get("required", not option.flags or "prompt" in settings)
    option = option._replace(default=default, required=bool(required) and unmarked(default) is None)
    nargs = settings.get("nargs", 1)
    option = option._replace(action=action, nargs={1: None, -1: "*"}.get(nargs, nargs))
    if "callback" in settings or "flag_value" in settings:
        cause = f"the job argument `{option.name}`"
        return option._replace(default=machine.unknown(cause), convert=Harmless(cause))
    inferred = (
        None if unmarked(default) in (None, ()) else BUILTINS.get(type(unmarked(default)).__name__)
    )
    return option._replace(convert=settings.get("type") or inferred)


def _context(machine: Machine) -> Instance:
    """One `click.Context` stands for those of all commands, which share their `obj`."""
    return Instance(_CONTEXT, obj=None)


def _ensure_object(machine: Machine, context: Instance, cls: object) -> object:
    if context.names["obj"] is None:
        put(machine, context.names, "obj", machine.call(cls, [], {}))
    return context.names["obj"]


def _passing(what: str) -> Builtin:
    """`pass_context` or `pass_obj`, which `Command` heeds."""

    def decorate(machine: Machine, function: Function) -> object:
        function.names[_PASSED] = what
        return function

    return Builtin(decorate)


def _passed(machine: Machine, function: object) -> list[object]:
    context = machine.state(_context)
    what = next(
        (each.names[_PASSED] for each in layers(machine, function) if _PASSED in each.names), None
    )
    return [context] if what == "context" else [context.names["obj"]] if what == "obj" else []


def _decorator(machine: Machine, /, name: object = None, **settings: object) -> object:
    return Command(None, "").command(machine, name, **settings)


def _type(convert: object) -> Builtin:
    return Builtin(lambda machine, /, *_, **__: convert, "type")


_CONTEXT = Class("Context", builtins_of(_ensure_object, is_method=True))
_CONTEXT.foreign.append(Unknown("a part of click that is not modelled"))
MODULES = {
    "click": {
        **dict.fromkeys(("command", "group"), Builtin(_decorator)),
        **dict.fromkeys(("option", "argument"), Builtin(_parameter)),
        "pass_context": _passing("context"),
        "pass_obj": _passing("obj"),
        **dict.fromkeys(("echo", "secho"), BUILTINS["print"]),
        **dict.fromkeys(("Choice", "Path"), _type(BUILTINS["str"])),
        "IntRange": _type(BUILTINS["int"]),
        "FloatRange": _type(BUILTINS["float"]),
        "INT": BUILTINS["int"],
        "FLOAT": BUILTINS["float"],
        "STRING": BUILTINS["str"],
        "BOOL": TO_BOOLEAN,
    }
}
