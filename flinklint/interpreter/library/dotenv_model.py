"""python-dotenv, for a `.env` file inside the project."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from flinklint.interpreter.library.environment import variables
from flinklint.interpreter.library.reading import locate, read_text
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import Keywords, builtins_of
from flinklint.provenance.origin import Assumption

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LINE = r"""(?m)^[ \t]*(?:export[ \t]+)?([\w.]+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|(.*))"""


def read_dotenv(machine: Machine, path: object = None) -> Keywords:
    """The variables of a file. Where the project has none, it is taken to set nothing."""
    path = ".env" if unmarked(path) is None else path
    found = locate(machine, path)
    text = read_text(machine, path, "utf-8-sig") if found else None
    values: Keywords = {}
    if found and isinstance(text, str):
        for name, double, single, unquoted in re.findall(_LINE, text):
            value = double or single or unquoted.partition(" #")[0].strip()
            assumption = Assumption(f"{name} from {found.name}", machine.place())
            cause = f"the environment variable {name}"
            values[name] = (
                machine.unknown(cause)
                if "${" in value
                else machine.default(value, assumption, cause)
            )
    return values


def _load_dotenv(
    machine: Machine, /, dotenv_path: object = None, override: object = False, **_: object
) -> object:
    for name, value in read_dotenv(machine, dotenv_path).items():
        if name not in machine.state(variables) or machine.truth(override) is True:
            put(machine, machine.state(variables), name, value)
    return machine.unknown()


def _dotenv_values(machine: Machine, dotenv_path: object = None) -> object:
    return read_dotenv(machine, dotenv_path) or machine.unknown()


def _find_dotenv(machine: Machine, /, filename: object = ".env", **_: object) -> object:
    return filename


MODULES = {"dotenv": builtins_of(_load_dotenv, _dotenv_values, _find_dotenv)}
