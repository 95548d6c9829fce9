"""setChaining and createChain: stream nodes are gathered into job vertices."""

from collections.abc import Iterator

from flinklint.generator import versions
from flinklint.generator.chainability import Breaks, is_chainable, is_chained_source
from flinklint.generator.descriptions import chained_name
from flinklint.generator.hashes import Hashes, legacy_hash
from flinklint.generator.java_order import hash_bucket
from flinklint.generator.job_graph import JobVertex, StreamConfig
from flinklint.generator.operators import Trait
from flinklint.generator.resources import merge_chained_resources
from flinklint.generator.stream_graph import StreamGraph, StreamNode


def set_chaining(stream_graph: StreamGraph, breaks: Breaks, hashes: Hashes) -> list[JobVertex]:
    """The vertices in Flink's order of creation, which has consumers before their producers."""
    vertices = []
    started: set[StreamNode] = set()

    def create_chain(head: StreamNode) -> Iterator[StreamNode]:
        """Yields the head of each following chain, which is then built before this one goes on."""
        operators = [_operator(source, 0, hashes) for source in _chained_sources(head, breaks)]
        head_config = _operator(head, 1, hashes)
        pending = [(head_config, False)]
        while pending:
            config, chained_outputs_done = pending.pop()
            if chained_outputs_done:
                yield from (edge.target for edge in config.non_chained_outputs)
                continue
            operators.append(config)
            for edge in config.node.out_edges:
                if is_chainable(edge, breaks):
                    config.chained_outputs.append(edge)
                    config.followers.append(_operator(edge.target, config.chain_index + 1, hashes))
                else:
                    config.non_chained_outputs.append(edge)
            pending.append((config, True))
            pending += ((follower, False) for follower in reversed(config.followers))
        vertices.append(_create_job_vertex(head_config, operators))

    # Flink recurses; a stack of generators keeps its order without its depth.
    unfinished = [iter(_chain_entry_points(stream_graph, breaks))]
    while unfinished:
        head = next(unfinished[-1], None)
        if head is None:
            unfinished.pop()
        elif head not in started:
            started.add(head)
            unfinished.append(create_chain(head))
    return vertices


def _chain_entry_points(stream_graph: StreamGraph, breaks: Breaks) -> list[StreamNode]:
    """The sources; in place of a chained source, the operator that it is chained to."""
    entry_points = {
        next((edge.target for edge in source.out_edges if is_chained_source(edge, breaks)), source)
        for source in stream_graph.sources
    }
    ordered = sorted(entry_points, key=lambda node: node.number)
    if stream_graph.version.has(versions.SOURCES_CHAINED_IN_HASH_ORDER):
        return sorted(ordered, key=lambda node: hash_bucket(node.number, len(ordered), 16))
    return ordered


def _chained_sources(head: StreamNode, breaks: Breaks) -> list[StreamNode]:
    return [edge.source for edge in head.in_edges if is_chained_source(edge, breaks)]


def _operator(node: StreamNode, chain_index: int, hashes: Hashes) -> StreamConfig:
    config = StreamConfig(node, chain_index)
    digest = hashes.by_node[node]
    config.id = digest.hex() if digest else None
    config.user_id = legacy_hash(node)
    return config


def _create_job_vertex(head: StreamConfig, operators: list[StreamConfig]) -> JobVertex:
    def having(trait: Trait) -> list[StreamConfig]:
        return [operator for operator in operators if trait in operator.node.traits]

    vertex = JobVertex(chained_name(head, operators), head, operators)
    vertex.parallelism_configured = any(config.node.parallelism_configured for config in operators)
    vertex.coordinators = having(Trait.COORDINATED)
    vertex.input_formats = having(Trait.INPUT_FORMAT)
    vertex.output_formats = having(Trait.OUTPUT_FORMAT)
    merge_chained_resources(vertex)
    for operator in operators:
        operator.vertex = vertex
    return vertex
