"""Projections and filters, merged and moved as the planner leaves them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from flinklint.frontend.table.conditions import simplified
from flinklint.frontend.table.relations import Calc, Relation, Union, Values
from flinklint.frontend.table.scalars import FALSE, Scalar, Scalars, inline, operands_of, refs
from flinklint.provenance.origin import Origin


def calc(
    source: Relation,
    projections: Scalars,
    labels: Sequence[str],
    conditions: Scalars,
    origin: Origin,
) -> Relation:
    """`source` filtered and projected, with no Calc where none is needed and never two in a row."""
    if isinstance(source, Calc):
        computed = unaliased(source)
        conditions = source.conditions + inline(conditions, computed)
        return calc(source.input, inline(projections, computed), labels, conditions, origin)
    conditions = simplified(conditions, source.columns)
    if not conditions and projections == source.all:
        return source
    result = Calc(origin, [source], projections, labels, conditions)
    return emptied(result) if conditions == (FALSE,) or is_empty(source) else result


def unaliased(node: Calc) -> dict[int, Scalar]:
    """What computes each of its columns."""
    values = ((operands_of(value, "AS") or [value])[0] for value in node.projections)
    return dict(enumerate(values))


def filtered(source: Relation, conditions: Scalars) -> Relation:
    if not conditions:
        return source
    return calc(source, source.all, source.names, conditions, source.origin)


def projected(
    source: Relation, projections: Scalars, labels: Sequence[str], origin: Origin
) -> Relation:
    """The same, moving into the branches of a union."""
    if isinstance(source, Union):
        branches = [projected(branch, projections, labels, origin) for branch in source.inputs]
        return replace(source, inputs=branches)
    return calc(source, projections, labels, (), origin)


def narrowed(source: Relation, kept: Collection[int]) -> Relation:
    if list(kept) == list(range(len(source.columns))):
        return source
    labels = [source.columns[position].name for position in kept]
    return projected(source, refs(kept), labels, source.origin)


def emptied(relation: Relation) -> Relation:
    return Values(relation.origin, [], relation.columns)


def is_empty(relation: Relation) -> bool:
    return isinstance(relation, Values) and not relation.rows
