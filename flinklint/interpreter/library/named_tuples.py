"""Named tuples, from `typing` and from `collections`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.library.records import Field, collect_fields, field_items, field_values
from flinklint.interpreter.runtime.classes import Descriptor
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.syntax.definitions import new_class
from flinklint.interpreter.values.objects import Builtin, Class, Instance

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def tuple_class(
    machine: Machine, name: str, fields: Sequence[object], defaults: Sequence[object] = ()
) -> Class:
    cls = new_class(machine, name, [NAMED_TUPLE], {})
    cls.scope = machine.scope.child()
    padded = [*[...] * (len(fields) - len(defaults)), *defaults]
    for title, default in zip(fields, padded, strict=True):
        assert isinstance(title, str)
        cls.fields[str(title)] = Field({"default": default})
    _declare(machine, cls)
    return cls


def _declare(machine: Machine, cls: Class) -> None:
    if NAMED_TUPLE is cls.mro[1]:
        collect_fields(machine, cls)
        cls.names["_fields"] = tuple(cls.fields)


def _new(machine: Machine, cls: Class, /, *args: Any, **keywords: object) -> object:
    if cls is NAMED_TUPLE:
        return tuple_class(
            machine, args[0], [get_item(machine, pair, 0) for pair in machine.iterate(args[1])]
        )
    instance = Instance(cls)
    instance.names.update(field_values(machine, cls, args, keywords))
    instance.native = tuple(instance.names.values())
    return instance


def _replace(machine: Machine, self: Instance, /, **changes: object) -> object:
    return machine.call(self.cls, [], field_items(machine, self) | changes)


def _make(machine: Machine, cls: Class, values: object) -> object:
    return machine.call(cls, list(machine.iterate(values)), {})


NAMED_TUPLE = Class(
    "NamedTuple",
    {
        "__init_subclass__": Builtin(_declare, is_method=True),
        "__new__": Builtin(_new, takes_unknowns=True),
        "__repr__": Builtin(lambda machine, self: machine.unknown(), "repr", is_method=True),
        "_replace": Builtin(_replace, is_method=True),
        "_asdict": Builtin(field_items, is_method=True),
        "_make": Descriptor("classmethod", Builtin(_make)),
    },
)
