"""`dataclasses`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flinklint.interpreter.library.records import (
    Field,
    as_data,
    collect_fields,
    field_items,
    field_values,
    same_fields,
)
from flinklint.interpreter.runtime.attribute_assignment import set_plainly
from flinklint.interpreter.values.objects import Builtin, Class, Instance
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


def _dataclass(machine: Machine, cls: object = None, /, **settings: object) -> object:
    if cls is None:
        return Builtin(lambda machine, cls: _dataclass(machine, cls, **settings), "dataclass")
    if not isinstance(cls, Class):
        return cls
    assert cls.scope is not None  # a library class never changes
    collect_fields(machine, cls)
    for name in cls.scope.annotations.keys() & cls.fields.keys():
        cls.fields[name].settings.setdefault("kw_only", settings.get("kw_only"))

    def initialise(machine: Machine, self: Instance, /, *args: object, **keywords: object) -> None:
        passed_on = []
        for name, value in field_values(machine, cls, args, keywords).items():
            if cls.fields[name].is_marked("InitVar"):
                passed_on.append(value)
            else:
                set_plainly(machine, self, name, value)
        machine.call_special(self, "__post_init__", *passed_on)

    if settings.get("init", True):
        cls.names.setdefault("__init__", Builtin(initialise, takes_unknowns=True, is_method=True))
    if settings.get("eq", True):
        cls.names.setdefault("__eq__", Builtin(same_fields, is_method=True))
    return cls


def _field(machine: Machine, /, **settings: object) -> object:
    return Field(settings)


def _fields(machine: Machine, record: Instance | Class) -> object:
    return tuple((record.cls if isinstance(record, Instance) else record).fields.values())


def _replace(machine: Machine, record: Instance, /, **changes: object) -> object:
    values = field_items(machine, record)
    taken = (name for name, field in record.cls.fields.items() if field.settings.get("init", True))
    return machine.call(record.cls, [], {name: values[name] for name in taken} | changes)


def _is_dataclass(machine: Machine, value: object) -> object:
    if isinstance(value, Unknown):
        return machine.derive("is_dataclass", value)
    cls = value.cls if isinstance(value, Instance) else value
    return isinstance(cls, Class) and bool(cls.fields)


DATACLASS = Builtin(_dataclass)
MODULES = {
    "dataclasses": {
        "dataclass": DATACLASS,
        "field": Builtin(_field, takes_unknowns=True),
        "fields": Builtin(_fields),
        "replace": Builtin(_replace),
        "is_dataclass": Builtin(_is_dataclass),
        "asdict": Builtin(as_data),
        "astuple": Builtin(
            lambda machine, record: tuple(field_items(machine, record).values()), "astuple"
        ),
    }
}
