"""Columns that nothing reads are dropped, and with them the steps that only made them."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from flinklint.frontend.table.connectors import Ability
from flinklint.frontend.table.join_conditions import key_pairs
from flinklint.frontend.table.planner import close_calls
from flinklint.frontend.table.planner.aggregates import (
    only_keeps_left,
    without_needless_input,
    without_needless_step,
)
from flinklint.frontend.table.planner.calcs import calc, narrowed, projected
from flinklint.frontend.table.planner.keys import FIRST_ROW, is_unique, upsert_keys
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Calc, Join, Relation, Scan, Union
from flinklint.frontend.table.scalars import (
    NULL,
    WINDOW_PROPERTIES,
    Call,
    Literal,
    Ref,
    inline,
    moved,
    numbered,
    operands_of,
    positions,
    refs,
)
from flinklint.frontend.table.stages import (
    Aggregate,
    Normalize,
    Rank,
    Sort,
    Stage,
    TableAggregate,
    Watermark,
    WindowFunction,
)
from flinklint.generator import versions


class Pruned(NamedTuple):
    """`places` says where the old columns are now; it holds at least those that were needed."""

    relation: Relation
    places: dict[int, int]


class Pruning:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.drops_joins = settings.version.has(versions.UNREAD_JOINS_DROPPED)
        self.narrows_normalize = settings.version.has(versions.PROJECTION_PASSES_NORMALIZE)

    def whole(self, relation: Relation) -> Relation:
        """The same rows and columns."""
        return self._exactly(relation, range(len(relation.columns))).relation

    def _exactly(self, relation: Relation, needed: Collection[int]) -> Pruned:
        result, places = self._prune(relation, needed)
        if not needed:  # a row has at least one column
            return Pruned(projected(result, (Literal(0),), ["$f0"], result.origin), {})
        return Pruned(narrowed(result, [places[at] for at in needed]), numbered(needed))

    def _prune(self, relation: Relation, needed: Collection[int]) -> Pruned:
        match relation:
            case Scan() if _can_narrow(relation):
                kept = needed or [0]
                read = tuple(relation.read[position] for position in kept)
                return Pruned(replace(relation, read=read), numbered(kept))
            case Calc():
                return self._calc(relation, needed)
            case Union():
                branches = [self._exactly(branch, needed).relation for branch in relation.inputs]
                return Pruned(replace(relation, inputs=branches), numbered(needed))
            case Join():
                return self._join(relation, needed)
            case Aggregate() if not isinstance(relation, TableAggregate):
                return self._aggregate(relation, needed)
            case Rank():
                return self._rank(relation, needed)
            case Watermark() if _can_narrow(relation.input):
                return self._narrowed_stage(relation, needed)
            case Normalize() if self.narrows_normalize and relation.detail == NULL:
                return self._narrowed_stage(relation, needed)
            case WindowFunction():
                return self._narrowed_stage(relation, needed)
            case Sort():
                relation = _sorted_first(replace(relation, inputs=[self.whole(relation.input)]))
            case Stage():
                relation = replace(relation, inputs=[self.whole(relation.input)])
        return Pruned(relation, numbered(range(len(relation.columns))))

    def _calc(self, node: Calc, needed: Collection[int]) -> Pruned:
        projections = tuple(node.projections[position] for position in needed) or (Literal(0),)
        labels = [node.labels[position] for position in needed] or ["$f0"]
        read = positions(*projections, *node.conditions)
        in_order = read if isinstance(node.input, Scan) else sorted(read)
        source, places = self._prune(node.input, in_order)
        projections, conditions = moved(projections, places), moved(node.conditions, places)
        if conditions:
            result = calc(source, projections, labels, conditions, node.origin)
        else:
            result = projected(source, projections, labels, node.origin)
        return Pruned(result, numbered(needed))

    def _narrowed_stage(self, stage: Stage, needed: Collection[int]) -> Pruned:
        """For a step that gives its input's columns, and then its own."""
        width = len(stage.input.columns)
        kept = sorted({position for position in needed if position < width}.union(stage.reads))
        source, places = self._exactly(stage.input, kept)
        added = range(width, len(stage.columns))
        return Pruned(stage.over(source, places), numbered([*kept, *added]))

    def _rank(self, rank: Rank, needed: Collection[int]) -> Pruned:
        """A Top-N is recognised late, so what it drops is dropped right before it."""
        source, number = self.whole(rank.input), len(rank.input.columns)
        keys = (position for key in upsert_keys(source) for position in key)
        kept = sorted({*needed, *rank.reads, *keys} - {number}) or [0]
        labels = [source.names[position] for position in kept]
        result = rank.over(calc(source, refs(kept), labels, (), rank.origin), numbered(kept))
        places = numbered([*kept, number])
        if number in needed and rank.detail != FIRST_ROW:
            return Pruned(result, places)
        result = replace(result, calls=(), labels=())
        labels = [*result.names, *rank.labels]
        return Pruned(calc(result, (*result.all, FIRST_ROW), labels, (), rank.origin), places)

    def _join(self, join: Join, needed: Collection[int]) -> Pruned:
        split, (left, right) = join.split, join.inputs
        on_right = [pair[1] for pair in key_pairs(join.conditions, split)]
        if self.drops_joins and only_keeps_left(join, needed) and is_unique(right, on_right):
            return self._prune(left, needed)
        read = {*needed, *positions(*join.conditions, *join.as_of)}
        if join.as_of:  # it needs the version's time and key
            times = [at for at, column in enumerate(right.columns) if column.time]
            keys = [position for key in upsert_keys(right) for position in key]
            read |= {split + position for position in times + keys}
        first = self._exactly(left, sorted(at for at in read if at < split))
        second = self._exactly(right, sorted(at - split for at in read if at >= split))
        shift = len(first.relation.columns)
        places = first.places | {split + old: shift + new for old, new in second.places.items()}
        inputs = [first.relation, second.relation]
        conditions, as_of = moved(join.conditions, places), moved(join.as_of, places)
        return Pruned(replace(join, inputs=inputs, conditions=conditions, as_of=as_of), places)

    def _aggregate(self, aggregate: Aggregate, needed: Collection[int]) -> Pruned:
        first, width = len(aggregate.keys), len(aggregate.columns)
        kept = [
            position
            for position, result in enumerate(aggregate.calls, first)
            if position in needed or (isinstance(result, Call) and result.name in WINDOW_PROPERTIES)
        ]
        kept = kept or list(range(first, width)[: not first])
        read: Collection[int] = range(len(aggregate.input.columns))
        if len(kept) < len(aggregate.calls):
            calls = tuple(aggregate.calls[at - first] for at in kept)
            labels = [aggregate.labels[at - first] for at in kept]
            whole, aggregate = aggregate, replace(aggregate, calls=calls, labels=labels)
            close_calls.check_narrowed(whole, aggregate, self.settings)
            read = aggregate.reads if isinstance(aggregate.input, Calc) else read
        aggregate = without_needless_input(aggregate, self.drops_joins)
        result = without_needless_step(aggregate.over(*self._exactly(aggregate.input, read)))
        return Pruned(result, numbered([*range(first), *kept]))


def _can_narrow(source: Relation) -> bool:
    """Whether reading fewer of its columns takes no Calc that is not there already."""
    if isinstance(source, Scan):
        return Ability.PROJECTION in source.table.connector.abilities
    return isinstance(source, Calc)


def _sorted_first(sort: Sort) -> Relation:
    """A projection under a sort moves above it, and a bare LIMIT is handed to the source."""
    source = sort.input
    if isinstance(source, Calc) and not (source.conditions or isinstance(source.input, Sort)):
        order = inline(sort.order, dict(enumerate(source.projections)))
        if all(isinstance((operands_of(key, "DESC") or [key])[0], Ref) for key in order):
            inner = _sorted_first(replace(sort, inputs=source.inputs, order=order))
            return calc(inner, source.projections, source.labels, (), sort.origin)
    takes_limit = isinstance(source, Scan) and Ability.LIMIT in source.table.connector.abilities
    if isinstance(source, Scan) and takes_limit and not sort.order:
        return replace(sort, inputs=[replace(source, limit=sort.detail)])
    return sort
