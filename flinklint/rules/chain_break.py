"""Two operators that could share a task do not, and nobody asked for that.

## What it finds
Warnings:
- `disable_chaining()` that cuts both sides of its operator, where `start_new_chain()` would cut
  one, or that strands one of PyFlink's hidden operators in a task of its own;
- a forward edge cut by differing max parallelism;
- chaining switched off for the whole job, once.

Notes:
- `disable_chaining()` that cuts one side;
- two Python operators that chain but do not fuse, because their settings differ;
- in a dump, a forward edge left unchained for a reason that the dump does not give.

## Why it hurts
Inside a chain, a record is handed on by a method call. Across a break it is serialised, buffered
and read by another thread. Python operators that do not fuse each make their own round trip to a
Python worker.

## Bad
```python
events.map(parse).disable_chaining().print()
```

## Good
```python
events.map(parse).start_new_chain().print()
```

## When it stays silent
On shuffles, operators with several inputs, `start_new_chain()`, and edges inside a connector or
forced by Flink. A chain cut by a slot sharing group is `slot-group-split`, and one cut by
parallelism is `parallelism-mismatch`.
"""

from collections.abc import Iterator, Sequence

from flinklint.edits import Action
from flinklint.findings import Finding, Level
from flinklint.generator.breaks import Break, Cause
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Job
from flinklint.rules.support.evidence import advice, grouped, report
from flinklint.rules.support.steps import is_hidden, steps
from flinklint.rules.support.wording import counted, hops, sentence, title

NAME = "chain-break"

_NEVER_CHAINS = {Cause.UPSTREAM_NEVER_CHAINS, Cause.TARGET_NEVER_CHAINS}
_FUSION_REMEDIES = {
    Cause.MAX_PARALLELISM: "Give both the same max parallelism, or set it on the environment.",
    Cause.SLOT_SHARING_GROUP: "Declare the same group on both; an inherited one does not count.",
    Cause.EXECUTION_MODE: "Set `python.execution-mode` before the first operator is made.",
    Cause.FUSION_DISABLED: "Leave `python.operator-chaining.enabled` on.",
}

Cut = tuple[StreamEdge, Break]


def check(job: Job) -> Iterator[Finding]:
    if cuts := _cut_only_by(job, {Cause.CHAINING_DISABLED}):
        yield _chaining_off(job, cuts)
    for cuts in grouped(_cut_only_by(job, _NEVER_CHAINS), _isolated_operator):
        yield _chaining_disabled(job, cuts)
    for cuts in grouped(_cut_only_by(job, {Cause.MAX_PARALLELISM}), lambda cut: cut[1].origin):
        yield from _max_parallelism_differs(job, cuts)
    for cuts in grouped(_lost_fusions(job), lambda cut: cut[1].origin):
        yield _fusion_lost(job, cuts)
    yield from _unexplained(job, _cut_only_by(job, {Cause.UNEXPLAINED}))


def _cut_only_by(job: Job, causes: set[Cause]) -> list[Cut]:
    """The edges that would chain but for these causes, once for each that applies."""
    return [
        (edge, reason)
        for edge, reasons in job.graph.breaks.items()
        if reasons and _has_only(job, edge, causes)
        for reason in reasons
    ]


def _has_only(job: Job, edge: StreamEdge, causes: set[Cause]) -> bool:
    certain = (r.cause in causes and r.unknown is None for r in job.graph.breaks[edge])
    return Trait.INTERNAL not in edge.target.traits and all(certain)


def _chaining_off(job: Job, cuts: Sequence[Cut]) -> Finding:
    origin, tasks = cuts[0][1].origin, len(job.graph.vertices)
    by_call = origin.label == "disable_operator_chaining"
    return report(
        job,
        NAME,
        Level.WARNING,
        "Chaining is switched off for the whole job, so every operator is a task of its own.",
        [(origin, "switched off here")],
        cost=f"{hops(len(cuts))}: {counted(tasks, 'task')} instead of {tasks - len(cuts)}.",
        remedy="Call `start_new_chain()` only where a boundary is wanted, and remove this call."
        if by_call
        else "Leave `pipeline.operator-chaining.enabled` on.",
        fix=advice(Action.REMOVE, origin) if by_call else None,
    )


def _isolated_operator(cut: Cut) -> StreamNode:
    edge, reason = cut
    return edge.target if reason.cause is Cause.TARGET_NEVER_CHAINS else edge.source


