"""Watermark strategies, and the ways in which PyFlink loses their timestamp assigner."""

from typing import Self

from flinklint.frontend.pyflink.api import ApiObject, changing
from flinklint.frontend.pyflink.program import program
from flinklint.generator.transformations import Transformation
from flinklint.job import Event, Observation
from flinklint.provenance.origin import Origin


class WatermarkStrategy(ApiObject):
    _assigner: Origin | None = None  # the call that gave it a Python assigner
    _discarded: Observation | None = None

    def __init__(self, j_watermark_strategy: object = None) -> None:
        pass

    @staticmethod
    def for_monotonous_timestamps() -> "WatermarkStrategy":
        return WatermarkStrategy()

    @staticmethod
    def for_bounded_out_of_orderness(max_out_of_orderness: object) -> "WatermarkStrategy":
        return WatermarkStrategy()

    @staticmethod
    def no_watermarks() -> "WatermarkStrategy":
        return WatermarkStrategy()

    def with_timestamp_assigner(self, timestamp_assigner: object) -> Self:
        origin = changing(timestamp_assigner)
        self._assigner = None if timestamp_assigner is None else origin
        self._discarded = None
        return self

    def with_idleness(self, idle_timeout: object) -> "WatermarkStrategy":
        return self._rewrapped()

    def with_watermark_alignment(
        self,
        watermark_group: object,
        max_allowed_watermark_drift: object,
        update_interval: object = None,
    ) -> "WatermarkStrategy":
        return self._rewrapped()

    def _rewrapped(self) -> "WatermarkStrategy":
        """PyFlink wraps the new Java strategy in a new object, and forgets the assigner."""
        strategy = WatermarkStrategy()
        strategy._discarded = self._discarded
        if self._assigner:
            strategy._discarded = Observation(Event.ASSIGNER_DISCARDED, changing(), self._assigner)
        return strategy

    def _used_by_source(self, source: Transformation) -> None:
        self._used_by_operator(source)
        if assigner := self._assigner or (self._discarded and self._discarded.related):
            event = Event.ASSIGNER_IGNORED_BY_SOURCE
            program().observations.append(Observation(event, source.origin, assigner, source))

    def _used_by_operator(self, operator: Transformation) -> None:
        if self._discarded:
            program().observations.append(self._discarded._replace(subject=operator))
