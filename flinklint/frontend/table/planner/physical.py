"""Relations become ExecNodes: what streaming and batch jobs have in common."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence

from flinklint.frontend.table.columns import Column, Time
from flinklint.frontend.table.join_conditions import JoinMethod
from flinklint.frontend.table.planner.exec_nodes import Exchange, ExecNode, TableSourceScan
from flinklint.frontend.table.planner.reuse import Reuse
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Block, Calc, Join, Relation, Scan, Union, Values
from flinklint.frontend.table.scalars import Call, Ref, Scalar, Scalars, calls_python
from flinklint.frontend.table.stages import Correlate, Normalize, Stage
from flinklint.generator.partitioners import Partitioner


class PhysicalPlanner(ABC):
    def __init__(self, settings: Settings, reuse: Reuse) -> None:
        self.settings = settings
        self.reuse = reuse
        self.blocks: dict[Relation, ExecNode] = {}

    def plan(self, relation: Relation, before: bool = True) -> ExecNode:
        """`before` says that updates must come with their UPDATE_BEFORE."""
        match relation:
            case Block():
                if relation not in self.blocks:
                    self.blocks[relation] = self.plan(relation.input)
                return self.blocks[relation]
            case Scan():
                return self.scan(relation, before)
            case Calc():
                return self.calc(relation, self.plan(relation.input, before))
            case Union():
                branches = [self.plan(branch, before) for branch in relation.inputs]
                return self.node("Union", relation, branches)
            case Correlate():
                kind = "PythonCorrelate" if calls_python(*relation.calls) else "Correlate"
                return self.node(kind, relation, [self.plan(relation.input, before)])
            case Join() if relation.method is JoinMethod.LOOKUP:
                tables = [s.table.digest for s in relation.inputs[1].tree() if isinstance(s, Scan)]
                source = self.plan(relation.input, before)
                return self.node("LookupJoin", relation, [source], tuple(tables))
            case Join():
                return self.join(relation, before)
            case Stage():
                return self.stage(relation, before)
        return self.node("Values", relation, [])

    @abstractmethod
    def join(self, join: Join, before: bool) -> ExecNode: ...

    @abstractmethod
    def stage(self, stage: Stage, before: bool) -> ExecNode: ...

    def scan(self, scan: Scan, before: bool) -> ExecNode:
        node = self.reuse.shared(TableSourceScan(scan.table), self.reuse.source_digest(scan))
        if self.reuse.needs_projection(scan):
            return self.node("Calc", scan, [node], scan.read)
        return node

    def calc(self, calc: Calc, source: ExecNode) -> ExecNode:
        """Python functions run in operators of their own, between two Calcs."""
        if not calls_python(*calc.projections, *calc.conditions):
            return self._calc_after(source, calc, None)
        if any(map(_computes_argument, (*calc.projections, *calc.conditions))):
            source = self.node("Calc", calc, [source], "arguments")
        source = self.node("PythonCalc", calc, [source])
        if calc.conditions or not _is_python_projection(calc.projections):
            return self.node("Calc", calc, [source])
        return source

    def cast(self, relation: Relation, source: ExecNode, columns: Iterable[Column]) -> ExecNode:
        """`source` with the time attributes among `columns` made timestamps, which takes a Calc."""
        times = tuple(column.name for column in columns if column.time)
        return self._calc_after(source, relation, times) if times else source

    def _calc_after(self, source: ExecNode, relation: Relation, detail: Hashable) -> ExecNode:
        if source.kind == "Calc":
            return self.node("Calc", relation, source.inputs, (self.reuse.digests[source], detail))
        return self.node("Calc", relation, [source], detail)

    def node(
        self, kind: str, relation: Relation, inputs: Sequence[ExecNode], detail: Hashable = None
    ) -> ExecNode:
        node = ExecNode(kind, relation.origin, inputs)
        if isinstance(relation, Stage):
            window = relation.window
            node.event_time = (window.time if window else relation.time) is Time.EVENT
        shared = self.reuse.shared(node, (_digest(relation), detail), relation.names)
        starts_vertex = any(isinstance(source, Exchange) for source in inputs)
        if shared is not node and starts_vertex and any(map(_is_lateral, relation.tree())):
            cause = "This step follows a lateral join and is used twice; Flink may run it twice."
            self.settings.doubt(cause, relation.origin)
        return shared

    def is_gathered(self, node: ExecNode) -> bool:
        """Whether the planner remembers that all its rows are in one subtask."""
        return not self.settings.batch and node.kind in ("Limit", "SortLimit")

    def exchange(self, source: ExecNode, relation: Relation, keys: Sequence[str]) -> ExecNode:
        """By the columns named in `keys`; without any, everything goes to one subtask."""
        if not keys and self.is_gathered(source):
            return source
        partitioner = Partitioner.HASH if keys else Partitioner.GLOBAL
        shown = keys if self.settings.batch else ()
        exchange = Exchange(source, partitioner, relation.origin, shown)
        return self.reuse.shared(exchange, tuple(keys))


def partition_of(stage: Stage) -> list[str]:
    """The columns that a stage is partitioned by. A window's bounds are not among them."""
    windowed = stage.window is not None
    return [column.name for column in stage.key_columns if not (windowed and column.bound)]


def _digest(relation: Relation) -> Hashable:
    match relation:
        case Calc():
            return relation.projections, frozenset(relation.conditions)
        case Join():
            return relation.kind, frozenset(relation.conditions), relation.as_of
        case Values():
            return relation.rows
        case Normalize():
            return relation.keys, frozenset(relation.calls)
        case Stage():
            return relation.keys, relation.order, relation.calls, relation.detail
    return None


def _is_lateral(relation: Relation) -> bool:
    return isinstance(relation, Correlate) and relation.in_sql


def _is_python(scalar: Scalar) -> bool:
    return isinstance(scalar, Call) and scalar.function is not None and scalar.function.python


def _computes_argument(scalar: Scalar) -> bool:
    if not isinstance(scalar, Call):
        return False
    computed = [part for part in scalar.operands if isinstance(part, Call)]
    if _is_python(scalar) and not all(map(_is_python, computed)):
        return True
    return any(map(_computes_argument, computed))


def _is_python_projection(projections: Scalars) -> bool:
    """Whether it is forwarded columns followed by Python calls, which needs no Calc after it."""
    calls = [projection for projection in projections if not isinstance(projection, Ref)]
    return all(map(_is_python, calls)) and list(projections[-len(calls) :]) == calls
