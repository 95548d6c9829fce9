"""An operator holds state and has no uid.

## What it finds
A source, a keyed operator, a window, a broadcast-state operator or a committing sink without an
effective uid, in a streaming job. A warning when checkpointing is on, else one note for the job.

## Why it hurts
Without a uid, the ID under which state is saved comes from the operator's place in the graph.
Adding a `print`, changing one parallelism, or even another `-p` moves it, and the savepoint no
longer restores.

Adding a uid moves the ID as well. On a live job, `set_uid_hash` with the old ID carries the state
over. That does not work for `from_source`, whose enumerator ignores it, or for `sink_to`.

## Bad
```python
env.enable_checkpointing(60_000)
events.key_by(lambda event: event.user).process(Total()).print()
```

## Good
```python
env.enable_checkpointing(60_000)
events.key_by(lambda event: event.user).process(Total()).uid("total").print()
```

## When it stays silent
On stateless operators, `print`, the operators of SQL queries, and in BATCH mode.
"""

import re
from collections.abc import Iterator, Sequence

from flinklint.edits import Action, CallEdit
from flinklint.findings import Finding, Fix, Level
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamNode
from flinklint.job import Job
from flinklint.rules.support.checkpointed import as_state_matters
from flinklint.rules.support.evidence import Mark, grouped, report
from flinklint.rules.support.kept_state import ids_for_uid_hash, ids_resting_on_default_parallelism
from flinklint.rules.support.reach import having, upstream
from flinklint.rules.support.steps import dropped_uids, reader_behind, script_order, steps
from flinklint.rules.support.wording import sentence, title

NAME = "missing-uid"


def check(job: Job) -> list[Finding]:
    stateful = having(Trait.STATEFUL, job.graph.stream_graph.nodes)
    unnamed = sorted((node for node in stateful if node.uid is None), key=script_order)
    named_by_script = [node for node in unnamed if _could_have_uid(node)]
    if not (job.form.has_settings and named_by_script):
        return []
    by_call = grouped(named_by_script, lambda node: node.origin.place)
    edits = _UidEdits(job, unnamed, by_call)
    findings = [_missing(job, nodes, edits) for nodes in by_call]
    return as_state_matters(job, findings, "{} operators hold state and have no uid.")


def _could_have_uid(node: StreamNode) -> bool:
    return not steps(node)[0].traits & (Trait.HIDDEN | Trait.PLANNED | Trait.OPAQUE)


class _UidEdits:
    """A uid moves the generated IDs downstream, so the edits for a job come as one fix.

    `safe` holds those that keep all state, and `whole` the rest as well.
    """

    def __init__(
        self, job: Job, unnamed: Sequence[StreamNode], by_call: Sequence[Sequence[StreamNode]]
    ) -> None:
        self.resting = ids_resting_on_default_parallelism(job.graph)
        self.old_ids = ids_for_uid_hash(job.graph)
        # One literal cannot name the operators of several calls of a helper.
        heads = [nodes[0] for nodes in by_call if len({steps(node)[0] for node in nodes}) == 1]
        self.uids = dict(_fresh_uids(job, [head for head in heads if not reader_behind(head)]))
        stuck = [node for node in unnamed if not (node in self.uids and node in self.old_ids)]
        self.blocked = upstream(stuck, lambda edge: edge.source.uid is None)
        self.safe = self._fix([node for node in self.uids if node not in self.blocked])
        self.whole = self._fix(list(self.uids))

    def fix_for(self, node: StreamNode) -> Fix | None:
        if node not in self.uids:
            return None
        return self.whole if node in self.blocked else self.safe

    def calls(self, node: StreamNode) -> list[str]:
        uid = f'uid("{self.uids.get(node, "...")}")'
        return [uid, f'set_uid_hash("{old}")'] if (old := self.old_ids.get(node)) else [uid]

    def _fix(self, nodes: Sequence[StreamNode]) -> Fix | None:
        edits = [
            CallEdit(Action.APPEND, node.origin.place, call)
            for node in nodes
            for call in self.calls(node)
            if node.origin.place
        ]
        return Fix(tuple(edits)) if edits else None


def _fresh_uids(job: Job, nodes: Sequence[StreamNode]) -> Iterator[tuple[StreamNode, str]]:
    all_steps = (step for node in job.graph.stream_graph.nodes for step in steps(node))
    taken = {step.uid.value for step in all_steps if step.uid}
    numbers: dict[str, int] = {}
    for node in nodes:
        words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", steps(node)[0].name)
        uid = stem = "-".join(words).lower() or "operator"
        while uid in taken:
            numbers[stem] = numbers.get(stem, 1) + 1
            uid = f"{stem}-{numbers[stem]}"
        taken.add(uid)
        yield node, uid


def _missing(job: Job, nodes: Sequence[StreamNode], edits: _UidEdits) -> Finding:
    node = nodes[0]
    cost = "A change to the job can move its ID, and savepoints then no longer restore."
    if node in edits.resting:
        cost += " Its ID even depends on `-p`: pass flinklint that of the live job to get it."
    marks: list[Mark] = [(node.origin, "holds state")]
    marks += [(uid.origin, "dropped by fusion") for uid in dropped_uids(node)]
    if (reader := reader_behind(node)) and reader.uid:
        marks.append((reader.uid.origin, "on the reader"))
    fix, calls = edits.fix_for(node), edits.calls(node)
    others = "uids that can keep their ID" if fix is edits.safe else "missing uids"
    along = f", along with the other {others}" if fix and len(fix.edits) > len(calls) else ""
    remedy = f"Add `.{'.'.join(calls)}`{along}."
    if not job.graph.checkpointing.enabled:  # a note, whose edit is not tried
        remedy = "Add uids before the first savepoint: adding one moves the ID too."
    elif reader:
        remedy = "A uid reaches only its reader: use a `FileSource` with `from_source` instead."
    return report(
        job,
        NAME,
        Level.WARNING,
        sentence(f"{title(steps(node)[0])} holds state and has no uid."),
        marks,
        cost=cost,
        remedy=remedy,
        fix=fix,
        operators=nodes,
    )
