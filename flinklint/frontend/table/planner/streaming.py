"""The physical plan of a streaming job."""

from collections.abc import Sequence

from flinklint.frontend.table import options
from flinklint.frontend.table.columns import Time
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.join_conditions import JoinMethod, key_pairs
from flinklint.frontend.table.planner.calcs import calc
from flinklint.frontend.table.planner.changelog import (
    can_omit_before,
    deduplicates,
    ranks_upserts,
    updates,
)
from flinklint.frontend.table.planner.exec_nodes import ExecNode
from flinklint.frontend.table.planner.physical import PhysicalPlanner, partition_of
from flinklint.frontend.table.relations import (
    Aggregate,
    Calc,
    Join,
    Match,
    Normalize,
    Over,
    Rank,
    Relation,
    Scan,
    Sort,
    Stage,
    TableAggregate,
    Watermark,
    WindowFunction,
)
from flinklint.frontend.table.scalars import (
    NULL,
    WINDOW_PROPERTIES,
    Call,
    Ref,
    calls_python,
    operands_of,
    positions,
    walk,
)
from flinklint.generator import versions
from flinklint.generator.rejection import JobRejected

_SPLITTABLE = frozenset({"COUNT", "SUM", "SUM0", "AVG", "MIN", "MAX", "LISTAGG", "SINGLE_VALUE"})
_UNMERGEABLE = frozenset({"FIRST_VALUE", "LAST_VALUE", "JSON_OBJECTAGG", "JSON_ARRAYAGG"})


