"""A setting is dropped, or lands on an operator that PyFlink hides.

## What it finds
- A uid on any but the first of several fused Python operators, when they hold state and keep none.
- A slot sharing group on an operator that fuses into one with another group.
- A parallelism that misses the hidden `Map` before `print`, is overwritten after
  `partition_custom`, is forgotten by fusion in BATCH mode, or is overridden by the `TableConfig`.
- A parallelism, slot sharing group or `disable_chaining()` after a Python timestamp assigner, which
  reaches only the last of its three operators.
- A uid or slot sharing group after `read_text_file`, which misses the source before the reader.
- A max parallelism on an operator that does not head its chain.
- A partitioner straight before `key_by` or another partitioner.
- `disable_chaining()` on a broadcast-state operator.

## Why it hurts
The script says one thing and the job does another, with no word from Flink. A dropped uid leaves
state under a generated ID, which the next change to the job moves.

## Bad
```python
events.key_by(lambda event: event.user).process(Total()).map(str).uid("total").print()
```

## Good
```python
events.key_by(lambda event: event.user).process(Total()).uid("total").map(str).print()
```

## When it stays silent
When nothing follows from it: a uid dropped where the fused operator keeps another or holds no
state, or a value that is in force anyway.
"""

from collections.abc import Iterable, Iterator

from flinklint.edits import Action, CallEdit
from flinklint.findings import Finding, Fix, Level
from flinklint.generator.breaks import Cause
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.parallelism import UNDECIDED, derived_max_parallelism
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Event, Job
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import same
from flinklint.rules.support.evidence import Mark, advice, grouped, report
from flinklint.rules.support.kept_state import ids_for_uid_hash
from flinklint.rules.support.steps import dropped_uids, is_hidden, is_own, reader_behind
from flinklint.rules.support.wording import code, hops, sentence, title

NAME = "ineffective-setting"


def check(job: Job) -> Iterator[Finding]:
    yield from _uids_lost_in_fusion(job)
    for node in job.graph.stream_graph.nodes:
        if len(node.parts) > 1:
            yield from _slot_group_lost_in_fusion(job, node)
            yield from _parallelism_lost_in_fusion(job, node)
        if is_hidden(node):
            yield from _missed_by_print(job, node)
            yield from _missed_by_assigner(job, node)
            yield from _missed_by_side_output(job, node)
        if reader := reader_behind(node):
            yield from _missed_by_file_source(job, node, reader)
        yield from _overwritten_by_alignment(job, node)
        yield from _max_parallelism_inside_chain(job, node)
        yield from _chaining_of_broadcast_state(job, node)
    yield from _discarded_partitioners(job)
    yield from _overridden_by_table_config(job)


def _uids_lost_in_fusion(job: Job) -> Iterator[Finding]:
    graph = job.graph.stream_graph
    if not graph.batch and (nodes := [node for node in graph.nodes if dropped_uids(node)]):
        old_ids = ids_for_uid_hash(job.graph)
        yield from (_uid_lost_in_fusion(job, node, old_ids.get(node)) for node in nodes)


def _uid_lost_in_fusion(job: Job, node: StreamNode, old_id: str | None) -> Finding:
    uids = dropped_uids(node)
    head, place = node.parts[0], uids[0].origin.place
    remedy = f"Move the uid to {title(head)}."
    if old_id:
        remedy = (
            f'On a live job, give {title(head)} this uid and `.set_uid_hash("{old_id}")`, which '
            "keeps its state. On a new job just move the uid."
        )
    return _warning(
        job,
        node,
        f"This uid is dropped: PyFlink fuses its operator into {title(head)}, which has none.",
        [*((uid.origin, "dropped") for uid in uids), (head.origin, "holds state, and has no uid")],
        "That state is saved under a generated ID, which moves when the job changes.",
        remedy,
        Fix((CallEdit(Action.MOVE, place, target=head.origin.place),)) if place else None,
    )


def _slot_group_lost_in_fusion(job: Job, node: StreamNode) -> Iterator[Finding]:
    kept = node.slot_group
    for part in node.parts[1:]:
        if part.slot_group and same(part.slot_group.value.name, kept.value) is False:
            yield _warning(
                job,
                node,
                f"The slot sharing group {code(part.slot_group.value.name)} is dropped: PyFlink "
                "fuses Python operators whatever their groups are called.",
                [
                    (part.slot_group.origin, "dropped"),
                    (kept.origin, "kept"),
                    (part.origin, "fused"),
                ],
                f"{title(part)} and all that inherit from it run in {code(kept.value)}.",
                "Call `.start_new_chain()` on this operator, so that it is not fused.",
                advice(Action.APPEND, part.origin, "start_new_chain()"),
            )


