"""Where a script can say `rebalance()` for an edge that Flink rebalances by itself."""

from collections.abc import Iterable, Iterator

from flinklint.edits import Action, CallEdit
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamEdge
from flinklint.rules.support.evidence import grouped
from flinklint.rules.support.steps import is_call, is_own, steps
from flinklint.rules.support.wording import code, joined, title


def say_rebalance(edges: Iterable[StreamEdge]) -> str:
    spots = grouped(map(_where_to_rebalance, edges), lambda spot: spot[0])
    where = joined(f"{same[0][0]} {joined(what for _, what in same)}" for same in spots)
    return f"call `.rebalance()` {where}"


def _where_to_rebalance(edge: StreamEdge) -> tuple[str, str]:
    """A preposition and a call. Not every edge has a stream of the script's just before its end."""
    source, target = edge.source, edge.target
    if not is_call(target):
        return "before", title(target)
    if edge.output_tag is not None:
        return "after", f"`get_side_output(...).set_parallelism({source.parallelism.value})`"
    if Trait.PRINT in target.traits and steps(source)[-1].origin == target.origin:
        return "between", "a `map(str, Types.STRING())` and `print`, which then needs no `Map`"
    return "on the inputs of" if edge.input_number else "before", code(target.origin.label)


def explicit_rebalances(edges: Iterable[StreamEdge]) -> Iterator[CallEdit]:
    """At whichever end of an edge `rebalance()` touches no other edge."""
    for edge in edges:
        source, target = edge.source, edge.target
        if edge.output_tag is not None or not is_call(target):
            continue
        if len(target.in_edges) == 1:
            action, call = Action.PREPEND, target.origin
        elif len(source.out_edges) == 1:
            last = steps(source)[-1]
            action, call = (
                Action.APPEND,
                (last.parallelism if is_own(last.parallelism) else last).origin,
            )
        else:
            continue
        if call.place:
            yield CallEdit(action, call.place, "rebalance()")
