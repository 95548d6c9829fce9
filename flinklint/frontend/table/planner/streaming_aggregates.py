"""The operators of an aggregate on a stream: one, a local and a global one, or a split."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from flinklint.frontend.table import options
from flinklint.frontend.table.columns import Time
from flinklint.frontend.table.planner.calcs import calc
from flinklint.frontend.table.planner.exec_nodes import ExecNode
from flinklint.frontend.table.planner.physical import partition_of
from flinklint.frontend.table.relations import Calc, Relation
from flinklint.frontend.table.scalars import (
    WINDOW_PROPERTIES,
    Call,
    Ref,
    calls_python,
    operands_of,
    positions,
    walk,
)
from flinklint.frontend.table.stages import Aggregate, Stage, TableAggregate, WindowFunction

if TYPE_CHECKING:
    from flinklint.frontend.table.planner.streaming import StreamingPlanner

_SPLITTABLE = frozenset({"COUNT", "SUM", "SUM0", "AVG", "MIN", "MAX", "LISTAGG", "SINGLE_VALUE"})
_UNMERGEABLE = frozenset({"FIRST_VALUE", "LAST_VALUE", "JSON_OBJECTAGG", "JSON_ARRAYAGG"})


class Aggregation:
    def __init__(self, planner: "StreamingPlanner") -> None:
        self.planner = planner
        self.settings = planner.settings

    def plan(self, stage: Aggregate, before: bool) -> ExecNode:
        python = "Python" if calls_python(*stage.calls) else ""
        table = "Table" if isinstance(stage, TableAggregate) else ""
        if stage.order:
            source = self.planner.plan(stage.input)
            return self.planner.keyed(f"{python}GroupWindow{table}Aggregate", stage, source, before)
        if stage.window:
            source = self._unwindowed(stage.input)
        else:
            source = self.planner.cast(
                stage.input, self.planner.plan(stage.input), stage.key_columns
            )
        if python or table:
            kind = "Window" if stage.window else f"Group{table}"
            return self.planner.keyed(f"{python}{kind}Aggregate", stage, source, before)
        keys = partition_of(stage)
        if not stage.is_plain:
            source, keys = self.planner.node("Expand", stage, [source]), [*keys, "$e"]
        if self._splits_distinct(stage):
            source = self.planner.node("Calc", stage, [source], "buckets")
            incremental = self.settings.get(options.INCREMENTAL_AGGREGATE) and not stage.window
            if incremental and self._has_two_phases(stage):
                return self._incremental(stage, source, keys, before)
            source = self._phases(stage, source, [*keys, "$bucket"], before=True)
        return self._phases(stage, source, keys, before)

    def _unwindowed(self, source: Relation) -> ExecNode:
        """A window aggregate assigns the windows itself, if nothing else reads their bounds."""
        function = source.input if isinstance(source, Calc) else source
        if not isinstance(function, WindowFunction):
            return self.planner.plan(source)
        width = len(function.input.columns)
        if not isinstance(source, Calc):
            return self.planner.plan(function.input)
        computed = tuple(p for p in source.projections if not isinstance(p, Ref))
        if any(position >= width for position in positions(*computed, *source.conditions)):
            return self.planner.plan(source)
        labels = [*function.input.names, *("$f" for _ in computed)]
        projections = function.input.all + computed
        return self.planner.plan(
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
        if self._has_two_phases(stage) and (keys or not self.planner.is_gathered(source)):
            source, kind = (
                self.planner.node(f"Local{kind}", stage, [source], stage.window),
                f"Global{kind}",
            )
        return self.planner.node(kind, stage, [self.planner.exchange(source, stage, keys)], detail)

    def _incremental(
        self, stage: Aggregate, source: ExecNode, keys: Sequence[str], before: bool
    ) -> ExecNode:
        local = self.planner.node("LocalGroupAggregate", stage, [source])
        by_bucket = self.planner.exchange(local, stage, [*keys, "$bucket"])
        incremental = self.planner.node("IncrementalGroupAggregate", stage, [by_bucket])
        exchange = self.planner.exchange(incremental, stage, keys)
        return self.planner.node("GlobalGroupAggregate", stage, [exchange], before)


def _is_sliced_by_event(stage: Stage) -> bool:
    bound = stage.window
    return bool(bound and bound.time is Time.EVENT and not operands_of(bound.window, "SESSION"))