def _parallelism_lost_in_fusion(job: Job, node: StreamNode) -> Iterator[Finding]:
    pins = [part.parallelism for part in node.parts if part.parallelism_configured]
    if pins and job.graph.operators[node].vertex.parallelism.value == UNDECIDED:
        yield _warning(
            job,
            node,
            "In BATCH mode a fused operator forgets that its parallelism was set.",
            [*((pin.origin, "dropped") for pin in pins), (node.parts[-1].origin, "fuses with it")],
            f"The scheduler picks a parallelism for {title(node)} instead of {pins[0].value}.",
            "Call `.start_new_chain()` on the next operator, so that the two are not fused.",
        )


def _overwritten_by_alignment(job: Job, node: StreamNode) -> Iterator[Finding]:
    for part in node.parts:
        for setting in part.overwritten:
            if same(setting.value, node.parallelism.value) is not None:
                yield _warning(
                    job,
                    node,
                    f"{code(setting.origin.label)} reaches only {title(part)}, and PyFlink "
                    "overwrites it there.",
                    [(setting.origin, "overwritten"), (part.origin, "adds it")],
                    f"It runs like the next operator, at parallelism {node.parallelism.value} in "
                    f"the group {code(node.slot_group.value)}.",
                    "Move the call to the next operator.",
                )


def _missed_by_print(job: Job, node: StreamNode) -> Iterator[Finding]:
    if node.origin.label != "print" or not node.out_edges:
        return
    sink, edges = node.out_edges[0].target, [*node.in_edges, *node.out_edges]
    if is_own(sink.parallelism) and all(map(_is_uneven, edges)):
        width = sink.parallelism.value
        typed = f"map(str, Types.STRING()).set_parallelism({width})"
        if edges[0].source.parallelism.value != width:
            typed = f"rebalance().{typed}"
        yield _warning(
            job,
            sink,
            "`set_parallelism` after `print` misses the hidden `Map` that formats the records.",
            [
                (sink.parallelism.origin, "reaches only the sink"),
                (node.origin, f"its `Map` runs at {node.parallelism.value}"),
            ],
            f"{hops(len(edges))}: records are rebalanced on both sides of it, out of order.",
            f"Put `.{typed}` before `print`, which then needs no `Map`.",
            premises=[node.parallelism, sink.parallelism],
        )


def _missed_by_assigner(job: Job, node: StreamNode) -> Iterator[Finding]:
    """The call returns `Remove-Timestamp`, the one hidden operator that is not Python."""
    if node.origin.label != "assign_timestamps_and_watermarks" or Trait.PYTHON in node.traits:
        return
    certain = (r for e in node.in_edges for r in job.graph.breaks[e] if r.unknown is None)
    causes = {reason.cause for reason in certain}
    settings: dict[Cause, Setting[object]] = {
        Cause.PARALLELISM: node.parallelism,
        Cause.SLOT_SHARING_GROUP: node.slot_group,
        Cause.TARGET_NEVER_CHAINS: node.chaining,
    }
    for cause, setting in settings.items():
        if cause in causes:
            yield _on_hidden_operator(job, node, setting)


def _missed_by_side_output(job: Job, node: StreamNode) -> Iterator[Finding]:
    pinned = node.origin.label == "get_side_output" and is_own(node.parallelism)
    if pinned and all(map(_is_uneven, (*node.in_edges, *node.out_edges))):
        yield _on_hidden_operator(job, node, node.parallelism)


def _missed_by_file_source(job: Job, source: StreamNode, reader: StreamNode) -> Iterator[Finding]:
    losses: list[tuple[Origin, str]] = []
    if reader.uid and job.graph.checkpointing.enabled:
        losses.append((reader.uid.origin, "Which files were read is saved under a generated ID."))
    if same(reader.slot_group.value, source.slot_group.value) is False:
        losses.append((reader.slot_group.origin, "The source needs a slot in `default`."))
    for origin, cost in losses:
        yield _warning(
            job,
            source,
            f"{code(origin.label)} reaches only the reader of {code(source.origin.label)}, and not "
            "the source that lists the files.",
            [(origin, "misses the source"), (source.origin, "adds both")],
            cost,
            "Use a `FileSource` with `from_source`, which is one operator.",
        )


