"""The physical plan of a batch job. Flink chooses much of it by cost, and that is only guessed."""

from flinklint.frontend.table.join_conditions import key_pairs
from flinklint.frontend.table.planner.exec_nodes import Exchange, ExecNode, TableSourceScan
from flinklint.frontend.table.planner.physical import PhysicalPlanner
from flinklint.frontend.table.relations import Join, Relation, Scan
from flinklint.frontend.table.scalars import NULL, calls_python, operands_of, walk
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
from flinklint.generator.rejection import JobRejected

_FIXED_WIDTH = ("TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE")


class BatchPlanner(PhysicalPlanner):
    def scan(self, scan: Scan, before: bool) -> ExecNode:
        table, ends = scan.table, scan.table.connector.bounded_by
        bounded = not ends or scan.limit or any(key.endswith(ends) for key in table.options)
        if not bounded:
            reason = f"A BATCH job cannot read the table `{table.name}`, which has no end."
            remedy = f"Set `{ends[0]}`, or run in streaming mode."
            self.settings.refuse(JobRejected(reason, table.origin, remedy))
        return super().scan(scan, before)

    def join(self, join: Join, before: bool) -> ExecNode:
        self._by_cost("join", join)
        pairs = key_pairs(join.conditions, join.split)
        inputs = [
            self.exchange(self.plan(source), join, [source.names[pair[side]] for pair in pairs])
            for side, source in enumerate(join.inputs)
        ]
        return self.node("HashJoin" if pairs else "NestedLoopJoin", join, inputs)

    def stage(self, stage: Stage, before: bool) -> ExecNode:
        source = self.plan(stage.input)
        if isinstance(stage, Watermark | Normalize):
            return source
        if isinstance(stage, WindowFunction):
            return self.node("WindowTableFunction", stage, [source])
        if isinstance(stage, Sort):
            return self._sort(stage, source)
        keys = [column.name for column in stage.key_columns]
        if isinstance(stage, Aggregate) and _is_simple(stage, source):
            source = self.node("HashAggregate", stage, [source], "local")
            return self.node("HashAggregate", stage, [self.exchange(source, stage, keys)])
        kinds = {Over: "OverAggregate", Rank: "Rank", Match: "Match"}
        self._by_cost("step", stage)
        exchange = self.exchange(source, stage, keys)
        return self.node(kinds.get(type(stage), "HashAggregate"), stage, [exchange])

    def _sort(self, sort: Sort, source: ExecNode) -> ExecNode:
        start = _chain_start(source)
        if not (_reads_one_table(source) or (isinstance(start, Exchange) and start.keys)):
            self._by_cost("step", sort)
        kind = "Sort" if sort.detail == NULL else "SortLimit" if sort.order else "Limit"
        if sort.detail != NULL:
            source = self.node(kind, sort, [source], "local")
        return self.node(kind, sort, [self.exchange(source, sort, ())])

    def _by_cost(self, what: str, relation: Relation) -> None:
        cause = f"In batch mode Flink chooses how to run this {what} by its estimated cost; "
        self.settings.doubt(cause + "the usual choice is shown.", relation.origin)


def _is_simple(aggregate: Aggregate, source: ExecNode) -> bool:
    """Whether any choice leaves one exchange on its keys, and nothing else between two vertices."""
    plain = aggregate.is_plain and not aggregate.window and not calls_python(*aggregate.calls)
    distinct = any(operands_of(part, "DISTINCT") for part in walk(*aggregate.calls))
    hashable = all(column.type in _FIXED_WIDTH for column in aggregate.results())
    return plain and hashable and not distinct and _reads_one_table(source)


def _chain_start(node: ExecNode) -> ExecNode:
    while len(node.inputs) == 1 and not isinstance(node, Exchange):
        node = node.inputs[0]
    return node


def _reads_one_table(node: ExecNode) -> bool:
    return isinstance(_chain_start(node), TableSourceScan)
