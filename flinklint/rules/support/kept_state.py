"""Whose state still restores after an edit to a script."""

from flinklint.generator.job_graph import JobGraph, StreamConfig
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamNode
from flinklint.job import JobFile
from flinklint.rules.support.reach import downstream
from flinklint.rules.support.restoring import assign_states, takes_uid_hash
from flinklint.rules.support.steps import script_order, steps


def moved_state(before: JobFile, after: JobFile) -> tuple[str, ...] | None:
    """The names of the operators whose state would not restore, or None if that cannot be told.

    Both are builds of one script, with edits that add and remove no operator with state.
    """
    if len(before.jobs) != len(after.jobs):
        return None
    verdicts = [
        _moved(old.graph, new.graph) for old, new in zip(before.jobs, after.jobs, strict=True)
    ]
    moved = dict.fromkeys(name for names in verdicts for name in names or ())
    return tuple(moved) if moved or None not in verdicts else None


def ids_resting_on_default_parallelism(graph: JobGraph) -> set[StreamNode]:
    """The operators whose generated ID may differ if P turns out to equal a literal."""
    nodes = [node for node in graph.stream_graph.nodes if node.uid is None]
    # One operator fewer renumbers the others, while one chain more only changes its head's ID.
    if any(
        node.unfused and all(r.rests_on_default_parallelism for r in node.unfused)
        for node in graph.stream_graph.nodes
    ):
        return set(nodes)
    heads = [
        edge.source
        for edge, reasons in graph.breaks.items()
        if reasons and all(reason.rests_on_default_parallelism for reason in reasons)
        if edge.source.uid is None
    ]
    return downstream(heads, lambda edge: edge.target.uid is None)


def ids_for_uid_hash(graph: JobGraph) -> dict[StreamNode, str]:
    """The generated IDs that are certain, and with which `set_uid_hash` carries all state over."""
    resting = ids_resting_on_default_parallelism(graph)
    return {
        node: operator.id
        for node, operator in graph.operators.items()
        if operator.id and not (node in resting or node.uid_hash)
        if takes_uid_hash(steps(node)[0].traits)
    }


def _moved(old: JobGraph, new: JobGraph) -> list[str] | None:
    saved, restored = _with_state(old), _with_state(new)
    if [steps(each.node)[0].name for each in saved] != [steps(e.node)[0].name for e in restored]:
        return None
    handovers = assign_states(old.operators.values(), new.operators.values())
    doubtful = ids_resting_on_default_parallelism(old) | ids_resting_on_default_parallelism(new)
    moved, certain = [], True
    for before, after in zip(saved, restored, strict=True):
        if _keeps_uid(before.node, after.node):
            continue
        if before.id is None or after.id is None:
            certain = False
        elif not handovers[before].reaches(after):
            moved.append(_name(before.node))
        elif before.node in doubtful or after.node in doubtful:
            certain = False
    return moved if moved or certain else None


def _keeps_uid(before: StreamNode, after: StreamNode) -> bool:
    """Compared as text, because each build has unknowns of its own."""
    return bool(before.uid and after.uid and str(before.uid.value) == str(after.uid.value))


def _with_state(graph: JobGraph) -> list[StreamConfig]:
    """In the order in which the script made them, which fusion does not disturb."""
    if graph.stream_graph.batch:
        return []
    stateful = [each for each in graph.operators.values() if Trait.STATEFUL in each.node.traits]
    return sorted(stateful, key=lambda each: script_order(each.node))


def _name(node: StreamNode) -> str:
    return node.parts[0].name if len(node.parts) > 1 else node.name
