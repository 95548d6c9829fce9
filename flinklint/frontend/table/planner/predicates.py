"""Filters move towards the sources. On the way they settle the kind of each join and find Top-N."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import replace

from flinklint.frontend.table import options
from flinklint.frontend.table.conditions import simplified
from flinklint.frontend.table.connectors import Ability, Changes
from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod
from flinklint.frontend.table.planner import close_calls, join_predicates
from flinklint.frontend.table.planner.aggregates import (
    without_constant_keys,
    without_results_of_keys,
)
from flinklint.frontend.table.planner.calcs import calc, emptied, filtered, is_empty, unaliased
from flinklint.frontend.table.planner.empty_inputs import join_of_nothing, total_of_nothing
from flinklint.frontend.table.planner.keys import constants
from flinklint.frontend.table.planner.over_windows import has_over, ranked, with_over_windows
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Block, Calc, Join, Relation, Scan, Union
from flinklint.frontend.table.scalars import (
    FALSE,
    TRUE,
    Call,
    Literal,
    Scalar,
    Scalars,
    call,
    inline,
    operands_of,
    positions,
    walk,
)
from flinklint.frontend.table.stages import Aggregate, Correlate, Normalize, Over, Sort, Watermark
from flinklint.generator import versions

_FOR_DATABASES = frozenset(
    {"=", "<>", "<", "<=", ">", ">=", "AND", "OR", "IN", "LIKE", "IS_NULL", "IS_NOT_NULL"}
)


class Pushdown:
    """`block` gives a shared part as it was optimised, or None for one that is not shared.

    `normalized_once` are the digests of the tables whose readers share a ChangelogNormalize.
    """

    def __init__(
        self,
        settings: Settings,
        block: Callable[[Block], Relation | None],
        normalized_once: Collection[Hashable],
    ) -> None:
        self.settings = settings
        self.block = block
        self.normalized_once = normalized_once

    def push(self, relation: Relation, conditions: Scalars = ()) -> Relation:
        """The rows of `relation` that meet `conditions`."""
        conditions = simplified(conditions, relation.columns)
        if conditions == (FALSE,):
            return emptied(relation)
        match relation:
            case Block():
                if shared := self.block(relation):
                    return filtered(shared, conditions)
                return self.push(relation.input, conditions)
            case Scan():
                return self._into_scan(relation, conditions)
            case Calc():
                return self._through_calc(relation, conditions)
            case Union():
                return self._through_union(relation, conditions)
            case Join():
                return self._through_join(relation, conditions)
            case Normalize():
                return self._through_normalize(relation, conditions)
            case Aggregate() if relation.keys and (relation.is_plain or relation.order):
                return self._through_aggregate(relation, conditions)
            case Aggregate() if not relation.keys and relation.is_plain:
                return filtered(self._total(relation), conditions)
            case Correlate():
                return self._through_correlate(relation, conditions)
            case Over():
                over = replace(relation, inputs=[self.push(relation.input)])
                return ranked(over, conditions, self.settings.batch)
            case Sort():
                return filtered(self._sorted(relation), conditions)
        inputs = [self.push(source) for source in relation.inputs]
        return filtered(replace(relation, inputs=inputs), conditions)

    def _into_scan(self, scan: Scan, conditions: Scalars) -> Relation:
        abilities = scan.table.connector.abilities
        if Ability.SEES_FILTERS not in abilities or not self.settings.get(options.FILTER_PUSHDOWN):
            return filtered(scan, conditions)
        if Ability.APPLIES_FILTERS not in abilities:
            return filtered(replace(scan, filters=conditions), conditions)
        applied, left = _partition(conditions, _suits_database)
        return filtered(replace(scan, filters=applied), left)

    def _through_calc(self, node: Calc, conditions: Scalars) -> Relation:
        node = with_over_windows(self._merged(node), self.settings.batch)
        below = inline(conditions, unaliased(node))
        source = self.push(node.input, node.conditions + below)
        projections = node.projections
        if not node.conditions:
            fixed = {
                position: call("NULLABLE", value) if source.columns[position].nullable else value
                for position, value in (constants(node.input) | constants(source)).items()
            }
            projections = inline(projections, fixed)
        return calc(source, projections, node.labels, (), node.origin)

    def _merged(self, node: Calc) -> Calc:
        """Projections merge before OVER calls become windows, so one that none reads is gone."""
        while not node.conditions:
            below = node.input
            while isinstance(below, Block) and not self.block(below):
                below = below.input
            if not isinstance(below, Calc) or below.conditions:
                break
            if has_over(node) and has_over(below):
                break
            projections = inline(node.projections, unaliased(below))
            origin = below.origin if has_over(below) else node.origin
            node = Calc(origin, below.inputs, projections, node.labels)
        return node

    def _through_correlate(self, node: Correlate, conditions: Scalars) -> Relation:
        below, above = _split_by(conditions, range(len(node.input.columns)))
        return filtered(replace(node, inputs=[self.push(node.input, below)]), above)

    def _through_union(self, union: Union, conditions: Scalars) -> Relation:
        branches = [self.push(branch, conditions) for branch in union.inputs]
        branches = [branch for branch in branches if not is_empty(branch)]
        if len(branches) > 1:
            return replace(union, inputs=branches)
        return branches[0] if branches else emptied(union)

    def _through_join(self, join: Join, conditions: Scalars) -> Relation:
        placed = join_predicates.place(join, conditions, self.settings)
        left = self.push(join.inputs[0], placed.left)
        right = self.push(join.inputs[1], placed.right)
        if placed.kind is JoinKind.LEFT and placed.on == (FALSE,):
            right = emptied(right)
        on = join_predicates.reduced(placed.on, left, right)
        join = replace(join, inputs=[left, right], kind=placed.kind, conditions=on)
        if join.method is JoinMethod.TEMPORAL:
            join = replace(join, inputs=[left, _versions(right)])
        close_calls.check_join(join, placed.on, self.settings)
        result = join_of_nothing(join, self.settings) or join_predicates.with_computed_keys(join)
        return filtered(result, placed.above)

    def _through_normalize(self, node: Normalize, conditions: Scalars) -> Relation:
        settings = self.settings
        if node.table.gives is not Changes.UPSERTS and not settings.get(options.DUPLICATE_CHANGES):
            return self.push(node.input, conditions)
        if node.table.digest in self.normalized_once:
            return filtered(replace(node, inputs=[self.push(node.input)], detail=TRUE), conditions)
        on_keys, others = _split_by(conditions, positions(*node.keys))
        node = replace(node, inputs=[self.push(node.input, on_keys)])
        if settings.version.has(versions.FILTER_MOVES_INTO_NORMALIZE):
            return replace(node, calls=others)
        return filtered(node, others)

    def _through_aggregate(self, aggregate: Aggregate, conditions: Scalars) -> Relation:
        close_calls.check_grouping(aggregate, conditions, self.settings)
        extremes = self.settings.version.has(versions.EXTREMES_OF_KEYS_DROPPED)
        if simpler := without_results_of_keys(aggregate, extremes):
            return self.push(simpler, conditions)
        on_keys, others = _split_by(conditions, range(len(aggregate.keys)))
        source = self.push(aggregate.input, inline(on_keys, dict(enumerate(aggregate.keys))))
        if is_empty(source):
            return emptied(aggregate)
        return filtered(without_constant_keys(replace(aggregate, inputs=[source])), others)

    def _total(self, aggregate: Aggregate) -> Relation:
        aggregate = replace(aggregate, inputs=[self.push(aggregate.input)])
        return total_of_nothing(aggregate, self.settings) or aggregate

    def _sorted(self, sort: Sort) -> Relation:
        source = self.push(sort.input)
        limit = operands_of(sort.detail, "LIMIT")
        if is_empty(source) or (limit and isinstance(limit[0], Literal) and limit[0].value == 0):
            return emptied(sort)
        return replace(sort, inputs=[source])


def _partition(conditions: Scalars, test: Callable[[Scalar], bool]) -> tuple[Scalars, Scalars]:
    return tuple(filter(test, conditions)), tuple(c for c in conditions if not test(c))


def _split_by(conditions: Scalars, columns: Collection[int]) -> tuple[Scalars, Scalars]:
    """Those that read nothing but `columns`, and the others."""
    return _partition(conditions, lambda condition: set(positions(condition)) <= set(columns))


def _suits_database(condition: Scalar) -> bool:
    return all(part.name in _FOR_DATABASES for part in walk(condition) if isinstance(part, Call))


def _versions(table: Relation) -> Relation:
    """An event-time temporal join reads upserts as they come, if it sees a watermark assigner."""
    if isinstance(table, Normalize) and isinstance(table.input, Watermark):
        return table.input
    if isinstance(table, Calc):
        source = _versions(table.input)
        return calc(source, table.projections, table.labels, table.conditions, table.origin)
    return table
