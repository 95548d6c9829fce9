"""An edge as execution plans and the REST API print it."""

from flinklint.frontend.dumps.values import Value
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.provenance.origin import Setting
from flinklint.redaction import redacted


def partitioner_named(ship_strategy: str) -> Partitioner:
    """A connector's own partitioner prints what it likes, and counts as CUSTOM."""
    return Partitioner.__members__.get(ship_strategy.partition("[")[0], Partitioner.CUSTOM)


def connect(source: StreamNode, target: StreamNode, ship_strategy: Value) -> StreamEdge:
    name = redacted(ship_strategy.text())
    edge = StreamEdge(source, target, Setting(partitioner_named(name), ship_strategy.origin))
    if name != edge.partitioner.value.name:
        edge.partitioner_name = name
    return edge


def carries_committables(edge: StreamEdge) -> bool:
    """Whether this is the edge after a sink writer, which always blocks in BATCH."""
    return Trait.SINK | Trait.YIELDING in edge.source.traits