def _on_hidden_operator(job: Job, node: StreamNode, setting: Setting[object]) -> Finding:
    cuts = [edge for edge in (*node.in_edges, *node.out_edges) if job.graph.breaks[edge]]
    return _warning(
        job,
        node,
        f"{code(setting.origin.label)} reaches only {code(node.name)}, a hidden operator that "
        f"{code(node.origin.label)} adds last.",
        [(setting.origin, "misses the operator that does the work"), (node.origin, "adds it")],
        f"{hops(len(cuts))} around an operator that only passes records on.",
        "Put the call on an operator of your own, or remove it.",
        advice(Action.REMOVE, setting.origin),
        premises=[setting, *(edge.source.parallelism for edge in cuts if _is_uneven(edge))],
    )


def _max_parallelism_inside_chain(job: Job, node: StreamNode) -> Iterator[Finding]:
    limit, vertex = node.max_parallelism, job.graph.operators[node].vertex
    if limit is None or not is_own(limit) or vertex.head.node is node:
        return
    in_force = vertex.max_parallelism.value if vertex.max_parallelism else None
    if in_force is None and isinstance(vertex.parallelism.value, int):
        in_force = derived_max_parallelism(vertex.parallelism.value)
    if same(limit.value, in_force) is False:
        head = vertex.head.node
        yield _warning(
            job,
            node,
            f"This max parallelism has no effect: a chain takes that of its head, {title(head)}.",
            [(limit.origin, "ignored"), (head.origin, "heads the chain"), (node.origin, "chained")],
            f"The chain gets {in_force or 'a derived value'} instead of {limit.value}.",
            "Set it on the head or on the environment. Savepoints that were taken with another "
            "value then no longer restore.",
        )


def _chaining_of_broadcast_state(job: Job, node: StreamNode) -> Iterator[Finding]:
    if Trait.BROADCAST_STATE not in node.traits or not node.parts:
        return
    strategy, origin = node.parts[0].chaining
    chained = [edge.target for edge in node.out_edges if not job.graph.breaks[edge]]
    if strategy is ChainingStrategy.NEVER and chained:
        yield _warning(
            job,
            node,
            "A broadcast-state operator ignores `disable_chaining()`.",
            [(origin, "ignored"), (node.origin, "holds broadcast state")],
            f"It still shares a task with {title(chained[0])}.",
            "Remove it, and call `.start_new_chain()` on the next operator, or "
            "`.disable_chaining()` if that is a sink.",
        )


def _discarded_partitioners(job: Job) -> Iterator[Finding]:
    edges = job.graph.stream_graph.edges
    discarded = [(lost, edge) for edge in edges for lost in edge.discarded if is_own(lost)]
    used = {edge.partitioner for edge in edges} if discarded else set()
    for (lost, edge), *_ in grouped(discarded, lambda pair: pair[0].origin):
        winner = edge.partitioner
        if lost not in used and lost.value is not winner.value:
            yield _warning(
                job,
                edge.target,
                f"{code(lost.origin.label)} is discarded, because {code(winner.origin.label)} "
                "follows it directly.",
                [(lost.origin, "discarded"), (winner.origin, "replaces it")],
                f"The records of {title(edge.source)} never travel by {lost.value.name}.",
                "Put an operator between the two, or remove the call.",
                advice(Action.REMOVE, lost.origin),
            )


def _overridden_by_table_config(job: Job) -> Iterator[Finding]:
    for seen in job.observations:
        if seen.event is Event.PARALLELISM_OVERRIDDEN_BY_TABLE_CONFIG and seen.related:
            yield report(
                job,
                NAME,
                Level.WARNING,
                "The `TableConfig` overrides the environment's parallelism.",
                [(seen.origin, "overridden"), (seen.related, "takes precedence")],
                cost="The operators of the query run at the parallelism of the `TableConfig`.",
                remedy="Set the parallelism in one place.",
            )


def _is_uneven(edge: StreamEdge) -> bool:
    """Whether Flink rebalances the edge by itself."""
    partitioner = edge.partitioner
    differs = same(edge.source.parallelism.value, edge.target.parallelism.value) is False
    return differs and partitioner.value is Partitioner.REBALANCE and not is_own(partitioner)


def _warning(
    job: Job,
    node: StreamNode,
    message: str,
    marks: Iterable[Mark],
    cost: str,
    remedy: str,
    fix: Fix | None = None,
    premises: Iterable[Setting[object]] = (),
) -> Finding:
    return report(
        job,
        NAME,
        Level.WARNING,
        message,
        marks,
        cost=sentence(cost),
        remedy=remedy,
        fix=fix,
        operators=[node],
        premises=[*premises],
    )
