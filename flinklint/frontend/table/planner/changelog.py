"""Which relations give updates, and which can do without UPDATE_BEFORE."""

from flinklint.frontend.table import options
from flinklint.frontend.table.columns import Time
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod, key_pairs
from flinklint.frontend.table.planner.calcs import unaliased
from flinklint.frontend.table.planner.keys import FIRST_ROW, upsert_keys
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Calc, Join, Relation, Scan, Union
from flinklint.frontend.table.scalars import NULL, Call, Ref, operands_of, positions
from flinklint.frontend.table.stages import Aggregate, Normalize, Over, Rank, Sort, Watermark
from flinklint.generator import versions
from flinklint.generator.rejection import JobRejected


def updates(relation: Relation, settings: Settings) -> bool:
    if settings.batch:
        return False
    match relation:
        case Scan():
            return relation.table.gives is not Changes.INSERTS
        case Aggregate() if relation.order:
            return settings.get(options.EARLY_FIRE) or settings.get(options.LATE_FIRE)
        case Aggregate():
            return relation.window is None
        case Rank() if not relation.window:
            return not _keeps_first_row(relation, settings) or updates(relation.input, settings)
        case Over() if relation.time is None:
            return True
        case Sort() if relation.order:
            return relation.detail != NULL
        case Join() if relation.as_of:
            return updates(relation.input, settings)
        case Join() if relation.method is JoinMethod.REGULAR:
            if relation.kind not in (JoinKind.INNER, JoinKind.SEMI):
                return True
    return any(updates(source, settings) for source in relation.inputs)


def refuse_updates(relation: Relation, error: JobRejected, settings: Settings) -> None:
    """Refuse the job with `error`, and point to the step at which the updates start."""
    while sources := [source for source in relation.inputs if updates(source, settings)]:
        relation = sources[0]
    related = ((relation.origin, "updates start here"),)
    settings.refuse(JobRejected(error.reason, error.origin, error.remedy, related))


def deduplicates(rank: Rank) -> bool:
    return rank.detail == FIRST_ROW and len(rank.order) == 1 and rank.time is not None


def _keeps_first_row(rank: Rank, settings: Settings) -> bool:
    if not deduplicates(rank) or operands_of(rank.order[0], "DESC"):
        return False
    if settings.version.has(versions.FIRST_ROW_BY_EVENT_TIME_APPENDS):
        return not settings.get(options.MINI_BATCH)
    return rank.time is Time.PROCESSING


def ranks_upserts(stage: Rank | Sort, settings: Settings) -> bool:
    """Whether a Top-N does without UPDATE_BEFORE, because a row can only move up."""
    source, partition = stage.input, frozenset(positions(*stage.keys))
    keyed = any(partition <= key for key in upsert_keys(source))
    rising = all(
        _only_moves(source, position, bool(operands_of(key, "DESC")), settings)
        for key in stage.order
        for position in positions(key)
    )
    return bool(stage.order) and keyed and rising and can_omit_before(source, settings)


def _only_moves(relation: Relation, position: int, up: bool, settings: Settings) -> bool:
    """Whether updates never move the column the other way."""
    match relation:
        case Calc() if isinstance(value := unaliased(relation)[position], Ref):
            return _only_moves(relation.input, value.position, up, settings)
        case Normalize():
            return Ref(position) in relation.keys
        case Aggregate() if relation.is_plain and not updates(relation.input, settings):
            result = (relation.keys + relation.calls)[position]
            steady = ("COUNT", "MAX") if up else ("MIN",)
            return not isinstance(result, Call) or result.name in steady
    return False


def can_omit_before(relation: Relation, settings: Settings) -> bool:
    """Whether it can give its updates as upserts."""
    if not updates(relation, settings):
        return True
    match relation:
        case Calc() if relation.conditions:
            read = frozenset(positions(*relation.conditions))
            by_key = any(read <= key for key in upsert_keys(relation.input))
            if not (by_key and settings.version.has(versions.NEEDLESS_NORMALIZE_DROPPED)):
                return False
        case Join() if relation.as_of:
            return can_omit_before(relation.input, settings)
        case Join():
            pairs = key_pairs(relation.conditions, relation.split)
            for side, source in enumerate(relation.inputs):
                joined_on = {pair[side] for pair in pairs}
                keyed = any(joined_on <= key for key in upsert_keys(source))
                if updates(source, settings) and not keyed:
                    return False
        case Calc() | Union() | Watermark():
            pass
        case _:
            return True
    return all(can_omit_before(source, settings) for source in relation.inputs)
