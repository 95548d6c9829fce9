"""Flink's StreamGraphGenerator: a list of transformations becomes a StreamGraph."""

from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.generator import options
from flinklint.generator.configuration import Configuration
from flinklint.generator.job_mode import (
    block_edges_for_slot_resources,
    configure_job_mode,
    should_execute_in_batch_mode,
)
from flinklint.generator.operators import ChainingStrategy, Resources, Trait
from flinklint.generator.rejection import JobRejected
from flinklint.generator.sink_expansion import expand_sink
from flinklint.generator.stream_edges import Route, add_edge, routes
from flinklint.generator.stream_graph import (
    DEFAULT_BATCH_JOB_NAME,
    DEFAULT_STREAMING_JOB_NAME,
    StreamGraph,
    StreamNode,
)
from flinklint.generator.stream_nodes import create_node, validate_uid
from flinklint.generator.transformations import (
    CacheTransformation,
    PhysicalTransformation,
    SinkTransformation,
    Transformation,
)
from flinklint.generator.versions import FlinkVersion
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown


def generate_stream_graph(
    transformations: Sequence[Transformation],
    configuration: Configuration,
    version: FlinkVersion,
    submission: Origin,
    slot_group_resources: Mapping[str | Unknown, Resources] = MappingProxyType({}),
) -> StreamGraph:
    """`slot_group_resources` are those registered on the environment. Raises JobRejected."""
    if not transformations:
        raise JobRejected(
            "The job has no operators.",
            submission,
            "Add an operator or a sink before this call. A source alone does not count, and each "
            "submission empties the environment.",
        )
    configuration.validate((options.VERTEX_DESCRIPTION_MODE, options.AUTO_PARALLELISM))
    batch = should_execute_in_batch_mode(transformations, configuration)
    graph = StreamGraph(_job_name(configuration, batch), configuration.copy(), version)
    graph.slot_group_resources.update(slot_group_resources)
    configure_job_mode(graph, batch)

    translator = _Translator(graph)
    for transformation in _inputs_first(transformations):
        translator.translate(transformation)
    block_edges_for_slot_resources(graph, translator.resources_origin or submission)

    graph.nodes.sort(key=lambda node: node.number)
    for number, node in enumerate(graph.nodes, 1):
        node.number = number
    return graph


def _job_name(configuration: Configuration, batch: bool) -> str:
    if name := configuration.raw(options.NAME.key):
        return str(name.value)
    return DEFAULT_BATCH_JOB_NAME if batch else DEFAULT_STREAMING_JOB_NAME


def _inputs_first(transformations: Sequence[Transformation]) -> Iterator[Transformation]:
    """Each transformation once, after its inputs, in the order of Flink's recursion."""
    seen: set[Transformation] = set()
    pending = [(transformation, False) for transformation in reversed(transformations)]
    while pending:
        transformation, inputs_done = pending.pop()
        if inputs_done:
            yield transformation
        elif transformation not in seen:
            seen.add(transformation)
            pending.append((transformation, True))
            pending += ((upstream, False) for upstream in reversed(transformation.inputs))


class _Translator:
    """Adds the nodes and edges of one transformation after another to a graph."""

    def __init__(self, graph: StreamGraph) -> None:
        self.graph = graph
        self.max_parallelism = graph.configuration.width(options.MAX_PARALLELISM)
        self.nodes: dict[Transformation, StreamNode] = {}
        self.resources_origin: Origin | None = None
        self.edge_count = 0

    def translate(self, transformation: Transformation) -> None:
        # Flink writes this into the transformation, so a later build may fuse differently.
        transformation.max_parallelism = transformation.max_parallelism or self.max_parallelism
        self._register_slot_resources(transformation)
        if isinstance(transformation, SinkTransformation):
            for part in expand_sink(transformation, self.graph.version):
                node = self._add_node(part)
                node.parts = (transformation,)
                validate_uid(self.graph, node)
        elif isinstance(transformation, PhysicalTransformation):
            validate_uid(self.graph, self._add_node(transformation))
        elif isinstance(transformation, CacheTransformation):
            self._translate_cache(transformation)

    def _add_node(self, transformation: PhysicalTransformation) -> StreamNode:
        inputs = list(self._inputs(transformation))
        node = create_node(self.graph, transformation, [source for _, source, _ in inputs])
        for input_number, source, route in inputs:
            add_edge(self.graph, source, node, route).input_number = input_number
        self.graph.nodes.append(node)
        self.nodes[transformation] = node
        return node

    def _inputs(self, transformation: Transformation) -> Iterator[tuple[int, StreamNode, Route]]:
        first_number = 0 if len(transformation.inputs) == 1 else 1
        for number, stream in enumerate(transformation.inputs, first_number):
            for source, route in routes(stream, self.nodes):
                self.edge_count += 1
                if self.edge_count > limits.EDGES and transformation.origin.place:
                    cause = f"The job has more than {limits.EDGES:,} edges."
                    raise UnreadableInput(cause, transformation.origin.place)
                yield number, source, route

    def _translate_cache(self, cache: CacheTransformation) -> None:
        if not (cache.cached or self.graph.batch):
            return
        name = "CacheRead" if cache.cached else "CacheWrite"
        cached = cache.inputs[0] if cache.inputs else cache
        operator = PhysicalTransformation(name, cache.origin, cache.inputs, cached.parallelism)
        operator.number = cache.number
        operator.traits = Trait.HIDDEN | Trait.INTERNAL
        operator.parallelism_configured = cached.parallelism_configured
        operator.max_parallelism = cached.max_parallelism
        operator.chaining = Setting(ChainingStrategy.HEAD)
        node = self._add_node(operator)
        if cache.cached:
            node.traits |= Trait.SOURCE
            self.nodes[cache] = node
        for edge in node.in_edges:
            edge.persistent = True

    def _register_slot_resources(self, transformation: Transformation) -> None:
        if not transformation.slot_group:
            return
        (name, resources), origin = transformation.slot_group
        if resources is None:
            return
        self.resources_origin = self.resources_origin or origin
        if self.graph.slot_group_resources.setdefault(name, resources) != resources:
            raise JobRejected(
                f"The slot sharing group `{name}` is given two different sets of resources.",
                origin,
                "Use one `SlotSharingGroup` object for the group.",
            )
