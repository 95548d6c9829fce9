"""What API calls leave behind, before there is any graph."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from flinklint.generator.breaks import Break
from flinklint.generator.operators import ChainingStrategy, MemoryUse, SlotGroup, Trait
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.partitioners import ExchangeMode, Partitioner
from flinklint.generator.traversal import breadth_first
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown

_numbers = itertools.count(1)


class Transformation:
    """One step of a job with the settings declared on it. None means not declared.

    `number` gives the order of creation and nothing else. `name` lacks the "Source: " or
    "Sink: " that the StreamGraph adds.
    """

    parallelism_configured = False  # Flink's own mark: set on the operator, not inherited
    max_parallelism: Setting[int | Unknown] | None = None
    slot_group: Setting[SlotGroup] | None = None
    co_location_group: str | None = None
    uid: Setting[str | Unknown] | None = None
    uid_hash: Setting[str | Unknown] | None = None
    description: str | None = None
    buffer_timeout: Setting[int] | None = None

    def __init__(
        self,
        name: str,
        origin: Origin,
        inputs: Sequence["Transformation"],
        parallelism: Setting[Parallelism],
    ) -> None:
        self.number = next(_numbers)
        self.name = name
        self.origin = origin
        self.inputs = list(inputs)
        self.parallelism = parallelism


class PhysicalTransformation(Transformation):
    """A source, an operator with any number of inputs, or a SinkFunction."""

    chaining: Setting[ChainingStrategy] = Setting(ChainingStrategy.ALWAYS)
    slot_memory: frozenset[MemoryUse] = frozenset()  # beyond what PYTHON and KEYED imply
    operator_memory_weight = 0
    # Declared here, then replaced when PyFlink aligned a hidden operator with its neighbour.
    overwritten: tuple[Setting[object], ...] = ()
    # Why this Python operator did not fuse with the Python operator before it.
    unfused: tuple[Break, ...] = ()
    fused_from: "tuple[PhysicalTransformation, PhysicalTransformation] | None" = None

    def __init__(
        self,
        name: str,
        origin: Origin,
        inputs: Sequence[Transformation],
        parallelism: Setting[Parallelism],
        traits: Trait = Trait.NONE,
    ) -> None:
        super().__init__(name, origin, inputs, parallelism)
        self.traits = traits

    def parts(self) -> tuple["PhysicalTransformation", ...]:
        """The transformations of the script that this one runs, in order: itself unless fused."""
        parts = []
        pending = [self]
        while pending:
            transformation = pending.pop()
            if transformation.fused_from:
                pending += reversed(transformation.fused_from)
            else:
                parts.append(transformation)
        return tuple(parts)


class SinkPart(NamedTuple):
    """One operator of a Sink V2: `Writer`, `Committer`, or one that the connector adds."""

    name: str
    traits: Trait = Trait.NONE  # beyond SINK, and INTERNAL on all but the first
    uid: str | None = None  # an added part's own uid, which makes one on the sink compulsory
    partitioner: Partitioner | None = None  # on the edge into an added part
    non_parallel: bool = False
    co_location_group: str | None = None
    copies_parallelism: bool = False  # from the part before, which leaves it not configured


class SinkTransformation(PhysicalTransformation):
    """A Sink V2, expanded into its parts when the StreamGraph is built. KEYED is its writer's."""

    topology: tuple[SinkPart, ...] = (SinkPart("Writer"),)
    # It holds the script's own stream object, which fusion then points at the fused operator.
    redirect_stream: Callable[[Transformation], None] | None = None


class PartitionTransformation(Transformation):
    exchange_mode = ExchangeMode.UNDEFINED
    partitioner_name: str | None = None  # where Flink prints more than the kind

    def __init__(self, upstream: Transformation, partitioner: Partitioner, origin: Origin) -> None:
        super().__init__("Partition", origin, [upstream], upstream.parallelism)
        self.partitioner = partitioner


class UnionTransformation(Transformation):
    def __init__(self, inputs: Sequence[Transformation], origin: Origin) -> None:
        super().__init__("Union", origin, inputs, inputs[0].parallelism)


class SideOutputTransformation(Transformation):
    def __init__(self, upstream: Transformation, tag: str | Unknown, origin: Origin) -> None:
        super().__init__("SideOutput", origin, [upstream], upstream.parallelism)
        self.tag = tag


class CacheTransformation(Transformation):
    def __init__(self, upstream: Transformation, origin: Origin) -> None:
        super().__init__(f"Cache: {upstream.name}", origin, [upstream], upstream.parallelism)

    @property
    def cached(self) -> bool:
        return not self.inputs

    def mark_cached(self) -> None:
        """A job has written the cache, so later ones read that instead of the input."""
        self.parallelism = self.inputs[0].parallelism if self.inputs else self.parallelism
        self.inputs = []


def reachable(transformations: Iterable[Transformation]) -> list[Transformation]:
    """These transformations and everything upstream of them, each once."""
    return breadth_first(transformations, lambda transformation: transformation.inputs)
