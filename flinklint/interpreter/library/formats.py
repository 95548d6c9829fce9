"""JSON, YAML, TOML and Python literals, parsed by the real libraries' safe loaders."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from flinklint.interpreter.library.annotations import TO_BOOLEAN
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
_CHARACTERS_PER_STEP = 16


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
    machine.tick(4 * len(text) // _CHARACTERS_PER_STEP)  # the slowest of the parsers
    loader = yaml.SafeLoader(text)
    try:
        root = loader.get_single_node()
        todo = [root] if root else []
        while todo:  # aliases can make a small file expand without end
            machine.tick()
            node = todo.pop()
            if isinstance(node, yaml.CollectionNode):
                for child in node.value:
                    todo += child if isinstance(child, tuple) else [child]
        return loader.construct_document(root) if root else None
    except yaml.YAMLError:  # perhaps a tag that the script registers
        return machine.unknown()


def _literal(machine: Machine, text: str) -> object:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(text) if len(text) < _MOST_NESTED else too_large(machine)
    except (SyntaxError, MemoryError):
        raise machine.error("SyntaxError") from None


def _loader(parse: Callable[[Machine, str], object]) -> Builtin:
    def load(
        machine: Machine,
        source: object,
        /,
        *_: object,
        Loader: object = None,
        object_hook: object = None,
    ) -> object:
        def parsed(text: str) -> object:
            machine.tick(len(text) // _CHARACTERS_PER_STEP)
            return parse(machine, text)

        data = apply_pure(machine, parsed, [content_of(machine, source)])
        return data if object_hook is None else _hooked(machine, data, object_hook)

    return Builtin(load)


def _hooked(machine: Machine, data: object, hook: object) -> object:
    if isinstance(data, dict):
        inner = {key: _hooked(machine, item, hook) for key, item in data.items()}
        return machine.call(hook, [inner], {})
    return [_hooked(machine, item, hook) for item in data] if isinstance(data, list) else data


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
        "JSONDecodeError": exception_class("JSONDecodeError"),
    },
    "ast": {"literal_eval": _loader(_literal)},
    "distutils": {},
    "distutils.util": {"strtobool": TO_BOOLEAN},
    "yaml": dict.fromkeys(("safe_load", "load", "full_load"), _loader(_yaml)),
    **dict.fromkeys(("tomllib", "tomli", "toml"), _TOML),
}
