"""StreamGraphHasherV2 and StreamGraphUserHashHasher: where OperatorIDs come from."""

from collections import deque
from typing import NamedTuple

import mmh3

from flinklint.generator import versions
from flinklint.generator.breaks import uncertain
from flinklint.generator.chainability import Breaks, is_chainable
from flinklint.generator.operators import Trait
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph, StreamNode
from flinklint.provenance.unknown import Unknown


class Hashes(NamedTuple):
    """Each node's ID, or None where it cannot be known; `doubt` then says why."""

    by_node: dict[StreamNode, bytes | None]
    doubt: str | None


def is_hex_id(text: str) -> bool:
    """Whether this is how Flink prints the ID of an operator, a vertex or a job."""
    return len(text) == 32 and not text.strip("0123456789abcdef")


def hash_of_uid(uid: str) -> bytes:
    return mmh3.hash_bytes(uid.encode(errors="replace"))


def generate_hashes(stream_graph: StreamGraph, breaks: Breaks) -> Hashes:
    """Breadth first from the sources. A generated ID depends on how many came before it."""
    _validate_uids(stream_graph)
    doubt = _structural_doubt(stream_graph, breaks)
    hashes: dict[StreamNode, bytes | None] = {}
    waiting_for = {node: len(node.in_edges) for node in stream_graph.nodes}
    queue = deque(stream_graph.sources)
    queued = set(queue)
    while queue:
        node = queue.popleft()
        if node.uid is None and waiting_for[node]:
            queued.remove(node)  # its next input queues it again
            continue
        if node.recorded_id:
            hashes[node] = bytes.fromhex(node.recorded_id)
        elif node.uid:
            hashes[node] = hash_of_uid(uid) if isinstance(uid := node.uid.value, str) else None
        else:
            hashes[node] = None if doubt else _deterministic_hash(node, hashes, breaks)
        for edge in node.out_edges:
            waiting_for[edge.target] -= 1
            if edge.target not in queued:
                queued.add(edge.target)
                queue.append(edge.target)
    if None not in hashes.values():
        return Hashes(hashes, _cluster_doubt(stream_graph))
    return Hashes(hashes, doubt or _uid_doubt(stream_graph))


def legacy_hash(node: StreamNode) -> str | None:
    """The ID from `set_uid_hash`. It replaces none, and is only tried when state is restored."""
    if node.uid_hash and isinstance(node.uid_hash.value, str):
        return node.uid_hash.value.lower()
    return None


def _deterministic_hash(
    node: StreamNode, hashes: dict[StreamNode, bytes | None], breaks: Breaks
) -> bytes | None:
    chained = sum(is_chainable(edge, breaks) for edge in node.out_edges)
    digest = mmh3.hash_bytes(len(hashes).to_bytes(4, "little") * (1 + chained))
    for edge in node.in_edges:
        upstream = hashes[edge.source]
        if upstream is None:
            return None
        digest = bytes(
            (own * 37 ^ other) & 255 for own, other in zip(digest, upstream, strict=True)
        )
    return digest


def _validate_uids(stream_graph: StreamGraph) -> None:
    owners: dict[str, StreamNode] = {}
    for node in stream_graph.nodes:
        if node.uid is None or isinstance(node.uid.value, Unknown):
            continue
        if node.uid.value == "" and stream_graph.version.has(versions.EMPTY_UID_REJECTED):
            raise JobRejected(
                "A uid cannot be empty.", node.uid.origin, "Give the operator a name."
            )
        first = owners.setdefault(node.uid.value, node)
        if first is not node and first.uid:
            raise JobRejected(
                f"Two operators have the uid `{node.uid.value}`.",
                node.uid.origin,
                "Give each operator a uid of its own.",
                ((first.uid.origin, "the other operator with this uid"),),
            )


def _structural_doubt(stream_graph: StreamGraph, breaks: Breaks) -> str | None:
    """One operator more or fewer, or one other chain, can move every generated ID."""
    if stream_graph.id_doubt:
        return stream_graph.id_doubt
    for node in stream_graph.nodes:
        if Trait.OPAQUE in node.traits:
            return "part of the job is built by code that cannot be read"
        if Trait.PLANNED in node.traits and not stream_graph.recorded:
            return "the operators of Table API and SQL queries are up to Flink's planner"
    for reasons in (*breaks.values(), *(node.unfused for node in stream_graph.nodes)):
        if (reason := uncertain(reasons)) and reason.unknown is not None:
            return f"a chain depends on {reason.unknown.cause}"
    return None


def _uid_doubt(stream_graph: StreamGraph) -> str | None:
    for node in stream_graph.nodes:
        if node.uid and isinstance(node.uid.value, Unknown):
            return f"a uid depends on {node.uid.value.cause}"
    return None


def _cluster_doubt(stream_graph: StreamGraph) -> str | None:
    piecemeal = stream_graph.version.has(versions.DYNAMIC_GRAPH_BUILT_ON_CLUSTER)
    if stream_graph.dynamic and piecemeal and not any(n.recorded_id for n in stream_graph.nodes):
        return f"a Flink {stream_graph.version} cluster generates a batch job's IDs as it runs"
    return None
