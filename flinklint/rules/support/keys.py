"""Whether a key spreads the records at all."""

from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamNode


def is_funnel(edge: StreamEdge) -> bool:
    """Whether all the records of an edge go to one subtask."""
    partitioner = edge.partitioner.value
    constant = partitioner is Partitioner.HASH and Trait.CONSTANT_KEY in edge.source.traits
    return constant or partitioner is Partitioner.GLOBAL


def has_real_key(node: StreamNode) -> bool:
    return any(e.partitioner.value is Partitioner.HASH and not is_funnel(e) for e in node.in_edges)
