"""Turns the origins that a rule blames into the places, calls and assumptions of a finding."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeAlias, TypeVar

from flinklint.edits import Action, CallEdit
from flinklint.findings import Finding, Fix, Label, Level
from flinklint.generator.parallelism import P
from flinklint.generator.stream_graph import StreamEdge, StreamNode
from flinklint.job import Job
from flinklint.provenance.origin import Assumption, Authority, Origin, Setting
from flinklint.provenance.place import Place

T = TypeVar("T")

Mark: TypeAlias = tuple[Origin, str]  # a cause, and the text of its label

MOST_LABELS = 10


class Advice(Fix):
    """Edits that are tried only to say what they do to saved state. `--fix` never makes them."""


def advice(action: Action, origin: Origin, call: str = "") -> Advice | None:
    return Advice((CallEdit(action, origin.place, call),)) if origin.place else None


def unions(edges: Iterable[StreamEdge]) -> list[Mark]:
    return [(edge.union, "the streams meet here") for edge in edges if edge.union]


def report(
    job: Job,
    rule: str,
    level: Level,
    message: str,
    marks: Iterable[Mark],
    *,
    cost: str = "",
    remedy: str = "",
    fix: Fix | None = None,
    operators: Iterable[StreamNode] = (),
    premises: Sequence[Setting[object]] = (),
) -> Finding:
    """The first mark that has a place is the primary one; failing that, the submission is.

    `premises` are the settings that the finding rests on, whether or not they are marked. A note
    gets no fix: it asks for no change.
    """
    marks = [*marks]
    origin, labels = labelled(marks, job.origin, Place.at(job.path))
    origins = [*(origin for origin, _ in marks), *(premise.origin for premise in premises)]
    assumptions = [assumption for each in origins for assumption in each.assumptions]
    return Finding(
        rule,
        level,
        message,
        labels[0],
        (*labels[1:], *_from_files(premises, labels)),
        cost,
        remedy,
        fix if level > Level.NOTE else None,
        origin.stack,
        tuple(dict.fromkeys([*assumptions, *_about_default_parallelism(premises)])),
        tuple(dict.fromkeys(node.name for node in operators)),
        (job.path,),
    )


def _from_files(premises: Sequence[Setting[object]], labels: Sequence[Label]) -> Iterable[Label]:
    """Where settings, a Flink configuration or a manifest decided what the job's code does not."""
    marked = {label.place for label in labels}
    return dict.fromkeys(
        Label(origin.place, f"`{origin.label}` gives {value}")
        for value, origin in premises
        if origin.authority is Authority.CLUSTER and origin.place and origin.place not in marked
    )


def labelled(
    marks: Iterable[Mark], fallback: Origin, last_resort: Place
) -> tuple[Origin, tuple[Label, ...]]:
    """The primary origin, and one label for each place, the primary one first."""
    placed: dict[Place, Mark] = {}
    for origin, text in marks:
        if origin.place and len(placed) < MOST_LABELS:
            placed.setdefault(origin.place, (origin, text))
    placed = placed or {fallback.place or last_resort: (fallback, "")}
    primary, _ = next(iter(placed.values()))
    return primary, tuple(Label(place, text) for place, (_, text) in placed.items())


def grouped(items: Iterable[T], cause: Callable[[T], Hashable]) -> list[list[T]]:
    """The items that share a cause, in order of first appearance."""
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(cause(item), []).append(item)
    return list(groups.values())


def _about_default_parallelism(premises: Sequence[Setting[object]]) -> list[Assumption]:
    values = [premise.value for premise in premises]
    if P not in values:
        return []
    literals = sorted({value for value in values if isinstance(value, int) and value > 1})
    others = f" and not {' or '.join(map(str, literals))}" if literals else ""
    return [Assumption(f"the default parallelism P above 1{others}")]
