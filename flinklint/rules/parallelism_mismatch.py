"""A change of parallelism makes Flink rebalance the stream, and nobody asked for that.

## What it finds
Warnings, for an implicit rebalance in mid-stream:
- an operator with its own `set_parallelism` whose neighbours keep the default;
- a step left at the default between two that are pinned;
- `env.set_parallelism` called after operators exist, which keep the earlier value;
- a forward edge that PyFlink adds, and Flink accepts for only one value of the cluster's default.

Notes:
- a source or sink with a parallelism of its own, such as `scan.parallelism` or `sink.parallelism`;
- a `forward()` that Flink accepts for only one value of the cluster's default;
- a pinned control stream, which is only broadcast afterwards;
- in a dump that cannot show who asked, a single change of parallelism.

## Why it hurts
`set_parallelism` applies to one operator, not to the rest of the pipeline. Each change is a
network hop that also ends the chain. Records are dealt out in turn, so those of one key can
overtake each other before they reach keyed state.

## Bad
```python
events.map(parse).set_parallelism(2).filter(is_valid).print()
```

## Good
```python
events.rebalance().map(parse).set_parallelism(2).rebalance().filter(is_valid).print()
```

## When it stays silent
When that very edge has a `rebalance`, `rescale`, `shuffle`, `key_by` or `start_new_chain`, after a
non-parallel source, and where either parallelism is unknown.
"""

from collections.abc import Iterable, Iterator, Sequence

from flinklint.edits import Action, CallEdit
from flinklint.findings import Finding, Fix, Level
from flinklint.generator.breaks import Cause
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Job
from flinklint.provenance.origin import Authority
from flinklint.provenance.unknown import same
from flinklint.rules.support.evidence import Advice, Mark, advice, grouped, report, unions
from flinklint.rules.support.reach import having, upstream
from flinklint.rules.support.rebalancing import explicit_rebalances, say_rebalance
from flinklint.rules.support.steps import Step, is_call, is_own, script_order, steps
from flinklint.rules.support.stretches import Stretch, blame_rebalances, is_forced
from flinklint.rules.support.wording import code, counted, hops, joined, sentence, title

NAME = "parallelism-mismatch"

_SET_IT_FIRST = "Set the environment's parallelism once, before the first operator is made."


def check(job: Job) -> Iterator[Finding]:
    yield from _environment_set_last(job)
    yield from _forward_rests_on_default(job)
    if not (blamed := blame_rebalances(job)):
        return
    rebalances = _Rebalances(job)
    for stretch, edges in blamed.items():
        if stretch is None:
            by_default = grouped(edges, lambda edge: edge.target.parallelism.origin)
            yield from map(rebalances.between_defaults, by_default)
        elif stretch.stranded:
            yield rebalances.around_stranded(stretch, edges)
        else:
            yield rebalances.around_pinned(stretch, edges)


