"""Flink's checks of max parallelism when it restores a savepoint.

Every operator is saved with its vertex's max parallelism, whether or not it holds state. A vertex
with none of its own takes over the saved one.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from flinklint.diff.outline import Outline
from flinklint.diff.sameness import comparable
from flinklint.generator.java_order import hash_bucket
from flinklint.generator.job_graph import JobVertex, StreamConfig
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import derived_max_parallelism
from flinklint.provenance.origin import Authority, Setting
from flinklint.provenance.unknown import Unknown


class Clash(Enum):
    CHANGED = auto()  # the vertex is configured with another number than was saved
    OUTGROWN = auto()  # it has more subtasks than there are saved key groups
    UNKNOWN = auto()  # a value that is not known decides whether the numbers agree
    MIXED = auto()  # Flink keeps the number of the last operator it looks at, not the head's


class Conflict(NamedTuple):
    """`vertex` of the new job does not fit the key groups that `saved`, an old vertex, had."""

    clash: Clash
    vertex: JobVertex
    saved: JobVertex

    @property
    def is_certain(self) -> bool:
        return self.clash is not Clash.UNKNOWN


def key_groups(vertex: JobVertex) -> int | Unknown:
    """A parallelism that is no known number is taken to be one of those that give 128."""
    if vertex.max_parallelism:
        return vertex.max_parallelism.value
    return _derived(vertex)


def configured_max(vertex: JobVertex) -> Setting[int | Unknown] | None:
    """A dump of a running job states the derived number as if it had been set."""
    setting = vertex.max_parallelism
    as_derived = setting and setting.value == _derived(vertex)
    return (
        None if setting and as_derived and setting.origin.authority is Authority.DUMP else setting
    )


def _derived(vertex: JobVertex) -> int:
    width = vertex.running_parallelism.value
    return derived_max_parallelism(max(width, 1) if isinstance(width, int) else 1)


def find_conflicts(old: Outline, heirs: Mapping[StreamConfig, StreamConfig]) -> Iterator[Conflict]:
    """`heirs` gives the old operator that each new one is restored from. One conflict a vertex."""
    restored: defaultdict[JobVertex, dict[StreamConfig, StreamConfig]] = defaultdict(dict)
    for operator, saved in heirs.items():
        restored[operator.vertex][operator] = saved
    for vertex, own in restored.items():
        has_state = any(old.holds_state(old.leader(saved.node)) for saved in own.values())
        origins = list(dict.fromkeys(saved.vertex for saved in own.values()))
        clashes = [(_clash(vertex, origin, has_state), origin) for origin in origins]
        conflicts = [
            Conflict(clash if is_stated(old, origin) else Clash.UNKNOWN, vertex, origin)
            for clash, origin in clashes
            if clash
        ]
        yield from conflicts[:1] or _mixed(vertex, own)


def is_stated(old: Outline, saved: JobVertex) -> bool:
    """Most dumps leave out a max parallelism, even one that was set."""
    return old.job.form.has_settings or saved.max_parallelism is not None


def _clash(vertex: JobVertex, saved: JobVertex, has_state: bool) -> Clash | None:
    groups, width = key_groups(saved), vertex.running_parallelism.value
    if configured := configured_max(vertex):
        if comparable(configured) == comparable(Setting(groups)):
            return None
        unknown = isinstance(configured.value, Unknown) or isinstance(groups, Unknown)
        return Clash.UNKNOWN if unknown else Clash.CHANGED
    outgrown = isinstance(width, int) and isinstance(groups, int) and width > groups
    return Clash.OUTGROWN if has_state and outgrown else None


def _mixed(vertex: JobVertex, restored: Mapping[StreamConfig, StreamConfig]) -> list[Conflict]:
    """An operator that is new to the savepoint brings the number derived for the new vertex."""
    head = vertex.head
    if configured_max(vertex) or Trait.KEYED not in head.node.traits or head not in restored:
        return []
    if not all(operator.id for operator in vertex.operators):
        return []
    last = max(vertex.operators, key=lambda each: (_bucket(each), each is head))
    taken = key_groups(restored[last].vertex if last in restored else vertex)
    saved = restored[head].vertex
    agree = comparable(Setting(taken)) == comparable(Setting(key_groups(saved)))
    return [] if agree else [Conflict(Clash.MIXED, vertex, saved)]


def _bucket(operator: StreamConfig) -> int:
    """Its position in the Java HashMap from which Flink takes the operators of a vertex."""
    words = struct.unpack(">4I", bytes.fromhex(operator.id or ""))
    hash_code = words[0] ^ words[1] ^ words[2] ^ words[3]
    return hash_bucket(hash_code, len(operator.vertex.operators))
