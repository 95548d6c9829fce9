"""The physical plan: Flink's ExecNodes, whether predicted or read from a compiled plan."""

from collections.abc import Sequence

from flinklint.frontend.table.tables import TableDefinition
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.provenance.origin import Origin


class ExecNode:
    """`kind` is Flink's name for the node without `StreamExec`: `Calc`, `Union`, `Values`...

    `number` is its ID, where that is known.
    """

    number: int | None = None
    event_time = False

    def __init__(self, kind: str, origin: Origin, inputs: Sequence["ExecNode"] = ()) -> None:
        self.kind = kind
        self.origin = origin
        self.inputs = list(inputs)

    def named(self, stem: str) -> str:
        return stem if self.number is None else f"{stem}[{self.number}]"


class Exchange(ExecNode):
    """`keys` name the columns of a HASH exchange in a batch job, whose edge shows them."""

    def __init__(
        self, source: ExecNode, partitioner: Partitioner, origin: Origin, keys: Sequence[str] = ()
    ) -> None:
        super().__init__("Exchange", origin, [source])
        self.partitioner = partitioner
        self.keys = keys


class TableSourceScan(ExecNode):
    def __init__(self, table: TableDefinition) -> None:
        super().__init__("TableSourceScan", table.origin)
        self.table = table


class Sink(ExecNode):
    """`updating` and `event_time` tell of its input; `materialize` is `upsertMaterialize`."""

    updating = False
    materialize = False

    def __init__(self, source: ExecNode, table: TableDefinition, origin: Origin) -> None:
        super().__init__("Sink", origin, [source])
        self.table = table


_KEYED = Trait.KEYED | Trait.STATEFUL
_WINDOWED = _KEYED | Trait.WINDOW


def traits_of(node: ExecNode) -> Trait:
    """What the operator of a node does, by Flink's regular naming."""
    kind = node.kind
    traits = Trait.PLANNED | (Trait.EVENT_TIME if node.event_time else Trait.NONE)
    if kind == "WatermarkAssigner":
        return traits | Trait.ASSIGNS_TIMESTAMPS
    if (kind.endswith("Aggregate") and "Over" not in kind) or kind.endswith(("Rank", "Limit")):
        traits |= Trait.AGGREGATE
    if any(isinstance(source, Exchange) for source in node.inputs):
        traits |= _WINDOWED if "Window" in kind else _KEYED
    return traits
