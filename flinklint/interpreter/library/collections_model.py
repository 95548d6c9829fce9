"""`collections`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.library.named_tuples import tuple_class
from flinklint.interpreter.library.typing_model import CONTAINER_TYPES
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.containers import as_dict
from flinklint.interpreter.runtime.subscripts import DefaultDict
from flinklint.interpreter.values.objects import Builtin, Class, Instance, NativeType
from flinklint.interpreter.values.unknowns import Derived
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def _namedtuple(
    machine: Machine, typename: str, field_names: object, defaults: object = ()
) -> object:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    return tuple_class(
        machine, typename, list(machine.iterate(field_names)), list(machine.iterate(defaults or ()))
    )


def _defaultdict(machine: Machine, factory: object = None, values: object = ()) -> object:
    found = as_dict(machine, values)
    if isinstance(found, Unknown):
        return found
    result = DefaultDict(found)
    result.factory = factory
    return result


def _chain_map(machine: Machine, *mappings: object) -> object:
    merged: dict[object, object] = {}
    for mapping in reversed(mappings):
        found = as_dict(machine, mapping)
        if isinstance(found, Unknown):
            return Derived("items", (found, mappings))
        merged |= found
    return merged


def _deque(machine: Machine, iterable: object = ()) -> object:
    found = machine.items(iterable)
    if isinstance(found, Unknown):
        return found
    queue = Instance(_DEQUE)
    queue.native = found
    return queue


def _at_the_front(method: str) -> Builtin:
    def change(machine: Machine, queue: Instance, *item: object) -> object:
        return machine.call(machine.attribute(queue, method), [0, *item], {})

    return Builtin(change, is_method=True)


_DEQUE = Class("deque", {"popleft": _at_the_front("pop"), "appendleft": _at_the_front("insert")})
_DEQUE.foreign.append(Unknown("a part of `deque` that is not modelled"))


MODULES = {
    "collections": {
        "namedtuple": Builtin(_namedtuple),
        "defaultdict": NativeType("defaultdict", DefaultDict, _defaultdict),
        "ChainMap": Builtin(_chain_map),
        "deque": Builtin(_deque),
        "OrderedDict": BUILTINS["dict"],
    },
    "collections.abc": CONTAINER_TYPES,
}
