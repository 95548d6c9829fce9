"""Everything but state that differs between two revisions of a job."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from flinklint.diff.causes import telling_reason
from flinklint.diff.key_groups import configured_max
from flinklint.diff.outline import Outline, Part
from flinklint.diff.pairing import Pairing
from flinklint.diff.sameness import comparable
from flinklint.generator.job_graph import JobVertex
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.provenance.origin import Setting
from flinklint.provenance.place import Place
from flinklint.rules.support.evidence import grouped
from flinklint.rules.support.wording import code, joined


class Change(NamedTuple):
    """`kind` is a short heading. `place` is in the new revision."""

    kind: str
    text: str
    place: Place | None = None


class MovedVertex(NamedTuple):
    """`new_id` is None for a vertex that is gone, or whose head no longer starts a chain."""

    name: str
    old_id: str
    new_id: str | None
    overridden: bool  # the new job's parallelism overrides still name the old ID


class _Shuffle(NamedTuple):
    partitioner: Partitioner
    source: Part
    target: Part


def list_changes(pairing: Pairing) -> list[Change]:
    kinds = (_of_the_job, _operators, _settings, _chains, _shuffles)
    return [change for kind in kinds for change in kind(pairing)]


def moved_vertices(pairing: Pairing) -> Iterator[MovedVertex]:
    overrides = pairing.new.graph.parallelism_overrides.value
    for vertex in pairing.old.graph.vertices:
        partner = pairing.leading_partner(pairing.old.leader(vertex.head.node))
        successor = partner.operator.vertex if partner and partner.operator.is_chain_start else None
        if vertex.id and (successor is None or successor.id not in (None, vertex.id)):
            name, new_id = (successor or vertex).name, successor.id if successor else None
            yield MovedVertex(name, vertex.id, new_id, vertex.id in overrides)


def _of_the_job(pairing: Pairing) -> Iterator[Change]:
    old, new = pairing.old.graph, pairing.new.graph
    for kind, before, after in (
        ("Flink version", old.stream_graph.version, new.stream_graph.version),
        ("runtime mode", old.job_type, new.job_type),
    ):
        if before != after:
            yield Change(kind, f"{before} → {after}")


def _operators(pairing: Pairing) -> Iterator[Change]:
    for old in filter(_is_written, pairing.old.parts):
        new = pairing.partner.get(old)
        if new is None:
            yield Change("removed", old.title)
        elif new.stem != old.stem:
            yield Change("renamed", f"{old.title} → {new.title}", new.origin.place)
    for new in filter(_is_written, pairing.new.parts):
        if new not in pairing.partner:
            yield Change("added", new.title, new.origin.place)


def _is_written(part: Part) -> bool:
    return Trait.HIDDEN not in part.traits or Trait.STATEFUL in part.traits


def _settings(pairing: Pairing) -> Iterator[Change]:
    """One line for all the operators that one setting moved in the same way."""
    declared = pairing.old.job.form.has_settings and pairing.new.job.form.has_settings
    differences = [
        (kind, f"{_shown(before)} → {_shown(after)}", after and after.origin.place, new)
        for old in filter(_is_written, pairing.old.parts)
        if (new := pairing.partner.get(old))
        for (kind, before), (_, after) in zip(
            _settings_of(old, declared), _settings_of(new, declared), strict=True
        )
        if comparable(before) != comparable(after)
    ]
    for same in grouped(differences, lambda difference: difference[:3]):
        kind, values, place, _ = same[0]
        yield Change(kind, f"{values} for {joined(part.title for *_, part in same)}", place)


def _settings_of(part: Part, declared: bool) -> Iterator[tuple[str, Setting[object] | None]]:
    """`declared` says that both revisions tell their uids and the names of their groups."""
    vertex = part.operator.vertex
    yield "parallelism", vertex.running_parallelism
    yield "max parallelism", configured_max(vertex)
    if declared:
        yield "uid", part.node.uid if part.leads else None
        yield "slot sharing group", part.node.slot_group


def _shown(setting: Setting[object] | None) -> str:
    if setting is None:
        return "none"
    return code(setting.value) if isinstance(setting.value, str) else str(setting.value)


def _chains(pairing: Pairing) -> Iterator[Change]:
    for upstream, downstream in _parted(pairing, pairing.old):
        first, second = pairing.partner[upstream], pairing.partner[downstream]
        why, place = _boundary_before(second.operator.vertex, first.operator.vertex)
        text = f"between {first.title} and {second.title}{why}"
        yield Change("chain split", text, place or second.origin.place)
    for first, second in _parted(pairing, pairing.new):
        yield Change("chains merged", f"{first.title} and {second.title}", second.origin.place)


def _parted(pairing: Pairing, outline: Outline) -> Iterator[tuple[Part, Part]]:
    """Neighbours that share a chain in this revision, and do not in the other."""
    partner = pairing.partner
    for part, anchor in pairing.anchors(outline).items():
        if not (anchor and part in partner):
            continue
        if _together(anchor, part) and not _together(partner[anchor], partner[part]):
            yield anchor, part


def _together(one: Part, other: Part) -> bool:
    return one.operator.vertex is other.operator.vertex


def _boundary_before(vertex: JobVertex, upstream: JobVertex) -> tuple[str, Place | None]:
    edges = [edge for edge in vertex.inputs if edge.source.producer is upstream] or vertex.inputs
    if not edges or not edges[0].breaks:
        return "", None
    reason = telling_reason(edges[0].breaks)
    return f": {reason}", reason.origin.place


def _shuffles(pairing: Pairing) -> Iterator[Change]:
    """A shuffle is the same one while its kind and either of its ends stay."""
    old, new = list(_shuffles_in(pairing.old)), list(_shuffles_in(pairing.new))
    for ends in (("source", "target"), ("target",), ("source",)):
        old_keys = [
            (s.partitioner, *(pairing.partner.get(getattr(s, end)) for end in ends)) for s in old
        ]
        new_keys = [(s.partitioner, *(getattr(s, end) for end in ends)) for s in new]
        old, new = _unmatched(old, old_keys, new_keys), _unmatched(new, new_keys, old_keys)
    for kind, shuffles in (("shuffle removed", old), ("shuffle added", new)):
        for partitioner, source, target in shuffles:
            text = f"{partitioner.name} from {source.title} to {target.title}"
            yield Change(kind, text, target.origin.place if shuffles is new else None)


def _shuffles_in(outline: Outline) -> Iterator[_Shuffle]:
    for edge in outline.graph.edges:
        if not edge.partitioner.is_forward:
            source = outline.parts_of[edge.stream_edge.source][-1]
            yield _Shuffle(edge.partitioner, source, outline.leader(edge.stream_edge.target))


def _unmatched(
    shuffles: list[_Shuffle], keys: Sequence[Hashable], others: Sequence[Hashable]
) -> list[_Shuffle]:
    available = Counter(others)
    left = []
    for shuffle, key in zip(shuffles, keys, strict=True):
        available[key] -= 1
        if available[key] < 0:
            left.append(shuffle)
    return left
