"""What dataclasses, named tuples and pydantic models share: fields with defaults."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.library.annotations import evaluate_in
from flinklint.interpreter.runtime.truth import equal
from flinklint.interpreter.sources import last_name
from flinklint.interpreter.syntax.scopes import put
from flinklint.interpreter.values.objects import (
    Builtin,
    Class,
    Instance,
    Keywords,
    LibraryObject,
    Scope,
)
from flinklint.interpreter.values.unknowns import Derived, Splat

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Field(LibraryObject):
    """A declared field. `settings` are those of `dataclasses.field` or `pydantic.Field`."""

    def __init__(self, settings: Keywords) -> None:
        self.settings = settings
        self.title = ""
        self.annotation: ast.expr | None = None
        self.scope: Scope | None = None

    def attribute(self, machine: Machine, name: str) -> object:
        if name == "type" and self.scope and self.annotation:
            is_postponed = "annotations" in self.scope.module.names  # from __future__
            if is_postponed:
                return ast.unparse(self.annotation)
            return evaluate_in(machine, self.scope, self.annotation)
        if name == "metadata":
            return self.settings.get(name, {})
        return self.title if name == "name" else self.settings.get(name, ABSENT)

    def is_marked(self, marker: str) -> bool:
        """Whether the annotation is `ClassVar[...]` or the like."""
        node = self.annotation
        return last_name(node.value if isinstance(node, ast.Subscript) else node) == marker


def default_of(machine: Machine, field: Field) -> object:
    if "default_factory" in field.settings:
        return machine.call(field.settings["default_factory"], [], {})
    default = field.settings.get("default", ...)
    return ABSENT if default is ... else default


def collect_fields(machine: Machine, cls: Class) -> None:
    """Give a class the fields that it annotates, after those that it inherits."""
    for name, annotation in cls.scope.annotations.items() if cls.scope else ():
        value = cls.find(name)
        settings = {} if value is ABSENT else {"default": value}
        field = value if isinstance(value, Field) else Field(settings)
        field.title, field.annotation, field.scope = name, annotation, cls.scope
        if field.is_marked("ClassVar") or field.is_marked("KW_ONLY"):
            continue
        cls.fields[name] = field
        if isinstance(value, Field) and "default" in field.settings:
            put(machine, cls.names, name, field.settings["default"])
    put(machine, cls.names, "__match_args__", tuple(cls.fields))


def field_values(
    machine: Machine, cls: Class, args: Sequence[object], keywords: Keywords
) -> Keywords:
    """Bind the arguments of a generated `__init__`."""
    taken = [name for name, field in cls.fields.items() if field.settings.get("init", True)]
    splats = [value for value in (*args, keywords.pop("**", None)) if isinstance(value, Splat)]
    ordered = [name for name in taken if not cls.fields[name].settings.get("kw_only")]
    known = () if any(isinstance(arg, Splat) for arg in args) else args
    given = dict(zip(ordered, known, strict=False)) | keywords
    if not splats and (len(args) > len(taken) or not keywords.keys() <= set(taken)):
        raise machine.error("TypeError", f"the arguments do not fit the fields of {cls.name}")
    values: Keywords = {}
    for name, field in cls.fields.items():
        if name in given:
            values[name] = given[name]
        elif splats:
            values[name] = Derived("item", (splats[0], name))
        elif (default := default_of(machine, field)) is not ABSENT:
            values[name] = default
        elif name in taken:
            raise machine.error("TypeError", f"{cls.name}() is not given `{name}`")
    return values


def field_items(machine: Machine, record: Instance) -> Keywords:
    return {name: machine.attribute(record, name) for name in record.cls.fields}


def as_data(machine: Machine, value: object) -> object:
    """Records as dicts, all the way down."""
    machine.tick()
    value = machine.resolve(value)
    if isinstance(value, Instance) and value.cls.fields:
        value = field_items(machine, value)
    if isinstance(value, dict):
        return {key: as_data(machine, item) for key, item in value.items()}
    return [as_data(machine, item) for item in value] if isinstance(value, list) else value


def same_fields(machine: Machine, record: Instance, other: object) -> object:
    if not isinstance(other, Instance) or other.cls is not record.cls:
        return NotImplemented
    return equal(machine, field_items(machine, record), field_items(machine, other))


def _set_all(machine: Machine, self: Instance, /, **values: object) -> None:
    self.names.update(values)


def _has(machine: Machine, self: Instance, name: object) -> bool:
    return name in self.names


NAMESPACE = Class(
    "Namespace",
    {
        "__init__": Builtin(_set_all, takes_unknowns=True, is_method=True),
        "__contains__": Builtin(_has, is_method=True),
    },
)
