"""The planner's options that bear on a JobGraph."""

from flinklint.generator.option_values import boolean, integer, one_of
from flinklint.generator.options import Option

DEFAULT_PARALLELISM = Option("table.exec.resource.default-parallelism", integer, -1)

MINI_BATCH = Option("table.exec.mini-batch.enabled", boolean, False)
AGGREGATE_PHASES = Option(
    "table.optimizer.agg-phase-strategy", one_of("AUTO", "ONE_PHASE", "TWO_PHASE"), "AUTO"
)
DISTINCT_SPLIT = Option("table.optimizer.distinct-agg.split.enabled", boolean, False)
INCREMENTAL_AGGREGATE = Option("table.optimizer.incremental-agg-enabled", boolean, True)
EARLY_FIRE = Option("table.exec.emit.early-fire.enabled", boolean, False)
LATE_FIRE = Option("table.exec.emit.late-fire.enabled", boolean, False)
SORT_ON_ANY_COLUMN = Option("table.exec.non-temporal-sort.enabled", boolean, False)

REUSE_SUB_PLANS = Option("table.optimizer.reuse-sub-plan-enabled", boolean, True)
REUSE_SOURCES = Option("table.optimizer.reuse-source-enabled", boolean, True)
REUSE_SINKS = Option("table.optimizer.reuse-sink-enabled", boolean, True)
FILTER_PUSHDOWN = Option("table.optimizer.source.predicate-pushdown-enabled", boolean, True)
DUPLICATE_CHANGES = Option("table.exec.source.cdc-events-duplicate", boolean, False)

UPSERT_MATERIALIZE = Option(
    "table.exec.sink.upsert-materialize", one_of("NONE", "AUTO", "FORCE"), "AUTO"
)
KEYED_SHUFFLE = Option("table.exec.sink.keyed-shuffle", one_of("NONE", "AUTO", "FORCE"), "AUTO")
REQUIRE_ON_CONFLICT = Option("table.exec.sink.require-on-conflict", boolean, True)

# What these switch on is not predicted.
JOIN_REORDER = Option("table.optimizer.join-reorder-enabled", boolean, False)
MULTI_JOIN = Option("table.optimizer.multi-join.enabled", boolean, False)
BLOCKS_BY_DIGEST = Option(
    "table.optimizer.reuse-optimize-block-with-digest-enabled", boolean, False
)
UNPREDICTED = (JOIN_REORDER, MULTI_JOIN, BLOCKS_BY_DIGEST)

SHAPING = (
    *(MINI_BATCH, AGGREGATE_PHASES, DISTINCT_SPLIT, REUSE_SUB_PLANS, REUSE_SOURCES, REUSE_SINKS),
    *(FILTER_PUSHDOWN, DUPLICATE_CHANGES, UPSERT_MATERIALIZE, KEYED_SHUFFLE, *UNPREDICTED),
)
