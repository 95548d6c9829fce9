"""Watermark strategies, and the ways in which PyFlink loses their timestamp assigner."""

from typing import Self

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.api import ApiObject, changing
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.pyflink.refusals import reject
from flinklint.generator.operators import Trait
from flinklint.generator.transformations import Transformation
from flinklint.job import Event, Gap, Observation
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown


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


def assign_watermarks(flow: Flow, strategy: object) -> Flow:
    origin = changing(strategy)
    if isinstance(strategy, WatermarkStrategy) and strategy._assigner:
        return _with_python_assigner(flow, origin)
    marked = _watermark_operator(flow, origin, Trait.NONE)
    if isinstance(strategy, WatermarkStrategy):
        strategy._used_by_operator(marked.transformation)
    elif isinstance(strategy, Unknown):
        cause = (
            f"The watermark strategy depends on {strategy.cause}; "
            "a Python timestamp assigner in it would add two operators."
        )
        program().doubt(Gap(cause, origin, SUPPLY), marked.transformation)
    return marked


def _with_python_assigner(flow: Flow, origin: Origin) -> Flow:
    if flow.keyed:
        reject(
            "A keyed stream cannot take a Python timestamp assigner.",
            "Assign timestamps before `key_by`.",
            "TypeError",
        )
    stamped = flow.hidden("Extract-Timestamp", origin, flow.type)
    marked = _watermark_operator(stamped, origin, Trait.ASSIGNS_TIMESTAMPS)
    return marked.operator("Remove-Timestamp", origin, flow.type, Trait.HIDDEN)


def _watermark_operator(flow: Flow, origin: Origin, traits: Trait) -> Flow:
    """It takes the parallelism of its input, and no key."""
    marked = flow._replace(keyed=False).operator("Timestamps/Watermarks", origin, flow.type, traits)
    marked.transformation.parallelism = flow.transformation.parallelism
    return marked
