"""What the planner decides about a sink: whether it takes the query, and what comes before it."""

from dataclasses import replace

from flinklint.frontend.table import options
from flinklint.frontend.table.columns import Time
from flinklint.frontend.table.connectors import Changes, Writer
from flinklint.frontend.table.inserts import Insert
from flinklint.frontend.table.planner.changelog import can_omit_before, refuse_updates, updates
from flinklint.frontend.table.planner.exec_nodes import Sink
from flinklint.frontend.table.planner.keys import has_upsert_key_in, upsert_keys
from flinklint.frontend.table.planner.physical import PhysicalPlanner
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Calc, Relation
from flinklint.frontend.table.scalars import NULL, operands_of
from flinklint.generator import versions
from flinklint.generator.rejection import JobRejected


def plan_sink(insert: Insert, planner: PhysicalPlanner) -> Sink:
    table, query, settings = insert.table, insert.query, planner.settings
    updating = updates(query, settings)
    if updating:
        _check_takes_updates(insert, settings)
    key = insert.positions_of(table.schema.primary_key)
    strict = settings.version.has(versions.STRICT_UPSERT_KEYS)
    keyed_alike = not key or has_upsert_key_in(_without_rounded(query) if strict else query, key)
    if key and updating and not insert.is_aligned:
        cause = f"Whether the query has the key of `{table.name}` depends on unknown columns."
        settings.doubt(cause, insert.origin)
    takes_upserts = table.takes in (Changes.UPSERTS, Changes.AS_QUERY_UPSERTS)
    same_key = key in upsert_keys(query) if key and strict else keyed_alike
    before = not (takes_upserts and same_key and can_omit_before(query, settings))
    clocks = (column for column in query.columns if column.time is Time.PROCESSING)
    source = planner.cast(query, planner.plan(query, before), clocks)
    dynamic = [name for name in table.partition_keys if name not in insert.static_partitions]
    if dynamic and table.is_on("sink.shuffle-by-partition.enable"):
        source = planner.exchange(source, query, dynamic)
    if dynamic and settings.batch:
        settings.doubt("How a batch job groups rows by partition is not predicted.", insert.origin)
    sink = Sink(source, table, insert.origin)
    sink.updating = updating
    sink.event_time = not settings.batch and any(c.time is Time.EVENT for c in query.columns)
    sink.materialize = bool(key) and _materializes(insert, updating, keyed_alike, settings)
    return sink


def _without_rounded(query: Relation) -> Relation:
    """A cast to a floating-point type carries no key, for two values may become one."""
    if not isinstance(query, Calc):
        return query
    exact = tuple(
        NULL if operands_of(value, "CAST") and column.type in ("FLOAT", "DOUBLE") else value
        for value, column in zip(query.projections, query.columns, strict=True)
    )
    return replace(query, projections=exact)


def _materializes(insert: Insert, updating: bool, keyed_alike: bool, settings: Settings) -> bool:
    mode, takes = settings.get(options.UPSERT_MATERIALIZE), insert.table.takes
    if settings.batch or mode == "NONE":
        return False
    # A job without ON CONFLICT that the newest release refuses is taken to be for an older one.
    demands_clause = insert.on_conflict is None and settings.get(options.REQUIRE_ON_CONFLICT)
    if not settings.version.has(versions.ON_CONFLICT) or (demands_clause and not settings.pinned):
        return mode == "FORCE" or (updating and not keyed_alike)
    if takes is Changes.RETRACTIONS or mode == "FORCE":
        return takes is not Changes.RETRACTIONS
    appends = not updating and (takes is not Changes.UPSERTS or insert.on_conflict == "DEDUPLICATE")
    if appends or keyed_alike:
        return False
    if demands_clause and insert.is_aligned:
        error = JobRejected(
            f"The query's upsert key is not the primary key of `{insert.table.name}`, and Flink "
            f"{settings.version} wants to be told what to do when two rows collide.",
            insert.origin,
            f"Add `ON CONFLICT DO DEDUPLICATE`, or set `{options.REQUIRE_ON_CONFLICT.key}` to "
            "`false`.",
        )
        settings.refuse(error)
    return True


def _check_takes_updates(insert: Insert, settings: Settings) -> None:
    table, to_stream = insert.table, insert.table.connector.writer is Writer.DATA_STREAM
    if table.takes is Changes.INSERTS and to_stream:
        problem, remedy = (
            f"`{insert.origin.label}` takes only inserts",
            "Use `to_changelog_stream`.",
        )
    elif table.takes is Changes.INSERTS:
        problem = f"the table `{table.name}` takes only inserts"
        remedy = "Write to a table that takes updates, or aggregate in windows."
    elif table.takes is Changes.UPSERTS and not (to_stream or table.schema.primary_key):
        problem, remedy = f"the table `{table.name}` has no primary key", "Declare one."
    else:
        return
    error = JobRejected(f"The query gives updates, and {problem}.", insert.origin, remedy)
    refuse_updates(insert.query, error, settings)
