"""A StreamGraph with its settings, as `flinklint capture`, a Java build or a person writes it."""

from collections.abc import Iterator

from flinklint.files import ProjectFiles
from flinklint.frontend.dumps.own_version import with_own_version
from flinklint.frontend.dumps.stream_graph_calls import Calls
from flinklint.frontend.dumps.stream_graph_format import (
    DEFAULT_WIDTH,
    FIELDS,
    FORMAT_VERSION,
    refuse_unknown_fields,
)
from flinklint.frontend.dumps.stream_graph_nodes import add_nodes
from flinklint.frontend.dumps.stream_graph_settings import read_resources
from flinklint.frontend.dumps.stream_graph_steps import Steps, could_fuse
from flinklint.frontend.dumps.values import Value
from flinklint.generator import options
from flinklint.generator.configuration import Configuration
from flinklint.generator.generate import create_job_graph
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.job_mode import configure_job_mode
from flinklint.generator.partitioners import GlobalExchangeMode
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph, StreamNode
from flinklint.job import Deployment, Form, Gap, Job, JobFile, Rejection
from flinklint.provenance.origin import Authority, Origin
from flinklint.redaction import redacted

SCRIPT_MOVED = (
    "The script of a captured job is not where it was, or has changed since. Findings that have "
    "lost their line are shown in the dump."
)
_CAPTURE_AGAIN = "Capture the job again, with the same options."
# These act before there is a StreamGraph, so a dump has no way to follow them.
_EARLY_OPTIONS = (options.RUNTIME_MODE, options.PYTHON_FUSION, options.BATCH_SHUFFLE_MODE)


def read_jobs(dump: Value, files: ProjectFiles, deployment: Deployment) -> JobFile:
    """A dump has `jobs`, or is one job itself."""
    _check_format(dump)
    several = dump.has("jobs")
    refuse_unknown_fields(dump, FIELDS["dump"] if several else FIELDS["dump"] | FIELDS["job"])
    deployment = with_own_version(dump.get("flink_version"), deployment)
    calls = Calls(dump, files)
    jobs: list[Job] = []
    rejections = []
    for entry in _job_entries(dump):
        if several:
            refuse_unknown_fields(entry, FIELDS["job"])
        try:
            jobs.append(_read_job(entry, calls, deployment))
        except JobRejected as error:
            rejections.append(Rejection(error))
    return JobFile(dump.place.path, jobs, rejections)


def _check_format(dump: Value) -> None:
    version = dump.get("format_version")
    if version and version.integer(1) > FORMAT_VERSION:
        cause = f"The dump has format version {version.integer()}, which a later flinklint wrote."
        raise version.error(cause, "Upgrade flinklint, or capture the job again.")


def _job_entries(dump: Value) -> list[Value]:
    if dump.has("jobs") and not dump["jobs"].items():
        raise dump["jobs"].error("`jobs` is empty, so the dump holds no job.")
    return dump["jobs"].items() if dump.has("jobs") else [dump]


def _read_job(entry: Value, calls: Calls, deployment: Deployment) -> Job:
    graph = _empty_graph(entry, calls, deployment)
    cluster_default = deployment.configuration.default_parallelism
    nodes = add_nodes(graph, entry["nodes"], calls, cluster_default)
    steps = Steps(entry, graph, calls, cluster_default)
    steps.assign(nodes)
    origin = calls.origin(entry.get("call"), Authority.OPERATOR, entry)
    gaps = list(_gaps_from_deployment(entry, graph, nodes, deployment, origin))
    if gaps:
        graph.id_doubt = "the job was captured under other options"
    job_graph = create_job_graph(graph)
    if not gaps and not deployment.configuration.entries:
        gaps += _departures_from_flink(entry, job_graph, origin)
    return Job(
        entry.place.path,
        Form.STREAM_GRAPH,
        job_graph,
        origin,
        deployment,
        gaps=(*gaps, *(_stated_gap(gap, calls) for gap in entry.items_of("gaps"))),
        observations=tuple(steps.observations(entry)),
        remarks=(SCRIPT_MOVED,) if calls.misplaced else (),
    )


def _empty_graph(entry: Value, calls: Calls, deployment: Deployment) -> StreamGraph:
    configuration = deployment.configuration.overridden_by(_own_configuration(entry, calls))
    stated = entry.get("name")
    name = stated.text() if stated else configuration.get(options.NAME).value
    graph = StreamGraph(redacted(name or entry.place.path.stem), configuration, deployment.version)
    graph.recorded = True
    if job_type := entry.get("type"):
        configure_job_mode(graph, job_type.choice({"STREAMING": False, "BATCH": True}))
    else:
        configure_job_mode(graph, configuration.get(options.RUNTIME_MODE).value == "BATCH")
    if dynamic := entry.get("dynamic"):
        graph.dynamic = dynamic.boolean()
    if mode := entry.get("exchange_mode"):
        graph.exchange_mode = mode.choice(GlobalExchangeMode.__members__)
    if groups := entry.get("slot_group_resources"):
        for group, member in groups.members().items():
            if resources := read_resources(member):
                graph.slot_group_resources[group] = resources
    return graph


def _own_configuration(entry: Value, calls: Calls) -> Configuration:
    configuration, stated = Configuration(), entry.get("configuration")
    for key, value in stated.members().items() if stated else ():
        if key in options.KNOWN:
            text = value.data if isinstance(value.data, int) else redacted(value.text())
            configuration.set(key, text, calls.decider(entry, key, value, Authority.JOB))
    return configuration


def _gaps_from_deployment(
    entry: Value,
    graph: StreamGraph,
    nodes: dict[StreamNode, Value],
    deployment: Deployment,
    origin: Origin,
) -> Iterator[Gap]:
    """Where options that are given only now would have changed the StreamGraph itself."""
    if not entry.has("steps") and not entry.has("job_graph"):
        return
    captured = entry.get("configuration")
    for option in _EARLY_OPTIONS:
        now = deployment.configuration.get(option).value
        if now != option.default and not (captured and captured.has(option.key)):
            yield Gap(f"The job was captured without `{option.key}`.", origin, _CAPTURE_AGAIN)

    def is_default(node: StreamNode) -> bool:
        width = nodes[node].get("parallelism")
        return width is not None and width.data == DEFAULT_WIDTH

    for edge in filter(could_fuse, graph.edges):
        if is_default(edge.source) != is_default(edge.target) and not edge.target.unfused:
            cause = "At this default parallelism PyFlink fuses operators that were captured apart."
            yield Gap(cause, edge.target.origin, _CAPTURE_AGAIN)
            return


def _departures_from_flink(entry: Value, graph: JobGraph, origin: Origin) -> Iterator[Gap]:
    if rejection := entry.get("rejection"):
        remedy = "If the default parallelism is the reason, capture the job with `-p`."
        yield Gap(f"Flink rejected this job: {redacted(rejection.text())}", origin, remedy)
    elif flinks := entry.get("job_graph"):
        recorded = {vertex["id"].text() for vertex in flinks.items_of("vertices")}
        if recorded != {vertex.id for vertex in graph.vertices}:
            remedy = "Unless the dump was edited, this is a fault in flinklint: please report it."
            yield Gap("Flink's own JobGraph in the dump has other vertices.", origin, remedy)


def _stated_gap(gap: Value, calls: Calls) -> Gap:
    origin, remedy = calls.origin(gap.get("call"), Authority.OPERATOR, gap), gap.get("remedy")
    return Gap(redacted(gap["cause"].text()), origin, remedy.text() if remedy else "")
