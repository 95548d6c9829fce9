"""STREAMING or BATCH, and what follows from that for the whole graph."""

from collections.abc import Iterable

from flinklint.generator import options, versions
from flinklint.generator.checkpointing import unaligned_requested
from flinklint.generator.configuration import Configuration
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import GlobalExchangeMode
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph
from flinklint.generator.transformations import PhysicalTransformation, Transformation, reachable
from flinklint.provenance.origin import Origin


def should_execute_in_batch_mode(
    transformations: Iterable[Transformation], configuration: Configuration
) -> bool:
    mode, origin = configuration.get(options.RUNTIME_MODE)
    if mode == "STREAMING":
        return False
    for source in reachable(transformations):
        if isinstance(source, PhysicalTransformation) and Trait.UNBOUNDED in source.traits:
            if mode == "BATCH":
                raise JobRejected(
                    "A BATCH job cannot read an unbounded source.",
                    source.origin,
                    "Bound the source, or run the job in STREAMING mode.",
                    ((origin, "the job runs in BATCH mode"),),
                )
            return False
    return True


def configure_job_mode(stream_graph: StreamGraph, batch: bool) -> None:
    """Set the job type, whether the graph is dynamic, and the default exchange mode."""
    configuration = stream_graph.configuration
    stream_graph.batch = batch
    if batch:
        _require_sorted_inputs(configuration)
        scheduler = configuration.get(options.SCHEDULER).value
        stream_graph.dynamic = scheduler in (None, "AdaptiveBatch") and stream_graph.version.has(
            versions.DYNAMIC_GRAPHS
        )
        shuffle_mode = configuration.get(options.BATCH_SHUFFLE_MODE).value
        stream_graph.exchange_mode = GlobalExchangeMode[shuffle_mode.replace("EXCHANGES", "EDGES")]
    elif (approximate := configuration.get(options.APPROXIMATE_LOCAL_RECOVERY)).value:
        if (unaligned := unaligned_requested(stream_graph)).value:
            raise JobRejected(
                "Approximate local recovery cannot be combined with unaligned checkpoints.",
                approximate.origin,
                "Switch one of them off.",
                ((unaligned.origin, "unaligned checkpoints are on"),),
            )
        stream_graph.exchange_mode = GlobalExchangeMode.ALL_EDGES_PIPELINED_APPROXIMATE


def block_edges_for_slot_resources(stream_graph: StreamGraph, origin: Origin) -> None:
    """In BATCH, slot groups with resources could deadlock unless every edge blocks."""
    if not (stream_graph.batch and stream_graph.slot_group_resources):
        return
    option = options.FINE_GRAINED_ALL_BLOCKING
    needs_option = stream_graph.version.has(versions.BATCH_SLOT_RESOURCES_NEED_OPTION)
    if needs_option and not stream_graph.configuration.get(option).value:
        raise JobRejected(
            f"In BATCH, Flink {stream_graph.version} accepts slot sharing groups with resources "
            "only if all edges are declared blocking.",
            origin,
            f"Set `{option.key}` to `true`.",
        )
    stream_graph.exchange_mode = GlobalExchangeMode.ALL_EDGES_BLOCKING


def _require_sorted_inputs(configuration: Configuration) -> None:
    sorted_inputs, origin = configuration.get(options.SORTED_INPUTS)
    if configuration.get(options.BATCH_STATE_BACKEND).value and not sorted_inputs:
        raise JobRejected(
            "The batch state backend needs sorted inputs.",
            origin,
            f"Set `{options.BATCH_STATE_BACKEND.key}` to `false` as well.",
        )
