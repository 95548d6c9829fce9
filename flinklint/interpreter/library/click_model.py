"""`click`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.library.command_line import Option, dispatch, parse, words_of
from flinklint.interpreter.library.environment import read_variable
from flinklint.interpreter.library.records import TO_BOOLEAN
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.exceptions import exit_script
from flinklint.interpreter.values.marks import bare
from flinklint.interpreter.values.objects import Builtin, Function, LibraryObject
from flinklint.interpreter.values.unknowns import Harmless
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_OPTIONS = ".options"  # kept on the function, where no script can name it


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
        result = self._run(machine, words_of(machine, args))
        return exit_script(machine) if settings.get("standalone_mode", True) else result

    def _run(self, machine: Machine, words: list[str]) -> object:
        def run(name: str | None, words: list[str]) -> object:
            values, rest = parse(machine, self._options(machine), words)
            result = None if self.function is None else machine.call(self.function, [], values)
            return result if name is None else self.commands[name]._run(machine, rest)

        return (
            dispatch(machine, list(self.commands), words, run)
            if self.commands
            else run(None, words)
        )

    def contents(self) -> list[object]:
        return [self.function, *self.commands.values()]

    group = command
    on_call = main


class Declared(LibraryObject):
    def __init__(self, options: list[Option]) -> None:
        self.options = options


def _declared(machine: Machine, function: object) -> list[Option]:
    """Decorators apply from the bottom, and may wrap the function in between."""
    options: list[Option] = []
    while isinstance(function, Function) and len(options) < 1000:
        declared = function.names.get(_OPTIONS)
        options += declared.options if isinstance(declared, Declared) else []
        function = function.names.get("__wrapped__")
        machine.tick()
    return options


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
    flags = tuple(str(name) for name in names if name.startswith("-"))
    words = [name for name in names if name not in flags] or sorted(
        flags, key=lambda f: f[:2] != "--"
    )
    name = words[0].partition("/")[0].lstrip("-").replace("-", "_").lower()
    is_switch = settings.get("is_flag") or any("/" in flag for flag in flags)
    default = settings.get("default", False if is_switch else 0 if settings.get("count") else None)
    if isinstance(default, Function):
        default = machine.call(default, [], {})
    if settings.get("multiple") and default is None:
        default = ()
    required = settings.get("required", not flags or "prompt" in settings) and bare(default) is None
    convert = settings.get("type") or BUILTINS.get(type(bare(default)).__name__)
    if "callback" in settings or "flag_value" in settings:
        default, convert = (
            machine.unknown(f"the job argument `{name}`"),
            Harmless(f"the job argument `{name}`"),
        )
    option = Option(
        name,
        flags,
        machine.place(),
        default,
        bool(required),
        convert if bare(default) not in (None, ()) or "type" in settings else None,
        "count" if settings.get("count") else "append" if settings.get("multiple") else "store",
        {1: None, -1: "*"}.get(settings.get("nargs", 1), settings.get("nargs")),
    )
    option = from_environment(machine, option, settings.get("envvar"))
    options = switches(option, flags) if is_switch else [option]

    def attach(machine: Machine, function: object) -> object:
        target = function.function if isinstance(function, Command) else function
        assert isinstance(target, Function)
        earlier = target.names.get(_OPTIONS)
        target.names[_OPTIONS] = Declared(options + getattr(earlier, "options", []))
        return function

    return Builtin(attach)


def _pass_context(machine: Machine, function: Function) -> object:
    function.has_unknown_caller = True
    return function


def _decorator(machine: Machine, /, name: object = None, **settings: object) -> object:
    return Command(None, "").command(machine, name, **settings)


def _type(convert: object) -> Builtin:
    return Builtin(lambda machine, /, *_, **__: convert, "type")


MODULES = {
    "click": {
        **dict.fromkeys(("command", "group"), Builtin(_decorator)),
        **dict.fromkeys(("option", "argument"), Builtin(_parameter)),
        **dict.fromkeys(("pass_context", "pass_obj"), Builtin(_pass_context)),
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
