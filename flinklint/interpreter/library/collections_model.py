"""`collections`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.library.named_tuples import tuple_class
from flinklint.interpreter.library.typing_model import CONTAINER_TYPES
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.containers import as_dict
from flinklint.interpreter.runtime.subscripts import DefaultDict
from flinklint.interpreter.values.objects import Builtin, NativeType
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


MODULES = {
    "collections": {
        "namedtuple": Builtin(_namedtuple),
        "defaultdict": NativeType("defaultdict", DefaultDict, _defaultdict),
        "OrderedDict": BUILTINS["dict"],
    },
    "collections.abc": CONTAINER_TYPES,
}
