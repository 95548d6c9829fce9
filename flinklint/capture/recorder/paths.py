"""Following paths through Java objects. flinklint/capture/query.py describes the steps."""

from __future__ import annotations

from decimal import Decimal
from typing import Any, Callable, Mapping, Sequence

from py4j.java_collections import JavaArray
from py4j.java_gateway import JavaObject
from py4j.protocol import Py4JJavaError
from pyflink.java_gateway import get_gateway

from .reflection import Java, JavaType, JavaTypes, Numbering, context_loader, items

# For each name a pair: the steps, and the fields of what they lead to.
Fields = Mapping[str, Any]


class Paths:
    """One script's queries, within which an object keeps its `@identity`."""

    def __init__(self, types: JavaTypes) -> None:
        util = get_gateway().jvm.java.util
        self._types = types
        self._type_by_reference: dict[str, JavaType] = {}
        self._identities = Numbering(util.IdentityHashMap())
        self._equalities = Numbering(util.HashMap())

    def answer(self, roots: Mapping[str, Callable[[], Java]], fields: Fields) -> dict[str, object]:
        """The first step of each path names a root. The paths are followed in order."""
        return {
            name: self._follow(roots[root](), steps, inner)
            for name, ((root, *steps), inner) in fields.items()
        }

    def member(self, value: Java, names: str) -> Java:
        return self._type(value).reader(names)(value)

    def _type(self, value: Java) -> JavaType:
        if value._target_id not in self._type_by_reference:
            self._type_by_reference[value._target_id] = self._types.of(value)
        return self._type_by_reference[value._target_id]

    def _follow(self, value: Java, steps: Sequence[str], fields: Fields | None) -> object:
        if isinstance(value, JavaArray):
            value = list(value)
        if not isinstance(value, JavaObject):
            if isinstance(value, list):
                return [self._follow(item, steps, fields) for item in value]
            return float(value) if isinstance(value, Decimal) else value
        kind = self._type(value)
        if kind.is_optional:
            return self._follow(value.orElse(None), steps, fields)
        if not (steps and steps[0].startswith("@")):
            if kind.is_map:
                pairs = ((entry.getKey(), entry.getValue()) for entry in items(value.entrySet()))
                return {str(key): self._follow(item, steps, fields) for key, item in pairs}
            if kind.is_collection:
                return self._follow(items(value), steps, fields)
        if steps:
            return self._go_on(value, steps, fields)
        if fields is not None:
            return {name: self._follow(value, *path) for name, path in fields.items()}
        return value.name() if kind.is_enum else value.toString()

    def _go_on(self, value: Java, steps: Sequence[str], fields: Fields | None) -> object:
        if steps[0] != "?":
            return self._follow(self._take(value, steps[0]), steps[1:], fields)
        try:
            return self._follow(value, steps[1:], fields)
        except Py4JJavaError:
            return None

    def _take(self, value: Java, step: str) -> Java:
        if not step.startswith("@"):
            return self.member(value, step)
        name, _, argument = step.partition(":")
        special: dict[str, Callable[[], Java]] = {
            "@identity": lambda: self._identities.of(value),
            "@equality": lambda: self._equalities.of(value),
            "@types": lambda: self._type(value).supertypes(),
            "@keys": lambda: value.keySet(),
            "@values": lambda: [entry.getValue() for entry in items(value.entrySet())],
            "@get": lambda: value.get(argument),
            "@along": lambda: self._along(value, argument),
            "@new": lambda: _wrapped(value, argument),
        }
        return special[name]()

    def _along(self, value: Java, member: str) -> list[Java]:
        line = [value]
        for each in line:
            line += self.member(each, member)
        return line


def _wrapped(value: Java, class_name: str) -> Java:
    wrapper = getattr(get_gateway().jvm, class_name)
    # Of the wrappers in use, this one alone deserialises as it is made.
    needs_loader = class_name.endswith("InputOutputFormatContainer")
    return wrapper(value, context_loader()) if needs_loader else wrapper(value)
