"""How records travel along an edge."""

from enum import Enum, auto


class Partitioner(Enum):
    FORWARD = auto()
    RESCALE = auto()
    REBALANCE = auto()
    SHUFFLE = auto()
    HASH = auto()
    BROADCAST = auto()
    GLOBAL = auto()
    CUSTOM = auto()
    # Only in a dynamic graph: FORWARD where the edge chains, else RESCALE and HASH.
    FORWARD_FOR_UNSPECIFIED = auto()
    FORWARD_FOR_CONSECUTIVE_HASH = auto()

    @property
    def is_forward(self) -> bool:
        return self.name.startswith("FORWARD")

    @property
    def is_pointwise(self) -> bool:
        return self.is_forward or self is Partitioner.RESCALE

    @property
    def is_by_function(self) -> bool:
        """Whether two of this kind may differ, since a function of each record decides."""
        return self in (Partitioner.HASH, Partitioner.CUSTOM)


class ExchangeMode(Enum):
    """Flink's StreamExchangeMode: what one edge asks for."""

    UNDEFINED = auto()
    PIPELINED = auto()
    BATCH = auto()
    HYBRID_FULL = auto()
    HYBRID_SELECTIVE = auto()


class GlobalExchangeMode(Enum):
    """Flink's GlobalStreamExchangeMode: what UNDEFINED edges get."""

    ALL_EDGES_PIPELINED = auto()
    ALL_EDGES_PIPELINED_APPROXIMATE = auto()
    ALL_EDGES_BLOCKING = auto()
    ALL_EDGES_HYBRID_FULL = auto()
    ALL_EDGES_HYBRID_SELECTIVE = auto()
    FORWARD_EDGES_PIPELINED = auto()
    POINTWISE_EDGES_PIPELINED = auto()
