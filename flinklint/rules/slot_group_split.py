"""A slot sharing group cuts a chain or takes more slots than it was meant to.

## What it finds
- A group that cuts an edge which would otherwise chain.
- An operator whose inputs are in different groups, and which therefore falls back to `default`.
- Two spellings of one name, such as `ingest` and `Ingest`.
- A group that wider operators downstream inherit, which raises the number of slots.

## Why it hurts
Each group takes as many slots as its widest operator has subtasks, and groups share none. An
operator without a group of its own inherits that of its inputs, so one call reaches far.

## Bad
```python
events.map(parse).slot_sharing_group("heavy").print()
```

## Good
```python
events.map(parse).slot_sharing_group("heavy").start_new_chain().print()
```

## When it stays silent
With one group throughout, and for a group that starts at a source, a shuffle or a
`start_new_chain()` and does none of the above.
"""

from collections.abc import Iterator, Sequence

from flinklint.edits import Action
from flinklint.findings import Finding, Level
from flinklint.generator.breaks import Cause
from flinklint.generator.operators import DEFAULT_SLOT_SHARING_GROUP, Trait
from flinklint.generator.parallelism import P, Parallelism
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Job
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown
from flinklint.rules.support.evidence import Mark, advice, grouped, report, unions
from flinklint.rules.support.reach import downstream
from flinklint.rules.support.slot_ledger import SlotLedger
from flinklint.rules.support.spellings import misspellings
from flinklint.rules.support.steps import is_hidden, script_order, steps
from flinklint.rules.support.wording import code, hops, listed, sentence, title

NAME = "slot-group-split"


def check(job: Job) -> Iterator[Finding]:
    nodes = job.graph.stream_graph.nodes
    if len({node.slot_group.value for node in nodes}) < 2:
        return
    ledger = SlotLedger(job.graph)
    if not job.form.has_settings:
        yield from _cut_chains(job, ledger)
        return
    # Of several findings for one call only the first is kept, so the most telling comes first.
    yield from _two_spellings(job, ledger)
    yield from _leaks(job, ledger)
    yield from _cut_chains(job, ledger)
    for node in nodes:
        if _falls_back(node):
            yield _fallback(job, ledger, node)


def _two_spellings(job: Job, ledger: SlotLedger) -> Iterator[Finding]:
    by_name = grouped(_in_order(job), lambda node: node.slot_group.value)
    members = {n: nodes for nodes in by_name if isinstance(n := nodes[0].slot_group.value, str)}
    for usual, odd in misspellings(members):
        if odd == DEFAULT_SLOT_SHARING_GROUP:
            usual, odd = odd, usual
        yield report(
            job,
            NAME,
            Level.WARNING,
            f"{code(odd)} and {code(usual)} are two slot sharing groups, not one.",
            _declarations([*members[odd], *members[usual]]),
            cost=ledger.cost_against(members[odd], usual),
            remedy=f"Spell it {code(usual)} everywhere.",
            fix=advice(Action.REPLACE, members[odd][0].slot_group.origin, _naming(usual)),
            operators=members[odd],
            premises=[node.parallelism for node in members[odd]],
        )


def _leaks(job: Job, ledger: SlotLedger) -> Iterator[Finding]:
    for nodes in grouped(_in_order(job), lambda node: node.slot_group):
        declarers = [node for node in nodes if node.slot_group_declared]
        heirs = [node for node in nodes if not node.slot_group_declared]
        widths = {node.parallelism.value for node in declarers}
        wider = [n for n in heirs if all(_is_wider(n.parallelism.value, w) for w in widths)]
        if not (declarers and wider and ledger.would_fall(wider, DEFAULT_SLOT_SHARING_GROUP)):
            continue
        group = nodes[0].slot_group
        heir = next((node for node in wider if not is_hidden(node)), wider[0])
        planned = Trait.PLANNED in heir.traits
        where = "the last operator before the query" if planned else title(heir)
        end = _naming(DEFAULT_SLOT_SHARING_GROUP)
        yield report(
            job,
            NAME,
            Level.WARNING,
            f"The slot sharing group {code(group.value)} is set at parallelism "
            f"{declarers[0].parallelism.value}, but {title(heir)} inherits it at "
            f"{heir.parallelism.value}.",
            [
                *_declarations(declarers),
                *((node.origin, f"inherits it, at {node.parallelism.value}") for node in wider),
                (declarers[0].origin, "starts the group"),
            ],
            cost=ledger.cost_against(wider, DEFAULT_SLOT_SHARING_GROUP),
            remedy=f"End the group with `.{end}` on {where}.",
            fix=None if planned else advice(Action.APPEND, heir.origin, end),
            operators=[*declarers, *wider],
            premises=[node.parallelism for node in (declarers[0], heir)],
        )


