"""The OVER calls of a projection become steps of their own, or a Top-N."""

from flinklint.frontend.table.conditions import comparison
from flinklint.frontend.table.planner.calcs import filtered
from flinklint.frontend.table.queries.steps import stage
from flinklint.frontend.table.relations import Calc, Relation
from flinklint.frontend.table.scalars import (
    Call,
    Literal,
    Ref,
    Scalar,
    Scalars,
    call,
    moved,
    numbered,
    operands_of,
    positions,
    refs,
    rewrite,
    walk,
)
from flinklint.frontend.table.stages import Over, Rank
from flinklint.generator.rejection import JobRejected

_RANKINGS = (Call("ROW_NUMBER"), Call("RANK"), Call("DENSE_RANK"))


def has_over(node: Calc) -> bool:
    return any(operands_of(part, "OVER") for part in walk(*node.projections))


def with_over_windows(node: Calc, batch: bool) -> Calc:
    if not has_over(node):
        return node
    read, origin = sorted(positions(*node.projections)) or [0], node.origin
    names = node.input.names
    source: Relation = Calc(origin, node.inputs, refs(read), [names[at] for at in read])
    values = moved(node.projections, numbered(read))
    windows: dict[Scalars, dict[Scalar, Scalar]] = {}
    for part in walk(*values):
        if operands := operands_of(part, "OVER"):
            windows.setdefault(operands[1:], {})[part] = operands[0]
    if len(windows) > 1 and not batch:
        reason = "On a stream, all OVER calls of one select list must use the same window."
        raise JobRejected(reason, origin, "Compute each window in a query of its own.")
    results: dict[Scalar, Scalar] = {}
    for (partition, order, frame), uses in windows.items():
        keys, ordered = operands_of(partition, "PARTITION"), operands_of(order, "ORDER")
        labels = [f"w$o{at}" for at in range(len(uses))]
        source = stage(Over, origin, source, keys, ordered, tuple(uses.values()), labels, frame)
        for (use, function), column in zip(uses.items(), source.all[-len(uses) :], strict=True):
            # The window gives a count and a sum, from which these are worked out afterwards.
            results[use] = call("FINISH", column) if operands_of(function, "SUM", "AVG") else column
    return Calc(origin, [source], tuple(rewrite(v, results.get) for v in values), node.labels)


def ranked(over: Over, conditions: Scalars, batch: bool) -> Relation:
    """A ranking function whose result has an upper bound is a Top-N."""
    number = len(over.input.columns)
    if len(over.calls) != 1 or over.calls[0] not in _RANKINGS:
        return filtered(over, conditions)
    bounds = {c: last for c in conditions if (last := _last_rank(c, number)) is not None}
    if not bounds:
        return filtered(over, conditions)
    if over.calls[0] != _RANKINGS[0] and not batch:
        raise JobRejected("On a stream, Top-N needs ROW_NUMBER.", over.origin, "Use that instead.")
    last = next(iter(bounds.values()))
    rank = Rank(over.origin, over.inputs, over.keys, over.order, over.calls, over.labels, last)
    return filtered(rank, tuple(c for c in conditions if not _bounds_rank(c, number)))


def _bounds_rank(condition: Scalar, number: int) -> bool:
    compared = comparison(condition)
    return _last_rank(condition, number) is not None or bool(compared and compared[0] == number)


def _last_rank(condition: Scalar, number: int) -> Scalar | None:
    match comparison(condition), condition:
        case (position, "<" | "<=" | "=" as name, Literal(value)), _ if position == number:
            return Literal(value - 1 if name == "<" and isinstance(value, int) else value)
        case None, Call("<" | "<=", (Ref(position), Ref())) if position == number:
            return Literal("a column")
    return None
