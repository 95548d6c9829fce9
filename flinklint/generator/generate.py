"""Flink's StreamingJobGraphGenerator, step by step."""

from flinklint.generator import job_settings, options
from flinklint.generator.chainability import find_breaks
from flinklint.generator.chains import set_chaining
from flinklint.generator.checkpointing import configure_checkpointing, savepoint_restore_settings
from flinklint.generator.concurrent_attempts import mark_supporting_concurrent_execution_attempts
from flinklint.generator.descriptions import add_vertex_index_prefix
from flinklint.generator.dynamic_graph import set_vertex_parallelisms_for_dynamic_graph
from flinklint.generator.hashes import generate_hashes
from flinklint.generator.job_edges import connect_vertices
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.managed_memory import set_managed_memory_fractions
from flinklint.generator.pre_validation import pre_validate
from flinklint.generator.result_types import validate_hybrid_shuffle
from flinklint.generator.slot_sharing import set_co_location, set_slot_sharing
from flinklint.generator.stream_graph import StreamGraph
from flinklint.generator.vertex_order import sort_topologically


def create_job_graph(stream_graph: StreamGraph) -> JobGraph:
    """Raises JobRejected where Flink would refuse the graph, which is left as it is."""
    configuration = stream_graph.configuration
    pre_validate(stream_graph)
    breaks = find_breaks(stream_graph)
    hashes = generate_hashes(stream_graph, breaks)
    created = set_chaining(stream_graph, breaks, hashes)
    operators = {config.node: config for vertex in created for config in vertex.operators}
    set_vertex_parallelisms_for_dynamic_graph(stream_graph, created, operators)
    connect_vertices(stream_graph, created, operators, breaks)
    vertices = sort_topologically(created)
    mark_supporting_concurrent_execution_attempts(vertices)
    validate_hybrid_shuffle(stream_graph, vertices)
    slot_sharing_groups = set_slot_sharing(stream_graph, vertices)
    set_co_location(vertices)
    set_managed_memory_fractions(slot_sharing_groups, stream_graph.version)
    add_vertex_index_prefix(stream_graph, vertices)
    return JobGraph(
        stream_graph=stream_graph,
        vertices=vertices,
        operators=operators,
        breaks=breaks,
        slot_sharing_groups=slot_sharing_groups,
        approximate_local_recovery=configuration.get(options.APPROXIMATE_LOCAL_RECOVERY).value,
        schedule_mode=job_settings.schedule_mode(stream_graph),
        checkpointing=configure_checkpointing(stream_graph),
        savepoint_restore=savepoint_restore_settings(stream_graph),
        artifacts=job_settings.artifacts(configuration),
        job_configuration=job_settings.job_configuration(configuration),
        parallelism_overrides=job_settings.apply_parallelism_overrides(stream_graph, vertices),
        id_doubt=hashes.doubt,
    )
