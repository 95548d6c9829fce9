"""The Java side of a stream: the transformation that produces it, and how to continue from it."""

from typing import NamedTuple

from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.types import StreamType
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.transformations import (
    PartitionTransformation,
    PhysicalTransformation,
    Transformation,
)
from flinklint.provenance.origin import Origin


class Flow(NamedTuple):
    pipeline: Pipeline
    transformation: Transformation
    type: StreamType
    keyed: bool = False

    def operator(
        self,
        name: str,
        origin: Origin,
        output_type: StreamType,
        traits: Trait = Trait.NONE,
        second: "Flow | None" = None,
    ) -> "Flow":
        """List an operator that reads this stream, and perhaps a second one."""
        inputs = [self] if second is None else [self, second]
        if any(flow.keyed for flow in inputs):
            traits |= Trait.KEYED
        if Trait.PYTHON | Trait.KEYED in traits:
            traits |= Trait.STATEFUL  # its timers are in every savepoint, even if it sets none
        if Trait.PYTHON in traits and self.pipeline.thread_mode:
            traits |= Trait.THREAD_MODE
        upstream = [flow.transformation for flow in inputs]
        operator = PhysicalTransformation(name, origin, upstream, self.pipeline.parallelism, traits)
        self.pipeline.add(operator)
        return Flow(self.pipeline, operator, output_type)

    def hidden(self, name: str, origin: Origin, output_type: StreamType) -> "Flow":
        """List a Python operator that PyFlink adds by itself."""
        return self.operator(name, origin, output_type, Trait.PYTHON | Trait.HIDDEN)

    def partitioned(self, partitioner: Partitioner, origin: Origin) -> "Flow":
        partition = PartitionTransformation(self.transformation, partitioner, origin)
        return Flow(self.pipeline, partition, self.type, keyed=partitioner is Partitioner.HASH)