class _Rebalances:
    """The findings for the implicit rebalances of one job, by kind of cause."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.first = min(job.graph.stream_graph.nodes, key=script_order)
        self.feeds_keyed_state = upstream(having(Trait.KEYED, job.graph.stream_graph.nodes))

    def around_pinned(self, stretch: Stretch, edges: Sequence[StreamEdge]) -> Finding:
        inside = set(stretch.nodes)
        before = [edge.source for edge in edges if edge.target in inside]
        after = [edge.target for edge in edges if edge.source in inside]
        if any(edge.partitioner.origin.authority is Authority.DUMP for edge in edges):
            mid_stream = bool(before and after)  # a single change may well have been asked for
        else:
            mid_stream = any(stretch.is_inner(node) for node in inside & set(_ends(edges)))
        width = stretch.parallelism.value
        written = sorted(filter(_is_written, stretch.steps), key=_is_connector)
        pinned = written[0] if written else stretch.nodes[0]
        remedy = f"Use one parallelism or, if the change is meant, {say_rebalance(edges)}."
        if all(Trait.PLANNED in edge.target.traits & edge.source.traits for edge in edges):
            option = "scan.parallelism" if stretch.has_source else "sink.parallelism"
            remedy = f"Leave `{option}` unset unless the connector needs it."
        return self._report(
            Level.WARNING if mid_stream else Level.NOTE,
            f"{title(pinned)} runs at parallelism {width} next to "
            f"{_widths([*before, *after])}, so Flink rebalances the stream.",
            [
                *_pins([pinned, *stretch.steps]),
                (pinned.origin, f"runs at {width}"),
                *_targets(edges),
            ],
            edges,
            remedy,
            _fix(explicit_rebalances(edges)),
        )

    def around_stranded(self, stretch: Stretch, edges: Sequence[StreamEdge]) -> Finding:
        inside, width = set(stretch.nodes), stretch.before[0].parallelism.value

        def aligned(node: StreamNode) -> Parallelism:
            return width if node in inside else node.parallelism.value

        left = [edge for edge in edges if aligned(edge.source) != aligned(edge.target)]
        # Each call makes its hidden operators first, so a setting reaches its last step.
        places = dict.fromkeys(step.origin.place for step in stretch.steps)
        call = f"set_parallelism({width})"
        edits = [CallEdit(Action.APPEND, place, call) for place in places if place]
        pins = [steps(node)[-1] for node in stretch.before] + [*stretch.after]
        remedy = f"Call `.{call}` on it too"
        if any(map(_is_python_assigner, stretch.steps)):
            remedy = f"Use `env.{call}`, since no other call reaches a Python timestamp assigner"
        return self._report(
            Level.WARNING,
            f"{title(stretch.nodes[0])} keeps the default parallelism {stretch.parallelism.value} "
            f"between operators pinned to {_widths([*stretch.before, *stretch.after])}.",
            [*((step.origin, "keeps the default") for step in stretch.steps), *_pins(pins)],
            edges,
            f"{remedy}, and {say_rebalance(left)}." if left else f"{remedy}.",
            _fix([*edits, *explicit_rebalances(left)]) if isinstance(width, int) else None,
        )

    def between_defaults(self, edges: Sequence[StreamEdge]) -> Finding:
        earlier, later = edges[0].source, edges[0].target
        old, new = earlier.parallelism, later.parallelism
        marks = [
            (new.origin, f"parallelism {new.value} from here on"),
            *((edge.source.origin, f"runs at {edge.source.parallelism.value}") for edge in edges),
            *_targets(edges),
        ]
        planned = Trait.PLANNED in earlier.traits | later.traits
        if planned or new.origin.authority is not Authority.JOB:
            message = (
                f"{title(earlier)} and {title(later)} take different defaults, {old.value} and "
                f"{new.value}, so Flink rebalances the stream."
            )
            return self._report(Level.NOTE, message, marks, edges, "Give the job one default.")
        message = (
            f"The parallelism is set to {new.value} after {title(earlier)} was made, which "
            f"keeps {old.value}."
        )
        fix = _set_before(self.first, new.value)
        return self._report(Level.WARNING, message, marks, edges, _SET_IT_FIRST, fix)

    def _report(
        self,
        level: Level,
        message: str,
        marks: Iterable[Mark],
        edges: Sequence[StreamEdge],
        remedy: str,
        fix: Fix | None = None,
    ) -> Finding:
        ends = _ends(edges)
        cost = f"{hops(len(edges))} for every record."
        spread_out = (edge.target for edge in edges if edge.target.parallelism.value != 1)
        if not self.feeds_keyed_state.isdisjoint(spread_out):
            cost += " Records of one key can be reordered before they reach keyed state."
        return report(
            self.job,
            NAME,
            level,
            sentence(message),
            marks,
            cost=cost,
            remedy=remedy,
            fix=fix,
            operators=ends,
            premises=[node.parallelism for node in ends],
        )


def _environment_set_last(job: Job) -> Iterator[Finding]:
    """So late that it reaches no operator at all, and leaves no rebalance to show for it."""
    graph = job.graph.stream_graph
    default = graph.configuration.default_parallelism
    missed = [node for node in graph.nodes if not (is_own(node.parallelism) or is_forced(node))]
    if default.origin.authority is not Authority.JOB or not missed:
        return
    for node in missed:
        differs = same(node.parallelism.value, default.value) is False
        if not differs or Trait.PLANNED in node.traits or not node.parts:
            return
    kept = missed[0].parallelism
    yield report(
        job,
        NAME,
        Level.WARNING,
        f"The parallelism is set to {default.value} after the last operator was made, so it "
        "reaches none of them.",
        [(default.origin, "too late"), (missed[0].origin, f"runs at {kept.value}")],
        cost=f"The job runs {counted(len(missed), 'operator')} at {_widths(missed)} instead.",
        remedy=_SET_IT_FIRST,
        fix=_set_before(min(graph.nodes, key=script_order), default.value),
        operators=missed,
        premises=[default, kept],
    )


def _set_before(first: StreamNode, width: Parallelism) -> Advice | None:
    """`env.set_parallelism(n).from_source(...)` builds the same job as moving the call up."""
    if not (isinstance(width, int) and is_call(first)):
        return None
    return advice(Action.PREPEND, first.origin, f"set_parallelism({width})")


def _forward_rests_on_default(job: Job) -> Iterator[Finding]:
    """Flink rejects such an edge, but an error has to hold for every default parallelism."""
    for edge, reasons in job.graph.breaks.items():
        uneven = (r.cause is Cause.PARALLELISM and r.rests_on_default_parallelism for r in reasons)
        ends = (edge.source, edge.target)
        if not (edge.partitioner.value.is_forward and any(uneven)):
            continue
        if any(Trait.OPAQUE in node.traits for node in ends):
            continue
        call = edge.partitioner.origin
        yield report(
            job,
            NAME,
            Level.NOTE if is_own(edge.partitioner) else Level.WARNING,
            f"{code(call.label)} forwards records from parallelism {ends[0].parallelism.value} to "
            f"{ends[1].parallelism.value}, which Flink accepts only if the two are equal.",
            [(call, "a forward edge"), *_pins(ends), *_targets([edge]), *unions([edge])],
            cost="With any other default parallelism the job does not start.",
            remedy="Give both sides one parallelism, or put a `map` or `rebalance()` in between.",
            operators=ends,
            premises=[node.parallelism for node in ends],
        )


def _is_written(step: Step) -> bool:
    return Trait.HIDDEN not in step.traits and is_own(step.parallelism)


def _is_python_assigner(step: Step) -> bool:
    return Trait.HIDDEN in step.traits and step.origin.label == "assign_timestamps_and_watermarks"


def _is_connector(step: Step) -> bool:
    return bool(step.traits & (Trait.SOURCE | Trait.SINK))


def _ends(edges: Iterable[StreamEdge]) -> list[StreamNode]:
    return [node for edge in edges for node in (edge.target, edge.source)]


def _widths(nodes: Iterable[StreamNode]) -> str:
    return joined(str(node.parallelism.value) for node in nodes)


def _pins(pinned: Iterable[Step]) -> list[Mark]:
    own = (step.parallelism for step in pinned if is_own(step.parallelism))
    return [(origin, f"pinned to {width}") for width, origin in own]


def _targets(edges: Iterable[StreamEdge]) -> list[Mark]:
    return [(edge.target.origin, f"runs at {edge.target.parallelism.value}") for edge in edges]


def _fix(edits: Iterable[CallEdit]) -> Fix | None:
    distinct = tuple(dict.fromkeys(edits))
    return Fix(distinct) if distinct else None
