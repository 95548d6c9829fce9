"""`configparser`, on a real parser that is only ever given text."""

from __future__ import annotations

import configparser
from typing import TYPE_CHECKING, Any

from flinklint.interpreter.host import ABSENT, External
from flinklint.interpreter.library.reading import content_of, read_text
from flinklint.interpreter.runtime.lowering import (
    Lowering,
    apply_pure,
    too_large,
)
from flinklint.interpreter.values.marks import (
    bare,
)
from flinklint.interpreter.values.objects import (
    Builtin,
    LibraryObject,
)
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.interpreter.machine import Machine

_LARGEST_EXPANSION = 2**27
_QUERIES = (
    "get",
    "getint",
    "getfloat",
    "getboolean",
    "has_section",
    "has_option",
    "sections",
    "options",
    "items",
)


class Ini(LibraryObject):
    """A ConfigParser. Once it has read something unknown, its `doubt`, every answer is unknown."""

    def __init__(self, parser: configparser.RawConfigParser) -> None:
        self.parser = parser
        self.doubt: Unknown | None = None

    def attribute(self, m: Machine, name: str) -> object:
        if name in _QUERIES:
            return Builtin(
                lambda m, /, *args, **keywords: self._query(m, name, *args, **keywords), name
            )
        found = super().attribute(m, name)
        if found is ABSENT and not name.startswith("__"):
            self.doubt = m.unknown()
        return found

    def _query(self, m: Machine, name: str, /, *args: object, **keywords: object) -> object:
        def ask(*plain: object, **named: object) -> object:
            try:
                answer = getattr(self.parser, name)(*plain, **named)
            except configparser.Error as error:
                raise m.error(type(error).__name__) from None
            return answer if name != "items" or plain else m.unknown()

        if self.doubt is not None:
            return m.derive(name, self.doubt, *args)
        return apply_pure(m, ask, args, keywords)

    def read(self, m: Machine, filenames: object, encoding: object = None) -> object:
        paths = filenames if isinstance(filenames, list) else [filenames]
        for path in paths:
            self.read_string(m, read_text(m, path, encoding))
        return paths if self.doubt is None else self.doubt

    def read_string(self, m: Machine, source: object) -> None:
        text = content_of(m, source)
        if not isinstance(text, str) or (m.decisions.active and self.parser.sections()):
            self.doubt = text if isinstance(text, Unknown) else m.unknown()
            return
        m.tick(len(text) >> 3)
        try:
            self.parser.read_string(str(text))
        except configparser.Error as error:
            raise m.error(type(error).__name__) from None
        references = min(text.count("%(") + text.count("${"), 100)
        if len(text) * 3 ** (references / 3) > _LARGEST_EXPANSION:  # the most that they can make
            self.doubt = too_large(m)

    def on_getitem(self, m: Machine, section: object) -> object:
        if self.on_contains(m, section) is False:
            raise m.error("KeyError")
        return Section(self, section)

    def on_setitem(self, m: Machine, *_: object) -> None:
        self.doubt = m.unknown()

    def on_contains(self, m: Machine, section: object) -> object:
        return section == "DEFAULT" or bare(self._query(m, "has_section", section))

    read_file = read_string


class Section(LibraryObject):
    def __init__(self, ini: Ini, name: object) -> None:
        self.ini = ini
        self.title = name

    def attribute(self, m: Machine, name: str) -> object:
        def get(m: Machine, option: object, fallback: object = None) -> object:
            return self.ini._query(m, name, self.title, option, fallback=fallback)

        return Builtin(get) if name in _QUERIES[:4] else super().attribute(m, name)

    def items(self, m: Machine) -> object:
        return self.ini._query(m, "items", self.title)

    def keys(self, m: Machine) -> object:
        return self.ini._query(m, "options", self.title)

    def on_getitem(self, m: Machine, option: object) -> object:
        if bare(self.on_contains(m, option)) is False:
            raise m.error("KeyError")
        return self.ini._query(m, "get", self.title, option)

    def on_setitem(self, m: Machine, *_: object) -> None:
        self.ini.on_setitem(m)

    def on_contains(self, m: Machine, option: object) -> object:
        return self.ini._query(m, "has_option", self.title, option)

    on_iter = keys


def _parser(cls: type[configparser.RawConfigParser]) -> Builtin:
    def make(m: Machine, /, **settings: Any) -> object:
        interpolation = settings.get("interpolation")
        if isinstance(interpolation, External) and interpolation.name.endswith(
            "ExtendedInterpolation"
        ):
            settings["interpolation"] = configparser.ExtendedInterpolation()
        lowering = Lowering(m)
        plain: Any = lowering.lower(settings)
        return m.unknown() if lowering.unknowns or lowering.has_objects else Ini(cls(**plain))

    return Builtin(make, cls.__name__)


MODULES = {
    "configparser": {
        cls.__name__: _parser(cls)
        for cls in (configparser.ConfigParser, configparser.RawConfigParser)
    }
}
