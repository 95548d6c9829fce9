"""The planner's steps, from the inserts of one job to its transformations."""

from collections.abc import Iterator, Sequence

from flinklint.frontend.gaps import option_gaps
from flinklint.frontend.table import options
from flinklint.frontend.table.inserts import Insert
from flinklint.frontend.table.planner.exec_nodes import ExecNode, Sink
from flinklint.frontend.table.planner.lowering import lower
from flinklint.frontend.table.planner.optimizer import Optimizer
from flinklint.frontend.table.planner.physical import PhysicalPlanner
from flinklint.frontend.table.planner.reuse import Reuse
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.planner.sinks import plan_sink
from flinklint.frontend.table.planner.streaming import StreamingPlanner
from flinklint.frontend.table.planner.streaming_limits import check_streaming_query
from flinklint.frontend.table.relations import Block, Calc, Join, Scan, Union, Unreadable, Values
from flinklint.frontend.table.stages import Normalize
from flinklint.frontend.table.unplannable import CAPTURE, SUPPLY, Unplannable
from flinklint.generator import versions
from flinklint.generator.options import CHAINING
from flinklint.generator.transformations import Transformation
from flinklint.job import Gap


def plan(inserts: Sequence[Insert], settings: Settings) -> list[Transformation]:
    """The last transformation of each sink. Raises JobRejected and Unplannable."""
    settings.gaps += dict.fromkeys(_doubts(inserts, settings))
    optimizer = Optimizer([insert.query for insert in inserts], settings)
    optimized = [insert._replace(query=optimizer.optimized(insert.query)) for insert in inserts]
    for insert in () if settings.batch else optimized:
        check_streaming_query(insert.query, settings)
    planner = _planner(settings, Reuse((insert.query for insert in optimized), settings), inserts)
    sinks = []
    for insert in optimized:
        planner.reuse.start_insert()
        sinks.append(plan_sink(insert, planner))
    chaining, origin = settings.configuration.get(CHAINING)
    if not chaining:
        cause = "With chaining off each operator is a vertex, and a Calc more or less is possible."
        settings.doubt(cause, origin)
    return lower(_with_sinks_reused(sinks, settings), settings)


def _doubts(inserts: Sequence[Insert], settings: Settings) -> Iterator[Gap]:
    parts = [part for insert in inserts for part in insert.query.tree()]
    for part in parts:
        if isinstance(part, Unreadable):
            raise Unplannable(*part.gap)
        yield from part.table.doubts() if isinstance(part, Scan) else ()
        yield from part.gaps if isinstance(part, Calc) else ()
    for insert in inserts:
        yield from insert.table.doubts()
    yield from option_gaps(settings.configuration, options.SHAPING, SUPPLY)
    joins = sum(isinstance(part, Join) for part in parts)
    for option in options.UNPREDICTED:
        enabled, origin = settings.configuration.get(option)
        if enabled and (len(inserts) if option is options.BLOCKS_BY_DIGEST else joins) > 1:
            yield Gap(f"What `{option.key}` makes of the plan is not predicted.", origin, CAPTURE)


def _needs_mini_batches(inserts: Sequence[Insert], settings: Settings) -> bool:
    """Flink's shouldSkipMiniBatch: a job that only scans, computes and unites does without."""
    if not settings.version.has(versions.NEEDLESS_MINI_BATCH_SKIPPED):
        return True
    return any(
        not isinstance(part, Scan | Values | Calc | Union | Block | Normalize)
        or (isinstance(part, Scan) and part.table.schema.watermark)
        for insert in inserts
        for part in insert.query.tree()
    )


def _planner(settings: Settings, reuse: Reuse, written: Sequence[Insert]) -> PhysicalPlanner:
    if not settings.batch:
        return StreamingPlanner(settings, reuse, _needs_mini_batches(written, settings))
    from flinklint.frontend.table.planner.batch import BatchPlanner

    return BatchPlanner(settings, reuse)


def _with_sinks_reused(sinks: Sequence[Sink], settings: Settings) -> Sequence[Sink]:
    """Inserts into one table share its sink, if their rows are of one kind."""
    enabled = settings.get(options.REUSE_SINKS) and settings.get(options.REUSE_SUB_PLANS)
    if not (enabled and settings.version.has(versions.SINKS_REUSED)):
        return sinks
    groups: dict[object, list[Sink]] = {}
    for sink in sinks:
        digest = (sink.table.digest, sink.updating, sink.materialize, sink.event_time)
        groups.setdefault(digest, []).append(sink)
    for first, *others in groups.values():
        if others:
            sources = [sink.inputs[0] for sink in (first, *others)]
            first.inputs = [ExecNode("Union", first.origin, sources)]
    return [group[0] for group in groups.values()]
