"""The ends of streams."""

from collections.abc import Callable

from flinklint.frontend.gaps import SUPPLY
from flinklint.frontend.pyflink.api import changing
from flinklint.frontend.pyflink.connectors.base import GENERIC_SINK, Sink, SinkFunction, facts_of
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.operator_settings import OperatorSettings, make_non_parallel
from flinklint.frontend.pyflink.pipeline import STEPS_PER_GRAPH
from flinklint.frontend.pyflink.program import CAPTURE, program, steps_of
from flinklint.frontend.pyflink.refusals import reject, reject_if_pinned
from flinklint.frontend.pyflink.types import STRING
from flinklint.generator import versions
from flinklint.generator.operators import Trait
from flinklint.generator.transformations import (
    PhysicalTransformation,
    SinkTransformation,
    Transformation,
)
from flinklint.interpreter.host import ABSENT, driver
from flinklint.job import Event, Gap, Observation
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown


class DataStreamSink(OperatorSettings):
    def __init__(self, j_data_stream_sink: object) -> None:
        self._sink = j_data_stream_sink

    def _operator(self) -> PhysicalTransformation:
        if isinstance(self._sink, PhysicalTransformation):
            return self._sink
        from flinklint.frontend.pyflink.stream import DataStream

        return DataStream(self._sink)._operator()

    def _missing(self, name: str) -> object:
        if name == "_j_data_stream_sink":
            from flinklint.frontend.pyflink.java import JavaOperator

            return JavaOperator(self._operator())
        if name in ("set_max_parallelism", "start_new_chain"):
            reject(f"A sink has no `{name}` in PyFlink.", "Remove the call.", "AttributeError")
        if not name.startswith("_"):
            reject_if_pinned("DataStreamSink", name)
        return ABSENT


def print_to_stdout(flow: Flow) -> DataStreamSink:
    origin = changing()
    gap = None
    if isinstance(flow.type, Unknown):
        cause = (
            f"The type of the printed stream depends on {flow.type.cause}; "
            "PyFlink adds a `Map` if it is pickled or a row."
        )
        gap = Gap(cause, origin, SUPPLY)
    elif flow.type._kind in ("PICKLED_BYTE_ARRAY", "ROW"):
        flow = flow.hidden("Map", origin, STRING)
    sink = _legacy_sink(flow, "Print to Std. Out", origin, Trait.PRINT)
    if gap and Trait.OPAQUE not in getattr(flow.transformation, "traits", Trait.NONE):
        program().doubt(gap, sink)
    return DataStreamSink(sink)


def add_sink_function(flow: Flow, function: object) -> DataStreamSink:
    facts = facts_of(function, SinkFunction) or GENERIC_SINK
    return DataStreamSink(_legacy_sink(flow, "Unnamed", changing(), facts.sink_traits))


def add_sink(
    flow: Flow, connector: object, redirect: Callable[[Transformation], None]
) -> DataStreamSink:
    facts, origin = facts_of(connector, Sink) or GENERIC_SINK, changing()
    if facts.preprocess:
        flow = facts.preprocess(flow, origin)
    traits = facts.sink_traits | (Trait.KEYED if flow.keyed else Trait.NONE)
    pipeline = flow.pipeline
    sink = SinkTransformation("Sink", origin, [flow.transformation], pipeline.parallelism, traits)
    sink.topology = facts.topology
    sink.redirect_stream = None if facts.preprocess else redirect
    pipeline.add(sink)
    if doubt := facts.doubt:
        program().doubt(Gap(doubt, origin, CAPTURE), sink)
    return DataStreamSink(sink)


def collect(flow: Flow, job_name: object) -> Flow:
    """Submit the job of `execute_and_collect`, and give what has become of the stream."""
    pipeline, origin = flow.pipeline, changing(job_name)
    driver().charge(STEPS_PER_GRAPH)
    listed = pipeline.transformations
    flow = Flow(pipeline, pipeline.prepare_for_collect(flow.transformation), flow.type)
    traits = Trait.PRINT | Trait.COORDINATED | Trait.SINGLE_ATTEMPT
    sink = _legacy_sink(flow, "Data stream collect sink", origin, traits)
    make_non_parallel(sink)
    if program().version.has(versions.COLLECT_SINK_HAS_UID):
        sink.uid = Setting(_collect_uid(sink), sink.parallelism.origin)
    kept = set(pipeline.transformations)
    dropped = [step for step in listed if _is_sink(step) and step not in kept]
    program().submitted |= steps_of(dropped)
    event = Event.SINK_DROPPED_BY_COLLECT
    observations = tuple(Observation(event, step.origin, origin, step) for step in dropped)
    pipeline.submit(origin, "DataStream Collect" if job_name is None else job_name, observations)
    return flow


def _collect_uid(sink: Transformation) -> str | Unknown:
    """Flink ends it with the number of transformations that the JVM has made so far."""
    current = program()
    sources = [source for pipeline in current.pipelines for source in pipeline.sources]
    if current.jobs or not sources or any(pipeline.plans for pipeline in current.pipelines):
        return Unknown("the transformations that Flink made for earlier graphs", sink.origin.place)
    return f"dataStreamCollect_{sink.number - min(source.number for source in sources) + 1}"


def _is_sink(transformation: Transformation) -> bool:
    return (
        isinstance(transformation, PhysicalTransformation) and Trait.SINK in transformation.traits
    )


def _legacy_sink(flow: Flow, name: str, origin: Origin, traits: Trait) -> PhysicalTransformation:
    sink = flow.operator(name, origin, flow.type, traits | Trait.SINK | Trait.LEGACY).transformation
    assert isinstance(sink, PhysicalTransformation)
    return sink