def _chaining_disabled(job: Job, cuts: Sequence[Cut]) -> Finding:
    node, origin = _isolated_operator(cuts[0]), cuts[0][1].origin
    before = [edge.source for edge, _ in cuts if edge.target is node]
    after = [edge.target for edge, _ in cuts if edge.source is node]
    if after and not before:  # a slot sharing group that starts here needs no more than one cut
        regrouped = _NEVER_CHAINS | {Cause.SLOT_SHARING_GROUP}
        before = [edge.source for edge in node.in_edges if _has_only(job, edge, regrouped)]
    stranded = [other for other in (*before, *after) if _is_stranded(job, other)]
    if stranded:
        message = f"`disable_chaining()` strands {title(stranded[0])} in a task of its own."
    elif before and after:
        message = f"`disable_chaining()` cuts the chain on both sides of {title(node)}."
    else:
        side = "before" if before else "after"
        message = f"`disable_chaining()` cuts the chain {side} {title(node)}."
    if before and after:
        remedy = "Use `start_new_chain()`, which cuts only the side before it."
        fix = advice(Action.REPLACE, origin, "start_new_chain()")
    elif stranded:
        remedy, fix = "Remove the call.", advice(Action.REMOVE, origin)
    else:
        remedy, fix = "Remove the call unless the boundary is meant.", None
    return report(
        job,
        NAME,
        Level.WARNING if stranded or (before and after) else Level.NOTE,
        message,
        [
            (origin, "keeps this operator out of every chain"),
            *((other.origin, "its hidden operator runs alone") for other in stranded),
            (node.origin, "runs alone"),
        ],
        cost=f"{hops(len(cuts))} for every record.",
        remedy=remedy,
        fix=fix,
        operators=[node],
    )


def _is_stranded(job: Job, node: StreamNode) -> bool:
    chain = job.graph.operators[node].vertex.operators
    return is_hidden(node) and len(chain) == 1


def _max_parallelism_differs(job: Job, cuts: Sequence[Cut]) -> Iterator[Finding]:
    edges = [edge for edge, _ in cuts if Trait.NON_PARALLEL not in edge.source.traits]
    if not edges:
        return
    reason, ends = cuts[0][1], (edges[0].source, edges[0].target)
    limits = [node.max_parallelism for node in ends if node.max_parallelism]
    yield report(
        job,
        NAME,
        Level.WARNING,
        f"Differing max parallelism ({reason.detail}) cuts the chain between {title(ends[0])} "
        f"and {title(ends[1])}.",
        [
            (reason.origin, "differs from its neighbour's"),
            *((limit.origin, f"max parallelism {limit.value}") for limit in limits),
            *((edge.target.origin, "starts a new task") for edge in edges),
        ],
        cost=f"{hops(len(edges))} for every record.",
        remedy="Set one max parallelism on the environment, or mark the boundary as meant with "
        "`start_new_chain()`.",
        operators=ends,
    )


def _lost_fusions(job: Job) -> Iterator[Cut]:
    """Chained Python operators that a setting alone keeps from fusing."""
    for node in job.graph.stream_graph.nodes:
        reasons = node.unfused
        if not reasons or any(
            r.cause not in _FUSION_REMEDIES or r.unknown is not None for r in reasons
        ):
            continue
        within_reach = Trait.HIDDEN not in steps(node)[0].traits
        if within_reach or reasons[0].cause is Cause.FUSION_DISABLED:
            yield from ((edge, reasons[0]) for edge in node.in_edges if not job.graph.breaks[edge])


def _fusion_lost(job: Job, cuts: Sequence[Cut]) -> Finding:
    edge, reason = cuts[0]
    return report(
        job,
        NAME,
        Level.NOTE,
        sentence(f"{title(edge.target)} is not fused with {title(edge.source)}: {reason}."),
        [(reason.origin, "prevents fusion"), (edge.target.origin, "a Python operator of its own")],
        cost=f"{counted(len(cuts), 'extra trip')} through a Python worker for every record.",
        remedy=_FUSION_REMEDIES[reason.cause],
        operators=[end for edge, _ in cuts for end in (edge.target, edge.source)],
    )


def _unexplained(job: Job, cuts: Sequence[Cut]) -> Iterator[Finding]:
    edges = [edge for edge, _ in cuts]
    if len(edges) > 1 and all(job.graph.breaks.values()):
        yield report(
            job,
            NAME,
            Level.NOTE,
            "No two operators are chained, so chaining is probably off for the whole job.",
            [(edge.target.origin, "reads a forward edge") for edge in edges],
            cost=f"{hops(len(edges))}.",
            remedy="Look for `pipeline.operator-chaining.enabled` or `disableOperatorChaining()`.",
            operators=[edge.target for edge in edges],
        )
        return
    for edge in edges:
        yield report(
            job,
            NAME,
            Level.NOTE,
            f"The forward edge from {title(edge.source)} to {title(edge.target)} is not chained, "
            "and the dump does not say why.",
            [(edge.target.origin, "starts a new task"), (edge.source.origin, "ends a task")],
            cost=f"{hops(1)} for every record.",
            remedy="Look for a chaining call or a slot sharing group on either operator.",
            operators=[edge.target, edge.source],
        )
