"""What the planner can prove about the rows of a relation: its keys and its constants."""

from collections.abc import Iterable
from itertools import islice, product
from typing import TypeAlias

from flinklint.frontend.table.columns import widens
from flinklint.frontend.table.conditions import pinned
from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod, key_pairs
from flinklint.frontend.table.relations import Block, Calc, Join, Relation, Scan, Union, Values
from flinklint.frontend.table.scalars import (
    WINDOW_PROPERTIES,
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    operands_of,
    positions,
)
from flinklint.frontend.table.stages import (
    Aggregate,
    Normalize,
    Over,
    Rank,
    Sort,
    TableAggregate,
    Watermark,
)

Keys: TypeAlias = set[frozenset[int]]

FIRST_ROW = Literal(1)
_MOST_KEYS = 64  # joins and repeated columns multiply them


def is_unique(relation: Relation, columns: Iterable[int]) -> bool:
    columns = frozenset(columns)
    if isinstance(relation, Values):
        distinct = {tuple(row[position] for position in columns) for row in relation.rows}
        return len(distinct) == len(relation.rows)
    return _covers(_keys(relation, upsert=False), columns)


def has_upsert_key_in(relation: Relation, columns: Iterable[int]) -> bool:
    """An upsert key is a unique key whose changes no exchange has put out of order."""
    return _covers(upsert_keys(relation), frozenset(columns))


def upsert_keys(relation: Relation) -> Keys:
    return _keys(relation, upsert=True)


def _covers(keys: Keys, columns: frozenset[int]) -> bool:
    return any(key <= columns for key in keys)


def _keys(relation: Relation, upsert: bool) -> Keys:
    match relation:
        case Scan(table=table) if table.schema.watermark and not upsert:
            return set()  # uniqueness is not traced through a watermark
        case Scan(table=table) if table.schema.primary_key:
            names, key = relation.names, table.schema.primary_key
            return {frozenset(map(names.index, key))} if set(key) <= set(names) else set()
        case Calc():
            return _projected_keys(relation, _keys(relation.input, upsert))
        case Normalize() if upsert:
            return {frozenset(positions(*relation.keys))}
        case Watermark() | Normalize() | Block():
            return _keys(relation.input, upsert)
        case Aggregate() if not isinstance(relation, TableAggregate):
            return _aggregate_keys(relation, upsert)
        case Rank() if upsert:
            return set() if relation.window else _rank_keys(relation)
        case Over() | Rank():  # a Top-N is still an OVER window when uniqueness is asked for
            return _shuffled(relation.input, positions(*relation.keys), upsert)
        case Sort():
            return _shuffled(relation.input, positions(*relation.order), upsert)
        case Join():
            return _join_keys(relation, upsert)
    return set()


def _shuffled(source: Relation, by: Iterable[int], upsert: bool) -> Keys:
    return _surviving(_keys(source, upsert), frozenset(by), upsert)


def _surviving(keys: Keys, distribution: frozenset[int], upsert: bool) -> Keys:
    return {key for key in keys if distribution <= key or not upsert}


def _projected_keys(calc: Calc, keys: Keys) -> Keys:
    copies: dict[int, list[int]] = {}
    for position, projection in enumerate(calc.projections):
        match projection:
            case Call("CAST", (Ref(source), Literal(_, target))):
                if widens(calc.input.columns[source].type, target):
                    copies.setdefault(source, []).append(position)
            case Ref(source) | Call("AS" | "NULLABLE", (Ref(source),)):
                copies.setdefault(source, []).append(position)
    if not copies:
        return set()
    ways = (way for key in keys for way in product(*(copies.get(part, ()) for part in key)))
    return set(map(frozenset, islice(ways, _MOST_KEYS)))


def _aggregate_keys(aggregate: Aggregate, upsert: bool) -> Keys:
    grouping = frozenset(range(len(aggregate.keys)))
    if aggregate.order:
        return {
            grouping | {position}
            for position, result in enumerate(aggregate.calls, len(grouping))
            if isinstance(result, Call) and result.name in WINDOW_PROPERTIES
        }
    return {grouping} if aggregate.is_plain and not (upsert and aggregate.window) else set()


def _rank_keys(rank: Rank) -> Keys:
    partition = frozenset(positions(*rank.keys))
    if rank.detail == FIRST_ROW:
        return {partition}
    numbered = {partition | {len(rank.input.columns)}} if rank.calls else set()
    return numbered | _shuffled(rank.input, partition, upsert=True)


def _join_keys(join: Join, upsert: bool) -> Keys:
    pairs = key_pairs(join.conditions, join.split)
    on_left, on_right = (frozenset(pair[side] for pair in pairs) for side in (0, 1))
    all_left, all_right = (_keys(source, upsert) for source in join.inputs)
    method = join.method
    if method is JoinMethod.LOOKUP:
        return all_left if _covers(all_right, on_right) else set()
    left = _surviving(all_left, on_left, upsert)
    if join.kind.is_filter:
        return left
    right = {
        frozenset(position + join.split for position in key)
        for key in _surviving(all_right, on_right, upsert)
    }
    keys = {first | second for first, second in islice(product(left, right), _MOST_KEYS)}
    if _covers(all_right, on_right) and not join.kind.pads(0):
        keys |= left
    if _covers(all_left, on_left) and not join.kind.pads(1):
        keys |= right
    return keys


def constants(relation: Relation) -> dict[int, Scalar]:
    """The columns that hold one value in every row."""
    match relation:
        case Scan():
            fixed = pinned(relation.filters)
            return {at: fixed[stored] for at, stored in enumerate(relation.read) if stored in fixed}
        case Calc():
            fixed = constants(relation.input) | pinned(relation.conditions)
            return _constant_results(relation.projections, fixed)
        case Sort() | Normalize():
            return constants(relation.input)
        case Union():
            first, *others = map(constants, relation.inputs)
            return {at: v for at, v in first.items() if all(o.get(at) == v for o in others)}
        case Join() if relation.kind is not JoinKind.FULL:
            left, right = map(constants, relation.inputs)
            right = {} if relation.kind.pads(1) or relation.kind.is_filter else right
            moved = {position + relation.split: value for position, value in right.items()}
            return moved | ({} if relation.kind.pads(0) else left)
    return {}


def _constant_results(results: Scalars, fixed: dict[int, Scalar]) -> dict[int, Scalar]:
    bare = ((operands_of(result, "NULLABLE") or [result])[0] for result in results)
    values = (fixed.get(part.position) if isinstance(part, Ref) else part for part in bare)
    return {at: value for at, value in enumerate(values) if isinstance(value, Literal)}
