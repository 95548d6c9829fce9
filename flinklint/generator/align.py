"""PyFlink's first step: hidden operators take on the settings of the neighbour they serve."""

from collections.abc import Iterable

from flinklint.generator.operators import CUSTOM_PARTITIONER, KEY_EXTRACTOR, VALUE_EXTRACTOR
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import (
    CacheTransformation,
    PartitionTransformation,
    PhysicalTransformation,
    SinkTransformation,
    Transformation,
)
from flinklint.provenance.origin import Authority


def align(transformations: Iterable[Transformation]) -> None:
    """PythonConfigUtil.alignTransformation. It goes by name, so `name()` switches it off."""
    for transformation in transformations:
        if not transformation.inputs:
            continue
        upstream = transformation.inputs[0]
        if upstream.name == VALUE_EXTRACTOR:
            _copy_settings(upstream, transformation)
            _insert_forward(upstream, transformation, hidden=upstream)
        if transformation.name in (KEY_EXTRACTOR, CUSTOM_PARTITIONER):
            _copy_settings(transformation, upstream)
            _insert_forward(upstream, transformation, hidden=transformation)


def _copy_settings(hidden: Transformation, neighbour: Transformation) -> None:
    if isinstance(hidden, PhysicalTransformation):
        if (
            hidden.parallelism_configured
            and hidden.parallelism.value != neighbour.parallelism.value
        ):
            hidden.overwritten += (hidden.parallelism,)
        own_group, group = hidden.slot_group, neighbour.slot_group
        if own_group and group and own_group.value != group.value:
            hidden.overwritten += (own_group,)
    hidden.slot_group = neighbour.slot_group or hidden.slot_group
    hidden.co_location_group = neighbour.co_location_group
    hidden.parallelism = neighbour.parallelism
    hidden.parallelism_configured = False


def _insert_forward(
    upstream: Transformation, consumer: Transformation, hidden: Transformation
) -> None:
    if len(consumer.inputs) > 1 or isinstance(consumer, CacheTransformation):
        raise JobRejected(
            f"PyFlink fails when `{hidden.origin.label}` is the first input of "
            f"`{consumer.origin.label}`.",
            consumer.origin,
            "Put a `map` between the two, or make this stream the second input.",
            ((hidden.origin, "the first input"),),
        )
    origin = hidden.origin._replace(authority=Authority.PYFLINK)
    forward = PartitionTransformation(upstream, Partitioner.FORWARD, origin)
    # A Sink V2 is expanded from its own copy of the input, which PyFlink does not reach. The
    # partitioner still takes a number, and the uid of a collect sink counts it.
    if not isinstance(consumer, SinkTransformation):
        consumer.inputs[0] = forward
