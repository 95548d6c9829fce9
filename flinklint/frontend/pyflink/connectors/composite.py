"""The sequence source, and the hybrid source that reads others in turn."""

from typing import Self

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.pyflink.connectors.base import GENERIC_SOURCE, Facts, Source
from flinklint.frontend.pyflink.types import LONG
from flinklint.generator.operators import Trait
from flinklint.interpreter.host import driver


class NumberSequenceSource(Source):
    _facts = Facts(Trait.STATEFUL, LONG)

    def __init__(self, start: object, end: object) -> None:
        pass


class HybridSource(Source):
    @staticmethod
    def builder(first_source: object) -> "HybridSourceBuilder":
        return HybridSourceBuilder(first_source)


class HybridSourceBuilder(ApiObject):
    def __init__(self, first_source: object) -> None:
        self._last = first_source

    def add_source(self, source: object) -> Self:
        driver().touch()
        self._last = source
        return self

    def build(self) -> HybridSource:
        """It is bounded if its last source is, and does not know its own type."""
        facts = self._last._facts if isinstance(self._last, Source) else None
        return HybridSource._of(Facts((facts or GENERIC_SOURCE).traits))
