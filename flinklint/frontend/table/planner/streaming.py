"""The physical plan of a streaming job."""

from flinklint.frontend.table import options
from flinklint.frontend.table.columns import Time
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.join_conditions import JoinMethod, key_pairs
from flinklint.frontend.table.planner.changelog import (
    can_omit_before,
    deduplicates,
    ranks_upserts,
    updates,
)
from flinklint.frontend.table.planner.exec_nodes import ExecNode
from flinklint.frontend.table.planner.physical import PhysicalPlanner, partition_of
from flinklint.frontend.table.planner.reuse import Reuse
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.planner.streaming_aggregates import Aggregation
from flinklint.frontend.table.relations import Join, Relation, Scan
from flinklint.frontend.table.scalars import NULL, calls_python, operands_of
from flinklint.frontend.table.stages import (
    Aggregate,
    Match,
    Normalize,
    Over,
    Rank,
    Sort,
    Stage,
    Watermark,
    WindowFunction,
)
from flinklint.generator import versions


class StreamingPlanner(PhysicalPlanner):
    def __init__(self, settings: Settings, reuse: Reuse, needs_mini_batches: bool) -> None:
        super().__init__(settings, reuse)
        self.assigning_batches = needs_mini_batches  # off where a watermark assigner follows

    def scan(self, scan: Scan, before: bool) -> ExecNode:
        node = super().scan(scan, before)
        if scan.table.gives is Changes.RETRACTIONS and not before:
            node = self.node("DropUpdateBefore", scan, [node])
        return self._in_batches(scan, node)

    def _in_batches(self, relation: Relation, node: ExecNode) -> ExecNode:
        if self.assigning_batches and self.settings.get(options.MINI_BATCH):
            return self.node("MiniBatchAssigner", relation, [node])
        return node

    def _unbatched(self, relation: Relation, before: bool) -> ExecNode:
        outer, self.assigning_batches = self.assigning_batches, False
        node = self.plan(relation, before)
        self.assigning_batches = outer
        return node

    def stage(self, stage: Stage, before: bool) -> ExecNode:
        match stage:
            case Watermark():
                return self._watermark(stage, before)
            case Normalize():
                return self._normalize(stage, before)
            case Aggregate():
                return Aggregation(self).plan(stage, before)
            case WindowFunction() if not operands_of(stage.detail, "SESSION"):
                return self.node("WindowTableFunction", stage, [self.plan(stage.input)])
        upserts = isinstance(stage, Rank | Sort) and ranks_upserts(stage, self.settings)
        return self.keyed(self._kind(stage), stage, self.plan(stage.input, not upserts), before)

    def _kind(self, stage: Stage) -> str:
        match stage:
            case Rank():
                kind = "Deduplicate" if deduplicates(stage) else "Rank"
                return f"Window{kind}" if stage.window else kind
            case Sort() if stage.detail != NULL:
                return "SortLimit" if stage.order else "Limit"
            case Sort():
                return "TemporalSort" if stage.time else "Sort"
            case Over():
                return "PythonOverAggregate" if calls_python(*stage.calls) else "OverAggregate"
        return "Match" if isinstance(stage, Match) else "WindowTableFunction"

    def keyed(self, kind: str, stage: Stage, source: ExecNode, before: bool) -> ExecNode:
        exchange = self.exchange(source, stage, partition_of(stage))
        return self.node(kind, stage, [exchange], before and updates(stage, self.settings))

    def _watermark(self, stage: Watermark, before: bool) -> ExecNode:
        source = self._unbatched(stage.input, before)
        return self._in_batches(stage, self.node("WatermarkAssigner", stage, [source]))

    def _normalize(self, stage: Normalize, before: bool) -> ExecNode:
        source = self.plan(stage.input, before=False)
        needless = not (before or stage.calls or self.settings.get(options.DUPLICATE_CHANGES))
        if needless and self.settings.version.has(versions.NEEDLESS_NORMALIZE_DROPPED):
            return source
        return self.keyed("ChangelogNormalize", stage, source, before)

    def join(self, join: Join, before: bool) -> ExecNode:
        method, pairs = join.method, key_pairs(join.conditions, join.split)
        if method is JoinMethod.WINDOW:
            pairs = [pair for pair in pairs if not join.input.columns[pair[0]].bound]
        elif method is JoinMethod.INTERVAL:
            pairs = [pair for pair in pairs if not join.input.columns[pair[0]].time] or pairs
        inputs = []
        for side, source in enumerate(join.inputs):
            versions_only = side == 1 and method is JoinMethod.TEMPORAL
            needs_before = not can_omit_before(source, self.settings) if versions_only else before
            node = self.plan(source, needs_before)
            node = self.cast(source, node, source.columns) if method is JoinMethod.REGULAR else node
            keys = [source.columns[pair[side]].name for pair in pairs]
            inputs.append(self.exchange(node, join, keys))
        node = self.node(method.value, join, inputs, before and updates(join, self.settings))
        times = {column.time for column in join.paired}
        node.event_time = method is not JoinMethod.REGULAR and Time.EVENT in times
        return node
