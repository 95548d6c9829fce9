"""pydantic's models and settings. Validators are run, and constraints are not checked."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.library.annotations import converter
from flinklint.interpreter.library.dataclasses_model import DATACLASS
from flinklint.interpreter.library.dotenv_model import read_dotenv
from flinklint.interpreter.library.environment import read_variable, variables
from flinklint.interpreter.library.records import (
    Field,
    as_data,
    collect_fields,
    default_of,
    same_fields,
)
from flinklint.interpreter.runtime.attribute_assignment import set_plainly
from flinklint.interpreter.runtime.builtin_names import BUILTINS
from flinklint.interpreter.runtime.classes import Descriptor
from flinklint.interpreter.runtime.containers import as_dict
from flinklint.interpreter.values.objects import Builtin, Class, Function, Instance, LibraryObject
from flinklint.interpreter.values.unknowns import Splat
from flinklint.provenance.origin import Assumption
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine


class Validator(LibraryObject):
    """A method that may change the given `fields`, or with none the whole model."""

    def __init__(self, function: object, fields: tuple[object, ...], before: bool) -> None:
        self.function = getattr(function, "function", function)
        self.fields = fields
        self.before = before
        if isinstance(self.function, Function):
            self.function.has_unknown_caller = True


def _validator(machine: Machine, /, *fields: object, **settings: object) -> object:
    before = settings.get("mode") == "before" or bool(settings.get("pre"))
    return Builtin(lambda machine, function: Validator(function, fields, before), "validator")


def _validators(cls: Class, before: bool) -> list[Validator]:
    members = {name: member for each in reversed(cls.mro) for name, member in each.names.items()}
    validators = (member for member in members.values() if isinstance(member, Validator))
    return [validator for validator in validators if validator.before == before]


def _initialise(machine: Machine, self: Instance, /, **keywords: object) -> None:
    cls, given = self.cls, dict(keywords)
    data: object = given
    for validator in _validators(cls, before=True):
        if not validator.fields:
            data = machine.resolve(machine.call(validator.function, [cls, data], {}))
    for name, field in cls.fields.items():
        set_plainly(machine, self, name, _value(machine, cls, field, data))
    for validator in _validators(cls, before=False):
        if not validator.fields:
            machine.call(validator.function, [self], {})
    machine.call_special(self, "model_post_init", None)


def _value(machine: Machine, cls: Class, field: Field, given: object) -> object:
    if not isinstance(given, dict):
        return machine.derive("item", given, field.title)
    aliases = [field.settings.get(key) for key in ("validation_alias", "alias", "env")]
    alias = next((each for each in aliases if each is not None), None)
    value = next((given[key] for key in (alias, field.title) if key in given), ABSENT)
    if value is ABSENT and "**" in given:
        return machine.derive("item", given["**"], field.title)
    if value is ABSENT:
        default = default_of(machine, field)
        if _SETTINGS not in cls.mro:
            if default is ABSENT:
                raise machine.error("ValueError", f"{cls.name}() is not given `{field.title}`")
            return default
        value = _from_environment(machine, cls, field.title, alias, default)
    for before in (True, False):
        for validator in _validators(cls, before):
            if field.title in validator.fields or "*" in validator.fields:
                value = machine.call(validator.function, [cls, value], {})
        value = _coerced(machine, field, value) if before else value
    return value


def _from_environment(
    machine: Machine, cls: Class, name: str, alias: object, default: object
) -> object:
    if isinstance(alias, External) and alias.arguments and alias.arguments.positional:
        alias = alias.arguments.positional[0]  # AliasChoices
    wanted = str(alias or f"{_setting(machine, cls, 'env_prefix') or ''}{name}").upper()
    found = next((key for key in machine.state(variables) if key.upper() == wanted), None)
    if found is not None:
        return read_variable(machine, found)
    env_file = _setting(machine, cls, "env_file")
    for key, value in read_dotenv(machine, env_file).items() if env_file is not None else ():
        if key.upper() == wanted:
            return value
    delimiter = _setting(machine, cls, "env_nested_delimiter")
    if delimiter and (nested := _nested_variables(machine, f"{wanted}{delimiter}", str(delimiter))):
        return nested
    cause = f"the environment variable {wanted}"
    if default is ABSENT:
        return machine.derive("str", machine.unknown(cause))
    unset = Assumption(f"{wanted} unset", machine.place())
    return machine.assuming(machine.default(default, unset, cause), (unset,))


def _nested_variables(machine: Machine, prefix: str, delimiter: str) -> dict[str, Any]:
    """`FLINK__WIDTH=4` gives `{"width": "4"}` to the field `flink`."""
    found: dict[str, Any] = {}
    for key in machine.state(variables):
        if key.upper().startswith(prefix):
            *parents, name = key[len(prefix) :].lower().split(delimiter)
            level = found
            for parent in parents:
                level = level.setdefault(parent, {})
            level[name] = read_variable(machine, key)
    return found


def _setting(machine: Machine, cls: Class, name: str) -> object:
    for each in cls.mro:
        config = each.names.get("model_config", each.names.get("Config"))
        settings = config.names if isinstance(config, Class) else config
        if isinstance(settings, dict) and name in settings:
            return settings[name]
    return None


def _coerced(machine: Machine, field: Field, value: object) -> object:
    value = machine.resolve(value)
    if not isinstance(value, str | dict | list):
        return value
    convert = converter(machine, field.scope, field.annotation)
    if isinstance(convert, Class) and convert.fields and isinstance(value, dict):
        return _validate(machine, convert, value)
    if isinstance(value, str):
        return value if convert is None else machine.call(convert, [value], {})
    return _nested(machine, field, value)


def _nested(machine: Machine, field: Field, value: object) -> object:
    """`list[Model]` and `dict[str, Model]`."""
    nodes = ast.walk(field.annotation) if field.annotation else ()
    named = (converter(machine, field.scope, node) for node in nodes if isinstance(node, ast.Name))
    model = next((each for each in named if isinstance(each, Class) and each.fields), None)
    if model is None:
        return value
    if isinstance(value, dict):
        return {key: _validate(machine, model, item) for key, item in value.items()}
    return [_validate(machine, model, item) for item in machine.iterate(value)]


def _validate(machine: Machine, cls: Class, data: object) -> object:
    if isinstance(data, Instance):
        return data
    found = as_dict(machine, data)
    keywords = {"**": Splat("**", (found,))} if isinstance(found, Unknown) else found
    return machine.call(cls, [], {str(key): value for key, value in keywords.items()})


def _copy(machine: Machine, self: Instance, /, update: Any = None, **_: object) -> object:
    twin = Instance(self.cls)
    twin.names.update(self.names | (update or {}))
    return twin


def _field(machine: Machine, /, default: object = ..., **settings: object) -> object:
    return Field({"default": default, **settings})


def _dump(machine: Machine, self: Instance) -> object:
    return as_data(machine, self)


_MODEL = Class(
    "BaseModel",
    {
        "__init_subclass__": Builtin(
            lambda machine, cls, **_: collect_fields(machine, cls), "hook", is_method=True
        ),
        "__init__": Builtin(_initialise, takes_unknowns=True, is_method=True),
        "__eq__": Builtin(same_fields, is_method=True),
        **dict.fromkeys(("model_dump", "dict"), Builtin(_dump, is_method=True)),
        **dict.fromkeys(("model_copy", "copy"), Builtin(_copy, is_method=True)),
        **dict.fromkeys(
            ("model_validate", "parse_obj"), Descriptor("classmethod", Builtin(_validate))
        ),
    },
)
_MODEL.foreign.append(Unknown("a part of pydantic that is not modelled"))
_SETTINGS = Class("BaseSettings", {}, _MODEL)
_SETTINGS.foreign = _MODEL.foreign
_EXPORTS = {
    "BaseModel": _MODEL,
    "BaseSettings": _SETTINGS,
    "Field": Builtin(_field, takes_unknowns=True),
    "computed_field": Builtin(lambda machine, function: function, "computed_field"),
    **dict.fromkeys(("ConfigDict", "SettingsConfigDict"), BUILTINS["dict"]),
    **dict.fromkeys(("PositiveInt", "NonNegativeInt"), BUILTINS["int"]),
    **dict.fromkeys(("validator", "field_validator", "model_validator"), Builtin(_validator)),
}
MODULES = {
    "pydantic": _EXPORTS,
    "pydantic_settings": _EXPORTS,
    "pydantic.dataclasses": {"dataclass": DATACLASS},
}
