"""Named tuples, from `typing` and from `collections`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.library.records import Field, collect_fields, field_items, field_values
from flinklint.interpreter.runtime.classes import Descriptor
from flinklint.interpreter.runtime.subscripts import get_item
from flinklint.interpreter.syntax.definitions import new_class
from flinklint.interpreter.values.objects import (
    Builtin,
    Class,
    Instance,
)

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def tuple_class(
    m: Machine, name: str, fields: Sequence[object], defaults: Sequence[object] = ()
) -> Class:
    cls = new_class(m, name, [NAMED_TUPLE], {})
    cls.scope = m.scope.child()
    padded = [*[...] * (len(fields) - len(defaults)), *defaults]
    for title, default in zip(fields, padded, strict=True):
        assert isinstance(title, str)
        cls.fields[str(title)] = Field({"default": default})
    _declare(m, cls)
    return cls


def _declare(m: Machine, cls: Class) -> None:
    if NAMED_TUPLE is cls.mro[1]:
        collect_fields(m, cls)
        cls.names["_fields"] = tuple(cls.fields)


def _new(m: Machine, cls: Class, /, *args: Any, **keywords: object) -> object:
    if cls is NAMED_TUPLE:
        return tuple_class(m, args[0], [get_item(m, pair, 0) for pair in m.iterate(args[1])])
    instance = Instance(cls)
    instance.names.update(field_values(m, cls, args, keywords))
    instance.native = tuple(instance.names.values())
    return instance


def _replace(m: Machine, self: Instance, /, **changes: object) -> object:
    return m.call(self.cls, [], field_items(m, self) | changes)


def _make(m: Machine, cls: Class, values: object) -> object:
    return m.call(cls, list(m.iterate(values)), {})


NAMED_TUPLE = Class(
    "NamedTuple",
    {
        "__init_subclass__": Builtin(_declare, binds=True),
        "__new__": Builtin(_new, stores=True),
        "__repr__": Builtin(lambda m, self: m.unknown(), "repr", binds=True),
        "_replace": Builtin(_replace, binds=True),
        "_asdict": Builtin(field_items, binds=True),
        "_make": Descriptor("classmethod", Builtin(_make)),
    },
)
