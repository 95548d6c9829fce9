"""The script's own steps inside an operator, of which there are several after fusion."""

from collections.abc import Sequence
from typing import TypeAlias

from flinklint.generator.operators import Trait
from flinklint.generator.stream_graph import StreamNode
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.provenance.origin import Authority, Setting
from flinklint.provenance.unknown import Unknown

Step: TypeAlias = StreamNode | PhysicalTransformation


def steps(node: StreamNode) -> Sequence[Step]:
    """A dump does not tell what was fused, so there the operator is its only step."""
    return node.parts or (node,)


def script_order(node: StreamNode) -> tuple[int, int]:
    """A key to sort by. A node's own number will not do: fusion makes its operators last."""
    return steps(node)[0].number, node.number


def is_hidden(node: StreamNode) -> bool:
    """Whether the operator runs nothing but what PyFlink added."""
    return Trait.HIDDEN in node.traits and all(Trait.HIDDEN in step.traits for step in steps(node))


def is_call(node: StreamNode) -> bool:
    """Whether a DataStream call made the operator, rather than a query or a dump."""
    return bool(node.parts and node.origin.label) and Trait.PLANNED not in node.traits


def is_own(setting: Setting[object]) -> bool:
    """Whether a call on an operator made the setting, rather than a default."""
    return setting.origin.authority is Authority.OPERATOR


def reader_behind(node: StreamNode) -> StreamNode | None:
    """`read_text_file` adds a source and a reader, and later calls reach only the reader."""
    if Trait.SOURCE not in node.traits or not node.parts:
        return None
    return next((e.target for e in node.out_edges if Trait.INTERNAL in e.target.traits), None)


def dropped_uids(node: StreamNode) -> list[Setting[str | Unknown]]:
    """The uids that fusion took from an operator that holds state and is left with none."""
    if node.uid or Trait.STATEFUL not in node.traits:
        return []
    return [part.uid for part in node.parts[1:] if part.uid]
