"""`configparser`, on a real parser that is only ever given text."""

from __future__ import annotations

import configparser
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.library.reading import content_of, read_text
from flinklint.interpreter.runtime.lowering import Lowering, apply_pure, too_large
from flinklint.interpreter.values.marks import unmarked
from flinklint.interpreter.values.objects import Builtin, LibraryObject
from flinklint.interpreter.values.signals import ITEMS_PER_STEP
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LARGEST_EXPANSION = 2**27
_GETTERS = ("get", "getint", "getfloat", "getboolean")
_QUERIES = (*_GETTERS, "has_section", "has_option", "sections", "options", "items")


class Ini(LibraryObject):
    """A ConfigParser. Once it has read something unknown, its `doubt`, every answer is unknown."""

    def __init__(self, parser: configparser.RawConfigParser) -> None:
        self.parser = parser
        self.doubt: Unknown | None = None

    def attribute(self, machine: Machine, name: str) -> object:
        if name in _QUERIES:
            return Builtin(
                lambda machine, /, *args, **keywords: self._query(machine, name, *args, **keywords),
                name,
            )
        found = super().attribute(machine, name)
        if found is ABSENT and not name.startswith("__"):
            self.doubt = machine.unknown()
        return found

    def _query(self, machine: Machine, name: str, /, *args: object, **keywords: object) -> object:
        def ask(*plain: object, **named: object) -> object:
            try:
                answer = getattr(self.parser, name)(*plain, **named)
            except configparser.Error as error:
                raise machine.error(type(error).__name__) from None
            return answer if name != "items" or plain else machine.unknown()

        if self.doubt is not None:
            return machine.derive(name, self.doubt, *args)
        return apply_pure(machine, ask, args, keywords)

    def read(self, machine: Machine, filenames: object, encoding: object = None) -> object:
        paths = filenames if isinstance(filenames, list) else [filenames]
        for path in paths:
            self.read_string(machine, read_text(machine, path, encoding))
        return paths if self.doubt is None else self.doubt

    def read_string(self, machine: Machine, source: object) -> None:
        text = content_of(machine, source)
        if not isinstance(text, str) or (machine.decisions.active and self.parser.sections()):
            self.doubt = text if isinstance(text, Unknown) else machine.unknown()
            return
        machine.tick(len(text) // ITEMS_PER_STEP)
        try:
            self.parser.read_string(str(text))
        except configparser.Error as error:
            raise machine.error(type(error).__name__) from None
        references = min(text.count("%(") + text.count("${"), 100)
        if len(text) * 3 ** (references / 3) > _LARGEST_EXPANSION:  # the most that they can make
            self.doubt = too_large(machine)

    def on_getitem(self, machine: Machine, section: object) -> object:
        if self.on_contains(machine, section) is False:
            raise machine.error("KeyError")
        return Section(self, section)

    def on_setitem(self, machine: Machine, *_: object) -> None:
        self.doubt = machine.unknown()

    def on_contains(self, machine: Machine, section: object) -> object:
        return section == "DEFAULT" or unmarked(self._query(machine, "has_section", section))

    read_file = read_string


class Section(LibraryObject):
    def __init__(self, ini: Ini, name: object) -> None:
        self.ini = ini
        self.title = name

    def attribute(self, machine: Machine, name: str) -> object:
        def get(machine: Machine, option: object, fallback: object = None) -> object:
            return self.ini._query(machine, name, self.title, option, fallback=fallback)

        return Builtin(get) if name in _GETTERS else super().attribute(machine, name)

    def items(self, machine: Machine) -> object:
        return self.ini._query(machine, "items", self.title)

    def keys(self, machine: Machine) -> object:
        return self.ini._query(machine, "options", self.title)

    def on_getitem(self, machine: Machine, option: object) -> object:
        if unmarked(self.on_contains(machine, option)) is False:
            raise machine.error("KeyError")
        return self.ini._query(machine, "get", self.title, option)

    def on_setitem(self, machine: Machine, *_: object) -> None:
        self.ini.on_setitem(machine)

    def on_contains(self, machine: Machine, option: object) -> object:
        return self.ini._query(machine, "has_option", self.title, option)

    on_iter = keys


def _parser(cls: type[configparser.RawConfigParser]) -> Builtin:
    def make(machine: Machine, /, **settings: Any) -> object:
        interpolation = settings.get("interpolation")
        if isinstance(interpolation, External) and interpolation.name.endswith(
            "ExtendedInterpolation"
        ):
            settings["interpolation"] = configparser.ExtendedInterpolation()
        lowering = Lowering(machine)
        plain: Any = lowering.lower(settings)
        return machine.unknown() if lowering.unknowns or lowering.has_objects else Ini(cls(**plain))

    return Builtin(make, cls.__name__)


MODULES = {
    "configparser": {
        cls.__name__: _parser(cls)
        for cls in (configparser.ConfigParser, configparser.RawConfigParser)
    }
}
