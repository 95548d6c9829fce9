"""An aggregate over an inner join moves into its sides, in the two cases where that is cheaper."""

from dataclasses import replace

from flinklint.frontend.table.join_conditions import JoinMethod, key_pairs
from flinklint.frontend.table.planner.calcs import calc, narrowed
from flinklint.frontend.table.planner.keys import is_unique
from flinklint.frontend.table.queries.steps import distinct, one_row
from flinklint.frontend.table.relations import Join, Relation
from flinklint.frontend.table.scalars import (
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    call,
    operands_of,
    positions,
    refs,
    shifted,
)
from flinklint.frontend.table.stages import Aggregate


def of_single_rows(aggregate: Aggregate) -> Scalars | None:
    """The columns that it gives if each group is one row, where the planner knows them."""
    operands = [operands_of(result, "SUM", "MIN", "MAX") for result in aggregate.calls]
    if not (aggregate.is_plain and aggregate.keys) or any(len(each) != 1 for each in operands):
        return None
    return aggregate.keys + refs(positions(*each)[0] for each in operands)


def into_keyed_join(aggregate: Aggregate, join: Join) -> Relation | None:
    """Where a group is one row of a unique side, the other side is made distinct instead."""
    pairs, results = key_pairs(join.conditions, join.split), of_single_rows(aggregate)
    on_keys_alone = join.method is JoinMethod.REGULAR and len(pairs) == len(join.conditions)
    if not (results and on_keys_alone and ignores_duplicates(aggregate)):
        return None
    for side, start in enumerate((0, join.split)):
        own, other = join.inputs[side], join.inputs[1 - side]
        keys = [pair[side] for pair in pairs]
        grouped = set(refs(start + key for key in keys)) <= set(aggregate.keys)
        if grouped and len(other.columns) == len(pairs) and is_unique(own, keys):
            if not is_unique(other, range(len(pairs))):
                other = distinct(other, aggregate.origin)
            joined = replace(join, inputs=[other, own] if side else [own, other])
            return calc(joined, results, aggregate.names, (), aggregate.origin)
    return None


def into_cross_join(aggregate: Aggregate, join: Join) -> Relation | None:
    """Each side is aggregated alone, and the totals are multiplied afterwards."""
    if join.as_of or not all(map(_can_be_split, aggregate.calls)):
        return None
    left_keys = [key for key in aggregate.keys if positions(key)[0] < join.split]
    right_keys = [key for key in aggregate.keys if key not in left_keys]
    left = _aggregated_side(aggregate, join.input, 0, left_keys)
    right = _aggregated_side(aggregate, join.inputs[1], join.split, right_keys)
    joined = replace(join, inputs=[left, right])
    places = dict(zip(left_keys, left.all, strict=False))
    places.update(zip(right_keys, joined.all[joined.split :], strict=False))
    totals = (call("TOTAL", Literal(at), *joined.all) for at in range(len(aggregate.calls)))
    results = (*(places[key] for key in aggregate.keys), *totals)
    return calc(joined, results, aggregate.names, (), aggregate.origin)


def _aggregated_side(whole: Aggregate, side: Relation, start: int, keys: list[Scalar]) -> Relation:
    own = range(start, start + len(side.columns))
    calls = [result for result in whole.calls if any(at in own for at in positions(result))]
    if not ignores_duplicates(whole):
        calls.append(Call("COUNT"))
    if not (keys or calls):
        return one_row(whole.origin)
    labels = [f"$f{at}" for at in range(len(calls))]
    part = Aggregate(
        whole.origin, [side], shifted(keys, -start), (), shifted(calls, -start), labels
    )
    return narrowed(side, part.reads) if keys and is_unique(side, positions(*part.keys)) else part


def ignores_duplicates(aggregate: Aggregate) -> bool:
    return all(operands_of(result, "MIN", "MAX") for result in aggregate.calls)


def _can_be_split(result: Scalar) -> bool:
    operands = operands_of(result, "COUNT", "SUM", "AVG", "MIN", "MAX")
    return result == Call("COUNT") or (len(operands) == 1 and isinstance(operands[0], Ref))
