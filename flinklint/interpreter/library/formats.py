"""JSON, YAML and TOML, parsed by the real libraries' safe loaders."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.library.reading import content_of
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.exceptions import exception_class
from flinklint.interpreter.runtime.formatting import represent
from flinklint.interpreter.runtime.lowering import apply_pure, too_large
from flinklint.interpreter.values.objects import Builtin
from flinklint.provenance.unknown import UnknownText

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

# Both parsers are written in Python, and take quadratic time for what is nested deeply.
_LARGEST = 2**18
_MOST_NESTED = 2000


def _json(machine: Machine, text: str) -> object:
    import json

    return json.loads(text.removeprefix("\ufeff"))


def _toml(machine: Machine, text: str) -> object:
    import tomllib

    if len(text) > _LARGEST or any(line.count(".") > _MOST_NESTED for line in text.split("\n")):
        return too_large(machine)
    return tomllib.loads(text)


def _yaml(machine: Machine, text: str) -> object:
    import yaml

    if len(text) > _LARGEST or text.count("[") + text.count("{") > _MOST_NESTED:
        return too_large(machine)
    machine.tick(len(text) >> 2)
    loader = yaml.SafeLoader(text)
    try:
        root = loader.get_single_node()
        todo = [root] if root else []
        while todo:  # aliases can make a small file expand without end
            machine.tick()
            node = todo.pop()
            if isinstance(node, yaml.CollectionNode):
                todo += [
                    n for each in node.value for n in (each if isinstance(each, tuple) else [each])
                ]
        return loader.construct_document(root) if root else None
    except yaml.YAMLError:  # perhaps a tag that the script registers
        return machine.unknown()


def _loader(parse: Callable[[Machine, str], object]) -> Builtin:
    def load(machine: Machine, source: object, /, *_: object, Loader: object = None) -> object:
        def parsed(text: str) -> object:
            machine.tick(len(text) >> 4)
            return parse(machine, text)

        return apply_pure(machine, parsed, [content_of(machine, source)])

    return Builtin(load)


def _dumps(machine: Machine, value: object, /, **settings: object) -> object:
    import json

    if settings.keys() - {"sort_keys", "ensure_ascii"} or not isinstance(
        represent(machine, value), str
    ):
        return UnknownText((machine.derive("dumps", value),))
    return apply_pure(machine, json.dumps, [value], settings)


_TOML = dict.fromkeys(("load", "loads"), _loader(_toml))
MODULES = {
    "json": {
        **dict.fromkeys(("load", "loads"), _loader(_json)),
        "dumps": Builtin(_dumps),
        "dump": BUILTINS["print"],
        "JSONDecodeError": exception_class("ValueError"),
    },
    "yaml": dict.fromkeys(("safe_load", "load", "full_load"), _loader(_yaml)),
    **dict.fromkeys(("tomllib", "tomli", "toml"), _TOML),
}