def _is_wider(width: Parallelism, other: Parallelism) -> bool:
    return isinstance(other, int) and (width is P or (isinstance(width, int) and width > other))


def _cut_chains(job: Job, ledger: SlotLedger) -> Iterator[Finding]:
    cut = [
        edge
        for edge, reasons in job.graph.breaks.items()
        if [(reason.cause, reason.unknown) for reason in reasons]
        == [(Cause.SLOT_SHARING_GROUP, None)]
    ]
    by_call = grouped(job.graph.stream_graph.nodes, lambda node: node.slot_group)
    members = {nodes[0].slot_group: nodes for nodes in by_call}
    for edges in grouped(cut, lambda edge: edge.target.slot_group):
        yield _cut_chain(job, ledger, edges, members[edges[0].target.slot_group])


def _cut_chain(
    job: Job, ledger: SlotLedger, edges: Sequence[StreamEdge], members: Sequence[StreamNode]
) -> Finding:
    source, target = edges[0].source, edges[0].target
    group = target.slot_group
    subject = "A change of slot sharing group"
    if job.form.has_settings:
        subject = f"The slot sharing group {code(group.value)}"
    # A sink has no `start_new_chain()`, and nothing after it that this would cut.
    call = "disable_chaining()" if Trait.SINK in target.traits else "start_new_chain()"
    cost = ledger.cost_against(members, source.slot_group.value)
    return report(
        job,
        NAME,
        Level.WARNING,
        f"{subject} cuts the chain between {title(source)} and {title(target)}.",
        [*_declarations([target]), *((edge.target.origin, "starts a new task") for edge in edges)],
        cost=f"{hops(len(edges))} for every record. {cost}".strip(),
        remedy="Start the group at the source or after a shuffle or, if the cut is meant, add "
        f"`.{call}`.",
        fix=advice(Action.APPEND, group.origin, call),
        operators=[end for edge in edges for end in (edge.target, edge.source)],
        premises=[source.parallelism],
    )


def _falls_back(node: StreamNode) -> bool:
    names = {edge.source.slot_group.value for edge in node.in_edges}
    known = not any(isinstance(name, Unknown) for name in names)
    return (
        len(names) > 1
        and known
        and not node.slot_group_declared
        and Trait.OPAQUE not in node.traits
    )


def _fallback(job: Job, ledger: SlotLedger, node: StreamNode) -> Finding:
    inputs = [edge.source for edge in node.in_edges]
    names = [upstream.slot_group.value for upstream in inputs]
    named = next(name for name in names if name != DEFAULT_SLOT_SHARING_GROUP)
    call = _naming(named)
    within_reach = not steps(node)[0].traits & (Trait.HIDDEN | Trait.PLANNED)
    where = "on it" if within_reach else "on a `map` put before it"
    served = [edge.target for edge in node.out_edges] if is_hidden(node) else []
    return report(
        job,
        NAME,
        Level.WARNING,
        sentence(
            f"{title(node)} reads from the groups {listed(names)}, so it falls back to `default`."
        ),
        [
            (node.origin, "lands in `default`"),
            *unions(node.in_edges),
            *_declarations(inputs),
            *((other.origin, "reads from it") for other in served),
        ],
        cost=ledger.cost_against(downstream([node], _inherits), named),
        remedy=f"Name its group, even if that is `default`: call `.{call}` {where}.",
        fix=advice(Action.APPEND, node.origin, call) if within_reach else None,
        operators=[node],
        premises=[node.parallelism],
    )


def _naming(group: object) -> str:
    return f"slot_sharing_group({group!r})"


def _in_order(job: Job) -> list[StreamNode]:
    return sorted(job.graph.stream_graph.nodes, key=script_order)


def _inherits(edge: StreamEdge) -> bool:
    return len(edge.target.in_edges) == 1 and not edge.target.slot_group_declared


def _declarations(nodes: Sequence[StreamNode]) -> list[Mark]:
    groups: dict[Setting[str | Unknown], None] = dict.fromkeys(n.slot_group for n in nodes)
    return [(origin, f"group {code(name)}") for name, origin in groups]