class StreamingPlanner(PhysicalPlanner):
    assigning_batches = True  # off where a watermark assigner follows

    def scan(self, scan: Scan, before: bool) -> ExecNode:
        node, table = super().scan(scan, before), scan.table
        duplicated, origin = self.settings.configuration.get(options.DUPLICATE_CHANGES)
        keyless = table.gives is Changes.RETRACTIONS and not table.schema.primary_key
        if duplicated and keyless and not self.settings.gaps:
            key = options.DUPLICATE_CHANGES.key
            reason = f"`{key}` needs a primary key on `{table.name}`, which gives updates."
            raise JobRejected(reason, table.origin, "Declare one.", ((origin, "it is set here"),))
        if table.gives is Changes.RETRACTIONS and not before:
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
                return self._aggregate(stage, before)
            case WindowFunction() if not operands_of(stage.detail, "SESSION"):
                self._require_time(stage)
                return self.node("WindowTableFunction", stage, [self.plan(stage.input)])
        upserts = isinstance(stage, Rank | Sort) and ranks_upserts(stage, self.settings)
        return self._keyed(self._kind(stage), stage, self.plan(stage.input, not upserts), before)

    def _kind(self, stage: Stage) -> str:
        match stage:
            case Rank():
                kind = "Deduplicate" if deduplicates(stage) else "Rank"
                return f"Window{kind}" if stage.window else kind
            case Sort() if stage.detail != NULL:
                return "SortLimit" if stage.order else "Limit"
            case Sort():
                return self._sort_kind(stage)
            case Over():
                if not self.settings.version.has(versions.OVER_BY_ANY_COLUMN):
                    self._require_time(stage)
                return "PythonOverAggregate" if calls_python(*stage.calls) else "OverAggregate"
        self._require_time(stage)
        return "Match" if isinstance(stage, Match) else "WindowTableFunction"

    def _sort_kind(self, sort: Sort) -> str:
        if sort.time and not operands_of(sort.order[0], "DESC"):
            return "TemporalSort"
        if self.settings.get(options.SORT_ON_ANY_COLUMN):
            return "Sort"
        if not _is_known(sort):
            return "TemporalSort"
        raise JobRejected(
            "A stream can be sorted only by a time attribute, in ascending order.",
            sort.origin,
            "Add a LIMIT, sort by the column that has the watermark, or run in batch mode.",
        )

    def _require_time(self, stage: Stage) -> None:
        if stage.time is None and _is_known(stage):
            cause = "Flink needs a time attribute here, and flinklint finds none."
            self.settings.doubt(cause, stage.origin)

    def _keyed(self, kind: str, stage: Stage, source: ExecNode, before: bool) -> ExecNode:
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
        return self._keyed("ChangelogNormalize", stage, source, before)

    def _aggregate(self, stage: Aggregate, before: bool) -> ExecNode:
        python = "Python" if calls_python(*stage.calls) else ""
        table = "Table" if isinstance(stage, TableAggregate) else ""
        if stage.order:
            self._require_time(stage)
            source = self.plan(stage.input)
            return self._keyed(f"{python}GroupWindow{table}Aggregate", stage, source, before)
        if stage.window:
            source = self._unwindowed(stage.input)
        else:
            source = self.cast(stage.input, self.plan(stage.input), stage.key_columns)
        if python or table:
            kind = "Window" if stage.window else f"Group{table}"
            return self._keyed(f"{python}{kind}Aggregate", stage, source, before)
        keys = partition_of(stage)
        if not stage.is_plain:
            source, keys = self.node("Expand", stage, [source]), [*keys, "$e"]
        if self._splits_distinct(stage):
            source = self.node("Calc", stage, [source], "buckets")
            incremental = self.settings.get(options.INCREMENTAL_AGGREGATE) and not stage.window
            if incremental and self._has_two_phases(stage):
                return self._incremental(stage, source, keys, before)
            source = self._phases(stage, source, [*keys, "$bucket"], before=True)
        return self._phases(stage, source, keys, before)

    def _unwindowed(self, source: Relation) -> ExecNode:
        """A window aggregate assigns the windows itself, if nothing else reads their bounds."""
        function = source.input if isinstance(source, Calc) else source
        if not isinstance(function, WindowFunction):
            return self.plan(source)
        self._require_time(function)
        width = len(function.input.columns)
        if not isinstance(source, Calc):
            return self.plan(function.input)
        computed = tuple(p for p in source.projections if not isinstance(p, Ref))
        if any(position >= width for position in positions(*computed, *source.conditions)):
            return self.plan(source)
        labels = [*function.input.names, *("$f" for _ in computed)]
        projections = function.input.all + computed
        return self.plan(
            calc(function.input, projections, labels, source.conditions, source.origin)
        )

    def _splits_distinct(self, stage: Aggregate) -> bool:
        if not self.settings.get(options.DISTINCT_SPLIT):
            return False
        names = {part.name for part in walk(*stage.calls) if isinstance(part, Call)}
        splittable = names - WINDOW_PROPERTIES - {"FILTER", "DISTINCT"} <= _SPLITTABLE
        distinct = any(
            operands_of(operand, "DISTINCT")
            for result in stage.calls
            for operand in operands_of(result, "COUNT", "SUM", "AVG", "LISTAGG")
        )
        return splittable and distinct and (not stage.window or _is_sliced_by_event(stage))

    def _has_two_phases(self, stage: Aggregate) -> bool:
        calls = [result for result in stage.calls if isinstance(result, Call)]
        if self.settings.get(options.AGGREGATE_PHASES) == "ONE_PHASE":
            return False
        if any(result.name in _UNMERGEABLE for result in calls):
            return False
        return _is_sliced_by_event(stage) if stage.window else self.settings.get(options.MINI_BATCH)

    def _phases(
        self, stage: Aggregate, source: ExecNode, keys: Sequence[str], before: bool
    ) -> ExecNode:
        kind = "WindowAggregate" if stage.window else "GroupAggregate"
        detail = stage.window or before
        if self._has_two_phases(stage) and (keys or not self.is_gathered(source)):
            source, kind = self.node(f"Local{kind}", stage, [source], stage.window), f"Global{kind}"
        return self.node(kind, stage, [self.exchange(source, stage, keys)], detail)

    def _incremental(
        self, stage: Aggregate, source: ExecNode, keys: Sequence[str], before: bool
    ) -> ExecNode:
        local = self.node("LocalGroupAggregate", stage, [source])
        by_bucket = self.exchange(local, stage, [*keys, "$bucket"])
        incremental = self.node("IncrementalGroupAggregate", stage, [by_bucket])
        exchange = self.exchange(incremental, stage, keys)
        return self.node("GlobalGroupAggregate", stage, [exchange], before)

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


def _is_sliced_by_event(stage: Stage) -> bool:
    bound = stage.window
    return bool(bound and bound.time is Time.EVENT and not operands_of(bound.window, "SESSION"))


def _is_known(relation: Relation) -> bool:
    """Whether all time attributes of its tables are known."""
    scans = (part for part in relation.tree() if isinstance(part, Scan))
    return not any(scan.table.gaps or "*" in scan.names for scan in scans)
