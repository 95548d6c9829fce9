"""What dataclasses, named tuples and pydantic models share: fields with defaults."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.interpreter.host import ABSENT
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.lowering import pure
from flinklint.interpreter.runtime.truth import equal
from flinklint.interpreter.syntax.scopes import entered, put
from flinklint.interpreter.values.objects import (
    Builtin,
    Class,
    Instance,
    Keywords,
    LibraryObject,
    Scope,
)
from flinklint.interpreter.values.signals import Raised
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
        outer = (
            self.annotation.value if isinstance(self.annotation, ast.Subscript) else self.annotation
        )
        return getattr(outer, "attr", getattr(outer, "id", "")) == marker


def default_of(machine: Machine, field: Field) -> object:
    if "default_factory" in field.settings:
        return machine.call(field.settings["default_factory"], [], {})
    default = field.settings.get("default", ...)
    return ABSENT if default is ... else default


def collect_fields(machine: Machine, cls: Class) -> None:
    """Give a class the fields that it annotates, after those that it inherits."""
    for name, annotation in cls.scope.annotations.items() if cls.scope else ():
        value = cls.find(name)
        field = (
            value
            if isinstance(value, Field)
            else Field({} if value is ABSENT else {"default": value})
        )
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


def evaluate_in(machine: Machine, scope: Scope, node: ast.expr) -> object:
    """Evaluate part of an annotation, which may name things that exist only for type checkers."""
    try:
        with entered(machine, scope.child()):
            return machine.evaluate(node)
    except Raised:
        return machine.unknown()


def converter(machine: Machine, scope: Scope | None, annotation: ast.expr | None) -> object:
    """What turns text into the annotated type: the first in `Optional[int]`, `int | None`..."""
    if isinstance(annotation, ast.BinOp):
        return converter(machine, scope, annotation.left)
    if isinstance(annotation, ast.Tuple) and annotation.elts:
        return converter(machine, scope, annotation.elts[0])
    if isinstance(annotation, ast.Subscript):
        outer = getattr(annotation.value, "attr", getattr(annotation.value, "id", ""))
        if outer in ("Optional", "Annotated", "Union", "Final"):
            return converter(machine, scope, annotation.slice)
        return None if outer == "Literal" else _UNPARSED
    found = evaluate_in(machine, scope, annotation) if scope and annotation else None
    if found is BUILTINS["bool"]:
        return TO_BOOLEAN
    if (
        found is None
        or isinstance(found, Class)
        or getattr(found, "name", "") in ("int", "float", "str", "Path")
    ):
        return found
    return _UNPARSED


def _to_boolean(text: str) -> bool:
    return text.strip().lower() in ("1", "true", "t", "yes", "y", "on")


def _set_all(machine: Machine, self: Instance, /, **values: object) -> None:
    self.names.update(values)


def _has(machine: Machine, self: Instance, name: object) -> bool:
    return name in self.names


TO_BOOLEAN = pure(_to_boolean)
_UNPARSED = Builtin(
    lambda machine, text: machine.unknown("how a setting's text is parsed"), "parse"
)
NAMESPACE = Class(
    "Namespace",
    {
        "__init__": Builtin(_set_all, takes_unknowns=True, is_method=True),
        "__contains__": Builtin(_has, is_method=True),
    },
)
