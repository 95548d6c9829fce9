"""PyFlink's second step: neighbouring Python operators merge into one, ahead of any chaining.

This reproduces PythonOperatorChainingOptimizer down to its order of work, which becomes the order
of edges and so decides names and IDs.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from flinklint.generator import options
from flinklint.generator.breaks import Break, Cause
from flinklint.generator.configuration import Configuration
from flinklint.generator.differences import difference, strategy_breaks
from flinklint.generator.operators import Trait
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import (
    CacheTransformation,
    PartitionTransformation,
    PhysicalTransformation,
    SinkTransformation,
    Transformation,
    UnionTransformation,
    reachable,
)

Consumers = defaultdict[Transformation, dict[Transformation, None]]


def fuse(
    transformations: Sequence[Transformation], configuration: Configuration
) -> list[Transformation]:
    """The environment's new list of transformations."""
    if _switched_off(transformations, configuration):
        return list(transformations)
    return _optimize(transformations, transformations)[0]


def fuse_for_collect(
    transformations: Sequence[Transformation], target: Transformation, configuration: Configuration
) -> tuple[list[Transformation], Transformation]:
    """The new list, which keeps only what `target` needs, and what has become of `target`."""
    if _switched_off(transformations, configuration):
        return list(transformations), target
    fused, successors = _optimize(transformations, [target])
    while target in successors:
        target = successors[target]
    return fused, target


def _switched_off(transformations: Sequence[Transformation], configuration: Configuration) -> bool:
    enabled, origin = configuration.get(options.PYTHON_FUSION)
    if not enabled:
        for transformation in transformations:
            if isinstance(transformation, PhysicalTransformation) and _python_input(transformation):
                transformation.unfused = (Break(Cause.FUSION_DISABLED, origin),)
    return not enabled


def _optimize(
    transformations: Sequence[Transformation], seeds: Sequence[Transformation]
) -> tuple[list[Transformation], dict[Transformation, Transformation]]:
    consumers: Consumers = defaultdict(dict)
    for transformation in reachable(transformations):
        for upstream in transformation.inputs:
            consumers[upstream][transformation] = None

    kept: dict[Transformation, None] = {}
    successors: dict[Transformation, Transformation] = {}
    seen: set[Transformation] = set()
    queue = deque(seeds)
    while queue:
        transformation = queue.popleft()
        if transformation in seen:
            continue
        seen.add(transformation)
        fused = _fuse_with_input(transformation, consumers)
        if fused and fused.fused_from:
            successors[transformation] = transformation = fused
            seen.update(fused.fused_from)
            for part in fused.fused_from:
                kept.pop(part, None)
        kept[transformation] = None
        queue += (transformation, *transformation.inputs)

    for survivor in reachable(kept):
        if isinstance(survivor, PhysicalTransformation) and survivor.fused_from:
            _name(survivor)
    return list(kept), successors


def _fuse_with_input(down: Transformation, consumers: Consumers) -> PhysicalTransformation | None:
    if not isinstance(down, PhysicalTransformation) or not (up := _python_input(down)):
        return None
    down.unfused = tuple(fusion_obstacles(up, down, len(consumers[up])))
    if down.unfused:
        return None
    if not consumers[up]:
        raise JobRejected(
            "PyFlink fails when it collects a stream of an earlier job that has operators to fuse.",
            down.origin,
            "Build the stream anew for this job.",
        )
    fused = _merge(up, down)
    consumers[fused] = consumers[down]
    for consumer in consumers[down]:
        _replace_input(consumer, down, fused)
    return fused


def _python_input(down: PhysicalTransformation) -> PhysicalTransformation | None:
    """The Python operator that forwards its records to `down`, if `down` is one that can fuse."""
    if Trait.PYTHON not in down.traits or Trait.KEYED in down.traits or len(down.inputs) != 1:
        return None
    up = down.inputs[0]
    while isinstance(up, PartitionTransformation) and up.partitioner.is_forward:
        up = up.inputs[0]
    return up if isinstance(up, PhysicalTransformation) and Trait.PYTHON in up.traits else None


def fusion_obstacles(
    up: PhysicalTransformation, down: PhysicalTransformation, consumer_count: int
) -> Iterator[Break]:
    """Why a Python operator does not fuse with the one that forwards to it."""
    yield from difference(Cause.PARALLELISM, up.parallelism, down.parallelism)
    yield from difference(Cause.MAX_PARALLELISM, up.max_parallelism, down.max_parallelism)
    # Flink's SlotSharingGroup.equals compares resources and forgets the name.
    up_group, down_group = up.slot_group, down.slot_group
    if up_group and down_group:
        if up_group.value.resources != down_group.value.resources:
            yield Break(Cause.SLOT_SHARING_GROUP, down_group.origin, "in their resources")
    elif declared := up_group or down_group:
        yield Break(Cause.SLOT_SHARING_GROUP, declared.origin, "only one of the two declares one")
    yield from strategy_breaks(up.chaining, down.chaining, after_source=False)
    if Trait.BROADCAST_STATE in up.traits:
        yield Break(Cause.BROADCAST_STATE, up.origin)
    if (Trait.THREAD_MODE in up.traits) != (Trait.THREAD_MODE in down.traits):
        yield Break(Cause.EXECUTION_MODE, down.origin)
    if consumer_count > 1:
        yield Break(Cause.SEVERAL_CONSUMERS, up.origin)


def _merge(up: PhysicalTransformation, down: PhysicalTransformation) -> PhysicalTransformation:
    """Nearly everything comes from `up`: the uid and the slot group of `down` are lost."""
    fused = PhysicalTransformation(
        "", up.origin, up.inputs, up.parallelism, up.traits | down.traits
    )
    fused.fused_from = (up, down)
    fused.unfused = up.unfused
    fused.uid = up.uid
    fused.uid_hash = up.uid_hash
    fused.max_parallelism = up.max_parallelism
    fused.slot_group = up.slot_group
    fused.co_location_group = up.co_location_group
    fused.chaining = up.chaining
    fused.slot_memory = up.slot_memory | down.slot_memory
    if up.buffer_timeout and down.buffer_timeout:
        fused.buffer_timeout = min(up.buffer_timeout, down.buffer_timeout, key=lambda t: t.value)
    return fused


def _name(fused: PhysicalTransformation) -> None:
    """Done last, since naming every intermediate of a long line takes quadratic memory."""
    if fused.name:  # by an earlier build
        return
    parts = fused.parts()
    fused.name = ", ".join(part.name for part in parts)
    descriptions = [part.description for part in parts if part.description is not None]
    fused.description = ", ".join(descriptions) if descriptions else None


def _replace_input(consumer: Transformation, old: Transformation, new: Transformation) -> None:
    """Only one occurrence is replaced, so a stream that is used twice also runs unfused."""
    broadcast = (
        isinstance(consumer, PhysicalTransformation) and Trait.BROADCAST_STATE in consumer.traits
    )
    if broadcast or isinstance(consumer, CacheTransformation):
        raise JobRejected(
            f"PyFlink fails when it fuses the operator that feeds `{consumer.origin.label}`.",
            consumer.origin,
            "Call `.start_new_chain()` on that operator, so that it is not fused.",
            ((old.origin, "fuses with the operator before it"),),
        )
    if isinstance(consumer, UnionTransformation):
        if old in consumer.inputs:
            consumer.inputs.remove(old)
        consumer.inputs.append(new)
    else:
        consumer.inputs[0 if consumer.inputs[0] is old else -1] = new
    if isinstance(consumer, SinkTransformation) and consumer.redirect_stream:
        consumer.redirect_stream(new)
