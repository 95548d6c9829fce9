"""The four kinds of connector, the facts that each one supplies, and builders."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import NamedTuple, Self

from flinklint.frontend.pyflink.api import ApiObject, Settings
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.functions import BASE_CLASSES
from flinklint.frontend.pyflink.refusals import reject
from flinklint.frontend.pyflink.types import StreamType
from flinklint.generator.operators import Trait
from flinklint.generator.transformations import SinkPart
from flinklint.interpreter.host import ABSENT, External, ScriptObject, driver
from flinklint.provenance.origin import Origin

WRITER = SinkPart("Writer")
STATEFUL_WRITER = SinkPart("Writer", Trait.STATEFUL)
COMMITTER = SinkPart("Committer", Trait.STATEFUL)
_CONNECTOR_METHODS = ("set_", "get_", "disable_", "ignore_")


class Facts(NamedTuple):
    """All that a graph needs to know about a connector."""

    traits: Trait = Trait.NONE
    produces: StreamType | None = None  # a source's type, where the script gives none
    topology: tuple[SinkPart, ...] = (WRITER,)
    preprocess: Callable[[Flow, Origin], Flow] | None = None  # adds operators ahead of a sink
    concurrent: bool = False  # a sink that supports concurrent execution attempts
    doubt: str = ""

    @property
    def sink_traits(self) -> Trait:
        return self.traits | Trait.SINK | (Trait.NONE if self.concurrent else Trait.SINGLE_ATTEMPT)


GENERIC_SOURCE = Facts(Trait.GENERIC | Trait.STATEFUL | Trait.UNBOUNDED)
GENERIC_SOURCE_FUNCTION = Facts(Trait.GENERIC | Trait.STATEFUL)
GENERIC_SINK = Facts(
    Trait.GENERIC,
    doubt="Nothing is known about this sink; it is shown as a writer, and may have more parts.",
)


class DeliveryGuarantee(Enum):
    EXACTLY_ONCE = 0
    AT_LEAST_ONCE = 1
    NONE = 2


class Connector(Settings):
    """A wrapper around a Java object. A script's own subclass may wrap none."""

    _facts: Facts | None = None
    _wraps_java = False
    _taken_by: str  # the method that takes this kind

    def __init__(self, j_function: object = None, *args: object, **kwargs: object) -> None:
        from flinklint.frontend.pyflink.connectors.java_classes import facts_of_class

        java = next(iter(kwargs.values()), None) if j_function is None else j_function
        self._wraps_java = java is not None
        self._facts = facts_of_class(java.name if isinstance(java, External) else str(java))

    @classmethod
    def _of(cls, facts: Facts) -> Self:
        connector = cls.__new__(cls)
        connector._facts = facts
        return connector

    def get_java_function(self) -> Self:
        return self

    def _missing(self, name: str) -> object:
        return super()._missing(name) if name.startswith(_CONNECTOR_METHODS) else ABSENT


class Source(Connector):
    _taken_by = "from_source"


class SourceFunction(Connector):
    _taken_by = "add_source"


class Sink(Connector):
    _taken_by = "sink_to"


class SinkFunction(Connector):
    _taken_by = "add_sink"


def facts_of(connector: object, kind: type[Connector]) -> Facts | None:
    """The facts about what the current call is given, or None if it is no known connector."""
    if isinstance(connector, Connector):
        name = driver().class_names(connector)[0]
        if not (connector._facts or connector._wraps_java or _supplies_java(connector)):
            _reject_python(f"`{name}`", kind)
        if connector._facts and not isinstance(connector, kind):
            reject(
                f"`{kind._taken_by}` cannot take this `{name}`.",
                f"Use `{connector._taken_by}`.",
                "Py4JError",
            )
        return connector._facts
    if isinstance(connector, ScriptObject) and _is_pure_python(connector):
        _reject_python("This", kind)
    return None


def _supplies_java(connector: object) -> bool:
    facts = driver().facts(connector)
    return not {"get_java_function", "_j_function", "__getattr__"}.isdisjoint(
        facts.methods | facts.mentions
    )


def _is_pure_python(value: ScriptObject) -> bool:
    """Whether it is a function, or an instance of a class whose bases can all be seen."""
    bases = driver().class_names(value)[1:]
    return set(bases) <= {"object", *BASE_CLASSES} and not _supplies_java(value)


def _reject_python(subject: str, kind: type[Connector]) -> None:
    instead = "a `map` or a `process`" if "Sink" in kind.__name__ else "a `flat_map` on a source"
    reject(
        f"{subject} is written in Python, and `{kind._taken_by}` can only run a Java class.",
        f"Use a connector, or move the code into {instead}.",
        "AttributeError",
    )


class Builder(ApiObject):
    """A connector's builder. Only the methods named in `shaping` bear on the graph.

    `finish` gets the first argument of each of those that was called, in the order of the calls.
    """

    def __init__(self, finish: Callable[[Mapping[str, object]], object], *shaping: str) -> None:
        self._finish = finish
        self._shaping = shaping
        self._given: dict[str, object] = {}

    def build(self) -> object:
        return self._finish(self._given)

    def _missing(self, name: str) -> object:
        def call(*args: object, **kwargs: object) -> Builder:
            if name in self._shaping:
                driver().touch()
                self._given.pop(name, None)
                self._given[name] = next(iter((*args, *kwargs.values())), None)
            return self

        return ABSENT if name.startswith("_") else call


def last_called(given: Mapping[str, object], *methods: str) -> str | None:
    """Of several builder methods that override each other, the one that counts."""
    return next((method for method in reversed(list(given)) if method in methods), None)
