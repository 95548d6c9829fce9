"""`argparse`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import External
from flinklint.interpreter.library.command_line import Option, dispatch, parse, words_of
from flinklint.interpreter.library.records import NAMESPACE
from flinklint.interpreter.runtime.exceptions import exception_class, exit_script
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import Instance, Keywords, LibraryObject, NativeType
from flinklint.interpreter.values.unknowns import Harmless

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_SUPPRESS = "==SUPPRESS=="
_SWITCHES = {"store_true": True, "store_false": False}


class Parser(LibraryObject):
    """An ArgumentParser, a group of its arguments, or its subparsers."""

    def __init__(self, parents: Sequence[Parser], usual_default: object) -> None:
        self.usual_default = usual_default
        self.options: list[Option] = [option for parent in parents for option in parent.options]
        self.defaults: Keywords = {}
        self.commands: dict[str, Parser] = {}
        self.command_name: object = None

    def add_argument(self, machine: Machine, /, *names: str, **settings: Any) -> object:
        action = unmarked(settings.get("action", "store"))
        if action in ("help", "version"):
            return Harmless("an argparse action")
        flags = tuple(str(name) for name in names if name.startswith("-"))
        longest = next((flag for flag in flags if flag.startswith("--")), names[0])
        name = settings.get("dest") or (longest.lstrip("-").replace("-", "_") if flags else longest)
        nargs = settings.get("nargs")
        required = machine.truth(
            settings.get("required", not flags and nargs not in ("?", "*", "..."))
        )
        default = settings.get(
            "default", [] if not flags and nargs in ("*", "...") else self.usual_default
        )
        option = Option(str(name), flags, machine.place(), default, required is not False)
        option = option._replace(convert=settings.get("type"), nargs=nargs)
        self.options += _with_action(option, action, settings)
        return Harmless("an argparse action")

    def add_argument_group(self, machine: Machine, /, *_: object, **__: object) -> object:
        return self

    def add_subparsers(self, machine: Machine, /, dest: object = None, **_: object) -> object:
        self.command_name = dest
        return self

    def add_parser(self, machine: Machine, /, name: str, **settings: object) -> object:
        self.commands[str(name)] = _make(machine, **settings)
        return self.commands[name]

    def set_defaults(self, machine: Machine, /, **defaults: object) -> None:
        self.defaults.update(defaults)

    def parse_args(self, machine: Machine, args: object = None) -> object:
        return get_item(machine, self.parse_known_args(machine, args), 0)

    def parse_known_args(self, machine: Machine, args: object = None) -> object:
        return self._parse(machine, words_of(machine, args), {})

    def _parse(self, machine: Machine, words: list[str], outer: Keywords) -> object:
        def finish(command: str | None, words: list[str]) -> object:
            options = [
                option._replace(default=self.defaults.get(option.name, option.default))
                for option in self.options
            ]
            values, rest = parse(machine, options, words)
            present = {name: value for name, value in values.items() if value != _SUPPRESS}
            values = outer | self.defaults | present
            if command is None:
                namespace = Instance(NAMESPACE)
                namespace.names.update(values)
                return namespace, rest
            if isinstance(self.command_name, str):
                values[self.command_name] = command
            return self.commands[command]._parse(machine, rest, values)

        if self.commands:
            return dispatch(machine, list(self.commands), words, finish)
        return finish(None, words)

    def error(self, machine: Machine, message: object = None) -> object:
        return exit_script(machine, 2)

    def exit(self, machine: Machine, status: object = 0, message: object = None) -> object:
        return exit_script(machine, status)

    add_mutually_exclusive_group = add_argument_group
    parse_intermixed_args = parse_args


def _with_action(option: Option, action: object, settings: Keywords) -> list[Option]:
    if isinstance(action, str) and action in _SWITCHES:
        default = settings.get("default", not _SWITCHES[action])
        return [option._replace(action="store_const", const=_SWITCHES[action], default=default)]
    if isinstance(action, External) and action.name.endswith("BooleanOptionalAction"):
        on = option._replace(action="store_const", const=True)
        return [on, on._replace(flags=tuple(f"--no-{flag[2:]}" for flag in on.flags), const=False)]
    known = action in ("store", "store_const", "append", "extend", "count")
    return [option._replace(action=str(action) if known else "custom", const=settings.get("const"))]


def _make(
    machine: Machine,
    /,
    *_: object,
    parents: Any = (),
    argument_default: object = None,
    **__: object,
) -> Parser:
    return Parser(parents, argument_default)


MODULES = {
    "argparse": {
        "ArgumentParser": NativeType("ArgumentParser", Parser, _make),
        "Namespace": NAMESPACE,
        "ArgumentTypeError": exception_class("ArgumentTypeError"),
        "SUPPRESS": _SUPPRESS,
        "REMAINDER": "...",
    }
}
