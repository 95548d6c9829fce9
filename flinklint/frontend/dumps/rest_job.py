"""Flink's own JobGraph: REST `/jobs/:id`, `/jobs/:id/plan` and `/jars/:id/plan`."""

from collections.abc import Sequence

from flinklint.frontend.dumps.recorded_vertices import RecordedVertex, read_vertices
from flinklint.frontend.dumps.refusals import data_set_job
from flinklint.frontend.dumps.topology import UNNAMED_JOB
from flinklint.frontend.dumps.unchaining import unchain
from flinklint.frontend.dumps.values import Value
from flinklint.generator import options, versions
from flinklint.generator.configuration import Configuration
from flinklint.generator.generate import create_job_graph
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import UNDECIDED
from flinklint.generator.stream_graph import StreamGraph
from flinklint.job import Deployment, Form, Gap, Job
from flinklint.redaction import redacted

GROUPS_ASSUMED = (
    "A dump without `slotSharingGroupId` does not show slot sharing groups. "
    "Its slots are counted as if the job declared none."
)


def read_job(dump: Value, deployment: Deployment, recorded: Configuration | None = None) -> Job:
    """`recorded` holds options that came with the dump."""
    plan = dump if dump.has("nodes") else dump["plan"]
    if plan.holds("nodes", "operator") and _is_data_set_plan(plan):
        raise data_set_job(plan)
    vertices = read_vertices(plan, dump.get("vertices"))
    name = dump.get("name") or plan.get("name")
    graph = StreamGraph(
        redacted(name.text()) if name else UNNAMED_JOB,
        _configuration(deployment.configuration, recorded or Configuration(), vertices),
        _version(deployment.version, vertices),
    )
    graph.batch = _is_batch(plan, vertices)
    graph.id_doubt = "Flink's REST API gives the IDs of vertices, but not of chained operators"
    unchain(graph, vertices)
    job_graph = create_job_graph(graph)
    _restore_listing(job_graph, vertices)
    # Set only now, because the recorded parallelism is already the scheduler's.
    graph.dynamic = graph.batch and any(v.parallelism.value == UNDECIDED for v in vertices)
    return Job(
        dump.place.path,
        Form.JOB_GRAPH,
        job_graph,
        dump.origin,
        deployment,
        gaps=_pending_operators(dump, job_graph),
        remarks=() if vertices[0].slot_group or len(vertices) == 1 else (GROUPS_ASSUMED,),
    )


def _is_data_set_plan(plan: Value) -> bool:
    """Only the DataSet optimizer gives a vertex an `operator`."""
    return any((kind := node.get("operator")) and kind.data for node in plan["nodes"].items())


def _is_batch(plan: Value, vertices: Sequence[RecordedVertex]) -> bool:
    result_types = [edge.result_type for vertex in vertices for edge in vertex.inputs]
    if job_type := plan.get("type"):
        return job_type.choice({"STREAMING": False, "BATCH": True})
    return not all(result_type.is_pipelined for result_type in result_types)


def _configuration(
    deployed: Configuration, recorded: Configuration, vertices: Sequence[RecordedVertex]
) -> Configuration:
    """The graph is built, so options can only override its parallelism or explain its chains."""
    known = deployed.overridden_by(recorded)
    keys = {*recorded.entries, options.PARALLELISM_OVERRIDES.key, options.CHAINING.key}
    if any(len(vertex.chain.operators) > 1 or vertex.chain.sources for vertex in vertices):
        keys.remove(options.CHAINING.key)
    return Configuration({key: entry for key in keys if (entry := known.raw(key))})


def _version(
    version: versions.FlinkVersion, vertices: Sequence[RecordedVertex]
) -> versions.FlinkVersion:
    if version.has(versions.CHAINED_SOURCES) or not any(v.chain.sources for v in vertices):
        return version
    return versions.nearest_supported(versions.FlinkVersion(*versions.CHAINED_SOURCES.since))


def _restore_listing(graph: JobGraph, vertices: Sequence[RecordedVertex]) -> None:
    """Orders and name prefixes depend on how the job was written, so the record has the say."""
    by_id = {vertex.id: vertex for vertex in graph.vertices}
    graph.vertices[:] = [by_id[recorded.id] for recorded in vertices]
    for index, (vertex, recorded) in enumerate(zip(graph.vertices, vertices, strict=True)):
        vertex.index = index
        vertex.name = recorded.name or vertex.name
        inputs = {edge.stream_edge: edge for edge in vertex.inputs}
        vertex.inputs = [inputs[edge] for edge in vertex.head.node.in_edges if edge in inputs]


def _pending_operators(dump: Value, graph: JobGraph) -> tuple[Gap, ...]:
    """Flink 2 adds the vertices of a batch job as it runs. Only the job's details say so."""
    remedy = "Fetch the job again when it has finished."
    if (pending := dump.get("pending-operators")) and pending.integer() > 0:
        cause = f"Flink had yet to make vertices for {pending.integer()} of this job's operators."
        return (Gap(cause, pending.origin, remedy),)
    if graph.stream_graph.batch and not dump.has("vertices"):
        for vertex in graph.vertices:
            if not (vertex.results or any(Trait.SINK in op.node.traits for op in vertex.operators)):
                cause = "This vertex feeds no sink, so Flink may have had more vertices to make."
                return (Gap(cause, vertex.head.node.origin, remedy),)
    return ()
