"""The file that COMPILE PLAN writes: the planner's nodes, before they become operators."""

from collections.abc import Iterable

from flinklint.frontend.dumps.compiled_nodes import is_batch, read_nodes
from flinklint.frontend.dumps.compiled_tables import qualified_name
from flinklint.frontend.dumps.own_version import with_own_version
from flinklint.frontend.dumps.topology import nodes_by_id
from flinklint.frontend.dumps.values import Value
from flinklint.frontend.table import options as table_options
from flinklint.frontend.table.planner.exec_nodes import Sink, TableSourceScan
from flinklint.frontend.table.planner.lowering import lower
from flinklint.frontend.table.planner.settings import Settings
from flinklint.generator import options
from flinklint.generator.configuration import Configuration
from flinklint.generator.generate import create_job_graph
from flinklint.generator.translation import generate_stream_graph
from flinklint.job import Deployment, Form, Gap, Job
from flinklint.provenance.origin import FLINK

DEFAULTS_ASSUMED = (
    "A compiled plan holds no parallelism but that of its tables' options. "
    "Give the job's with `-p` or `-D table.exec.resource.default-parallelism=N`."
)


def read_job(dump: Value, deployment: Deployment) -> Job:
    deployment = with_own_version(dump["flinkVersion"], deployment)
    entries = nodes_by_id(dump["nodes"])
    nodes = read_nodes(entries, dump["edges"])
    sinks = {entries[key]: node for key, node in nodes.items() if isinstance(node, Sink)}
    if not sinks:
        raise dump["nodes"].error("The plan has no sink node.")
    batch = any(map(is_batch, sinks))
    configuration = _configuration(deployment.configuration, sinks, batch)
    settings = Settings(configuration, deployment.version, batch)
    for node in nodes.values():
        if isinstance(node, Sink | TableSourceScan):
            settings.gaps += node.table.doubts()
    if batch:
        settings.gaps.append(Gap("The chains of a batch plan are approximate.", dump.origin))
    transformations = lower(list(sinks.values()), settings)
    graph = generate_stream_graph(transformations, configuration, deployment.version, dump.origin)
    return Job(
        dump.place.path,
        Form.COMPILED_PLAN,
        create_job_graph(graph),
        dump.origin,
        deployment,
        gaps=tuple(settings.gaps),
        remarks=(DEFAULTS_ASSUMED,),
    )


def _configuration(deployed: Configuration, sinks: Iterable[Value], batch: bool) -> Configuration:
    configuration = deployed.copy()
    configuration.set(options.RUNTIME_MODE.key, "BATCH" if batch else "STREAMING", FLINK)
    tables = []
    for sink in sinks:
        tables.append(qualified_name(sink["dynamicTableSink"]["table"]))
        persisted = sink.get("configuration")
        if persisted and (shuffle := persisted.get(table_options.KEYED_SHUFFLE.key)):
            shuffle.choice(dict.fromkeys(("NONE", "AUTO", "FORCE")))
            configuration.set(table_options.KEYED_SHUFFLE.key, shuffle.text(), shuffle.origin)
    if configuration.raw(options.NAME.key) is None:
        configuration.set(options.NAME.key, f"insert-into_{','.join(tables)}", FLINK)
    return configuration
