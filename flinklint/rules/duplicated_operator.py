"""Fusion makes a function run twice for every record.

## What it finds
A Python function that PyFlink's fusion copies into two operators: when two consumers share one
`forward()`, when a fused stream is united or connected with itself, and when a stream is used
again after `get_execution_plan()`.

## Why it hurts
The work is done twice, and so is any side effect, such as a request or a write. A function that is
not deterministic gives the two branches different records.

## Bad
```python
parsed = events.map(parse).forward()
parsed.filter(is_valid).print()
parsed.map(str).print()
```

## Good
```python
parsed = events.map(parse)
parsed.filter(is_valid).print()
parsed.map(str).print()
```

## When it stays silent
On an ordinary fan-out, where the function runs once and its output is shared.
"""

from collections.abc import Iterator, Sequence

from flinklint.edits import Action
from flinklint.findings import Finding, Level
from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamNode
from flinklint.generator.transformations import PartitionTransformation, PhysicalTransformation
from flinklint.job import Event, Job
from flinklint.rules.support.evidence import Mark, advice, grouped, report
from flinklint.rules.support.wording import joined, title

NAME = "duplicated-operator"


def check(job: Job) -> Iterator[Finding]:
    copies: dict[PhysicalTransformation, list[StreamNode]] = {}
    for node in job.graph.stream_graph.nodes:
        for part in node.parts:
            if Trait.PYTHON in part.traits and Trait.HIDDEN not in part.traits:
                copies.setdefault(part, []).append(node)
    duplicated = [part for part, nodes in copies.items() if len(nodes) > 1]
    for parts in grouped(duplicated, lambda part: max(copies[part], key=_steps_fused)):
        nodes = dict.fromkeys(node for part in parts for node in copies[part])
        yield _duplicated(job, parts, list(nodes), len(copies[parts[0]]))


def _steps_fused(node: StreamNode) -> int:
    return len(node.parts)


def _duplicated(
    job: Job, parts: Sequence[PhysicalTransformation], nodes: Sequence[StreamNode], runs: int
) -> Finding:
    shared = set(parts)
    consumers = [next((part for part in n.parts if part not in shared), None) for n in nodes]
    inputs = [consumer.inputs[0] for consumer in consumers if consumer]
    forwards = [step.origin for step in inputs if isinstance(step, PartitionTransformation)]
    forwards = [origin for origin in forwards if origin.label == "forward"]
    plans = [seen.origin for seen in job.observations if seen.event is Event.PLAN_BUILT]
    edges = [edge for node in nodes for edge in node.out_edges]
    causes: list[Mark]
    if forwards:
        causes = [(origin, "each consumer of this fuses with a copy") for origin in forwards]
        remedy = "Remove `forward()`: it is the default at equal parallelism."
        fix = advice(Action.REMOVE, forwards[0])
    elif meetings := [same for same in grouped(edges, lambda e: e.target) if len(same) > 1]:
        causes = [(e.union or e.target.origin, "reads the stream twice") for e in meetings[0]]
        remedy = "Call `.start_new_chain()` on the last operator before the streams meet."
        fix = advice(Action.APPEND, parts[-1].origin, "start_new_chain()")
    else:
        causes = [(origin, "fuses the operators so far for good") for origin in plans]
        remedy = "Call `get_execution_plan()` only once the whole job is built."
        fix = None
    times = "twice" if runs == 2 else f"{runs} times"
    return report(
        job,
        NAME,
        Level.WARNING,
        f"PyFlink's fusion makes {joined(map(title, parts))} run {times} for every record.",
        [
            *causes,
            *((part.origin, f"runs {times}") for part in parts),
            *((consumer.origin, "reads a copy") for consumer in consumers if consumer),
            *((edge.target.origin, "reads a copy") for edge in edges),
        ],
        cost=f"The work, and any side effect, happens {times}.",
        remedy=remedy,
        fix=fix,
        operators=nodes,
    )
