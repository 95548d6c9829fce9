"""The OVER calls of a projection become steps of their own."""

from flinklint.frontend.table.queries.steps import stage
from flinklint.frontend.table.relations import Calc, Over, Relation
from flinklint.frontend.table.scalars import (
    Scalar,
    Scalars,
    call,
    moved,
    operands_of,
    positions,
    refs,
    rewrite,
    walk,
)


def has_over(node: Calc) -> bool:
    return any(operands_of(part, "OVER") for part in walk(*node.projections))


def with_over_windows(node: Calc) -> Calc:
    if not has_over(node):
        return node
    read, origin = sorted(positions(*node.projections)) or [0], node.origin
    names = node.input.names
    source: Relation = Calc(origin, node.inputs, refs(read), [names[at] for at in read])
    values = moved(node.projections, {old: new for new, old in enumerate(read)})
    windows: dict[Scalars, dict[Scalar, Scalar]] = {}
    for part in walk(*values):
        if operands := operands_of(part, "OVER"):
            windows.setdefault(operands[1:], {})[part] = operands[0]
    results: dict[Scalar, Scalar] = {}
    for (partition, order, frame), uses in windows.items():
        keys, ordered = operands_of(partition, "PARTITION"), operands_of(order, "ORDER")
        labels = [f"w$o{at}" for at in range(len(uses))]
        source = stage(Over, origin, source, keys, ordered, tuple(uses.values()), labels, frame)
        for (use, function), column in zip(uses.items(), source.all[-len(uses) :], strict=True):
            # The window gives a count and a sum, from which these are worked out afterwards.
            results[use] = call("FINISH", column) if operands_of(function, "SUM", "AVG") else column
    return Calc(origin, [source], tuple(rewrite(v, results.get) for v in values), node.labels)
