"""A select list, with its aggregates and OVER windows. Its expressions are resolved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flinklint.frontend.table.queries.steps import doubted, stage, with_aliases, with_narrow_input
from flinklint.frontend.table.queries.subqueries import (
    refuse_subqueries,
    where,
    with_scalar_queries,
)
from flinklint.frontend.table.relations import Block, Calc, Relation
from flinklint.frontend.table.scalars import (
    NULL,
    Call,
    FunctionKind,
    Ref,
    Scalar,
    Scalars,
    is_aggregate,
    operands_of,
    positions,
    rewrite,
    walk,
)
from flinklint.frontend.table.stages import Aggregate
from flinklint.frontend.table.unplannable import CAPTURE, Unplannable
from flinklint.job import Gap
from flinklint.provenance.origin import Origin

GROUP_WINDOWS = ("TUMBLE", "HOP", "SESSION")


class Item(NamedTuple):
    value: Scalar
    name: str


class Grouping(NamedTuple):
    """A key may be TUMBLE(time, ...) or its kin. `sets` is NULL without grouping sets."""

    origin: Origin
    keys: Scalars = ()
    having: Scalar | None = None
    sets: Scalar = NULL


def select(
    source: Relation,
    items: Sequence[Item],
    origin: Origin,
    grouping: Grouping | None = None,
    *,
    sql: bool = False,
) -> Relation:
    """`origin` is that of the aggregates or OVER windows in the list, if it has any."""
    values = tuple(item.value for item in items)
    if grouping is None and any(_aggregates(values, ())):
        grouping = Grouping(origin)
    if grouping:
        source, values = _grouped(source, items, grouping, sql)
    else:
        source = doubted(source, _unseen_aggregate(values, origin))
    source, values = with_scalar_queries(source, values)
    result = Calc(origin, [source], values, [item.name for item in items])
    return result if sql else with_aliases(result)


def _is_unseen(scalar: Scalar) -> bool:
    function = scalar.function if isinstance(scalar, Call) else None
    return function is not None and function.kind is FunctionKind.UNSEEN


def _unseen_aggregate(values: Scalars, origin: Origin) -> list[Gap]:
    """A function of unknown kind is scalar for sure only beside a column that it does not read."""
    outside = [rewrite(value, lambda part: NULL if _is_unseen(part) else None) for value in values]
    unseen = [part for part in walk(*values) if isinstance(part, Call) and _is_unseen(part)]
    if positions(*outside) or not positions(*unseen):
        return []
    cause = f"The function `{unseen[0].name.lower()}` cannot be read, and is taken to be scalar."
    return [Gap(cause, origin, CAPTURE)]


def _aggregates(scalars: Scalars, keys: Scalars) -> Iterator[Scalar]:
    for scalar in scalars:
        if not isinstance(scalar, Call) or scalar in keys:
            continue
        if over := operands_of(scalar, "OVER"):
            function, *window = over
            arguments = function.operands if isinstance(function, Call) else ()
            yield from _aggregates((*arguments, *window), keys)
        elif is_aggregate(scalar) or (keys and _is_unseen(scalar) and _is_ungrouped(scalar, keys)):
            yield scalar
        else:
            yield from _aggregates(scalar.operands, keys)


def _is_ungrouped(scalar: Scalar, keys: Scalars) -> bool:
    def settled(part: Scalar) -> Scalar | None:
        return NULL if part in keys or is_aggregate(part) else None

    return bool(positions(rewrite(scalar, settled)))


def _grouped(
    source: Relation, items: Sequence[Item], grouping: Grouping, sql: bool
) -> tuple[Relation, Scalars]:
    origin = grouping.origin
    wanted = (*(item.value for item in items), *filter(None, [grouping.having]))
    window = next((key for key in grouping.keys if operands_of(key, *GROUP_WINDOWS)), None)
    keys = tuple(dict.fromkeys(key for key in grouping.keys if key != window))
    calls = tuple(dict.fromkeys(_aggregates(wanted, grouping.keys)))
    refuse_subqueries(keys + calls)
    aliases = {item.value: item.name for item in items if sql}
    labels = [aliases.get(result, f"$f{at}") for at, result in enumerate(calls, len(keys))]
    time = operands_of(window, *GROUP_WINDOWS)[:1] if window else ()
    detail = window._replace(operands=window.operands[1:]) if isinstance(window, Call) else None
    counted = tuple(_counting_rows(result, source) for result in calls)
    aggregate = stage(
        Aggregate, origin, source, keys, time, counted, labels, detail or grouping.sets, aliases
    )
    # The Table API leaves an aggregate all of its input, unless a projection gives that.
    narrows = sql or (window is None and _is_projection(aggregate.input))
    result: Relation = with_narrow_input(aggregate) if narrows else aggregate
    columns = dict(zip(keys + calls, result.all, strict=True))

    def regrouped(part: Scalar) -> Scalar | None:
        if isinstance(part, Ref) and part not in columns:
            name = source.names[part.position]
            raise Unplannable(f"`{name}` is neither grouped nor aggregated.", origin, "")
        match part:
            case Call("OVER", (Call() as function, *rest)):
                arguments = tuple(rewrite(each, regrouped) for each in function.operands)
                others = (rewrite(each, regrouped) for each in rest)
                return Call("OVER", (function._replace(operands=arguments), *others))
        return columns.get(part)

    values = tuple(rewrite(value, regrouped) for value in wanted)
    if grouping.having is not None:
        result = where(result, values[-1], origin)
    return result, values[: len(items)]


def _counting_rows(result: Scalar, source: Relation) -> Scalar:
    """COUNT of a column without nulls need not read it."""
    match result:
        case Call("COUNT", (Ref(position),)) if not source.columns[position].nullable:
            return Call("COUNT")
    return result


def _is_projection(relation: Relation) -> bool:
    relation = relation.input if isinstance(relation, Block) else relation
    return isinstance(relation, Calc) and not relation.conditions
