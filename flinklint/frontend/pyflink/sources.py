"""The starts of streams."""

from flinklint.frontend.pyflink.api import by_flink, changing
from flinklint.frontend.pyflink.connectors.base import (
    GENERIC_SOURCE,
    GENERIC_SOURCE_FUNCTION,
    Facts,
    Source,
    SourceFunction,
    facts_of,
)
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.operator_settings import force_non_parallel, make_non_parallel
from flinklint.frontend.pyflink.pipeline import Pipeline
from flinklint.frontend.pyflink.types import StreamType, declared
from flinklint.frontend.pyflink.watermarks import WatermarkStrategy
from flinklint.generator.operators import ChainingStrategy, Trait
from flinklint.generator.transformations import PhysicalTransformation
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown


def from_source(
    pipeline: Pipeline, connector: object, strategy: object, name: str, type_info: object
) -> Flow:
    facts = facts_of(connector, Source) or GENERIC_SOURCE
    source = add_source(pipeline, name, facts.traits | Trait.COORDINATED)
    if isinstance(strategy, WatermarkStrategy):
        strategy._used_by_source(source)
    return Flow(pipeline, source, _produced_type(facts, type_info, source))


def from_function(pipeline: Pipeline, function: object, name: str, type_info: object) -> Flow:
    facts = facts_of(function, SourceFunction) or GENERIC_SOURCE_FUNCTION
    source = add_source(pipeline, name, facts.traits | Trait.LEGACY | Trait.UNBOUNDED)
    if Trait.NON_PARALLEL in facts.traits:
        make_non_parallel(source)
    elif Trait.GENERIC in facts.traits and source.parallelism.value != 1:
        unknown = Unknown(
            f"whether the Java class behind `{name}` is parallel", source.origin.place
        )
        source.parallelism = Setting(unknown, by_flink(source.origin))
    return Flow(pipeline, source, _produced_type(facts, type_info, source))


def from_collection(pipeline: Pipeline, type_info: object) -> Flow:
    source = add_source(pipeline, "Collection Source", Trait.LEGACY | Trait.INPUT_FORMAT)
    force_non_parallel(source)
    return Flow(pipeline, source, declared(type_info))


def from_files(pipeline: Pipeline, name: str, record_type: StreamType) -> Flow:
    """One task lists the files, and the stream is that of the parallel reader behind it."""
    monitor = add_source(pipeline, name, Trait.LEGACY | Trait.STATEFUL)
    force_non_parallel(monitor)
    traits = Trait.INTERNAL | Trait.STATEFUL | Trait.YIELDING
    flow = Flow(pipeline, monitor, record_type).operator(
        f"Split Reader: {name}", monitor.origin, record_type, traits
    )
    assert isinstance(flow.transformation, PhysicalTransformation)
    flow.transformation.chaining = Setting(ChainingStrategy.HEAD, by_flink(monitor.origin))
    return flow


def add_source(pipeline: Pipeline, name: str, traits: Trait) -> PhysicalTransformation:
    traits |= Trait.SOURCE
    source = PhysicalTransformation(name, changing(), [], pipeline.parallelism, traits)
    pipeline.add_source(source)
    return source


def _produced_type(facts: Facts, type_info: object, source: PhysicalTransformation) -> StreamType:
    if type_info is not None:
        return declared(type_info)
    if facts.produces is not None:
        return facts.produces
    return Unknown(f"what `{source.name}` produces", source.origin.place)
