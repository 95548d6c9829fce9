"""What argparse, click and typer share: options, their defaults, and subcommands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from flinklint.interpreter.library.sys_model import Argv
from flinklint.interpreter.paths.branching import choose
from flinklint.interpreter.runtime.modules import import_chain
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import Keywords
from flinklint.provenance.origin import Assumption
from flinklint.provenance.place import Place
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Option(NamedTuple):
    """An option or, without `flags`, a positional argument. The fields are argparse's."""

    name: str
    flags: tuple[str, ...]
    place: Place
    default: object = None
    required: bool = False
    convert: object = None
    action: str = "store"
    nargs: int | str | None = None
    const: object = None


def parse(
    machine: Machine, options: Sequence[Option], words: Sequence[str]
) -> tuple[Keywords, list[str]]:
    """The value of each option, and the words that none took."""
    given, rest = _given(options, words) if words else ({}, [])
    values: Keywords = {}
    for option in options:
        if option.name in given and option.action != "custom":
            value = given[option.name]
            values[option.name] = (
                value.const if isinstance(value, Option) else _converted(machine, option, value)
            )
        elif option.name not in values:
            values[option.name] = _default(machine, option, option.name in given)
    return values, rest


def _default(machine: Machine, option: Option, is_unknown: bool) -> object:
    label = max(option.flags, key=len, default=option.name)
    cause = f"the job argument `{label}`"
    if option.required or is_unknown:
        return machine.derive("str", Unknown(cause, option.place))
    value = machine.default(option.default, Assumption(f"{label} not given", option.place), cause)
    return _converted(machine, option, value) if isinstance(value, str) else value


def _converted(machine: Machine, option: Option, value: object) -> object:
    if isinstance(value, list):
        return [_converted(machine, option, item) for item in value]
    if option.convert is None or not isinstance(value, str):
        return value
    return machine.call(option.convert, [value], {})


def _given(options: Sequence[Option], words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    import argparse

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            raise ValueError(message)

    parser = Parser(add_help=False, conflict_handler="resolve")
    for option in options:
        if isinstance(option.nargs, int) and option.nargs > len(words):
            continue  # it cannot have been given
        settings: dict[str, Any] = {"default": argparse.SUPPRESS, "dest": option.name}
        if option.action == "store_const":
            settings |= {"action": option.action, "const": option}
        elif option.action == "count":
            settings["action"] = option.action
        elif option.flags:
            action = "store" if option.action == "custom" else option.action
            settings |= {"action": action, "nargs": option.nargs}
            settings |= {"const": option} if option.nargs == "?" else {}
        else:
            settings["nargs"] = "*" if option.nargs == "+" else option.nargs or "?"
        parser.add_argument(*option.flags, **settings)
    namespace, rest = parser.parse_known_args(list(words))
    return vars(namespace), rest


def dispatch(
    machine: Machine,
    commands: Sequence[str],
    words: Sequence[str],
    run: Callable[[str, list[str]], object],
) -> object:
    """Run the subcommand that the words name. If they name none, it may be any."""
    for at, word in enumerate(words):
        if word in commands:
            return run(word, [*words[:at], *words[at + 1 :]])
    first, *others = commands
    if not others:
        return run(first, list(words))
    test = machine.condition(
        machine.unknown("the command that the job is started with"), machine.node
    )
    return choose(
        machine,
        test._replace(wording=(f"the command `{first}`", f"another command than `{first}`")),
        lambda: run(first, list(words)),
        lambda: dispatch(machine, others, words, run),
    )


def words_of(machine: Machine, args: object) -> list[str]:
    """The words that a parser is given: by default `sys.argv[1:]`, which the script may change."""
    if unmarked(args) is None:
        argv = machine.attribute(import_chain(machine, "sys")[0], "argv")
        args = get_item(machine, argv, slice(1, None))
    words = args.words if isinstance(args, Argv) else machine.items(args)
    if isinstance(words, Unknown) or not all(isinstance(word, str) for word in words):
        raise TypeError("the arguments are not known")
    return [str(word) for word in words]
