"""Which relations give updates, and which can do without UPDATE_BEFORE."""

from flinklint.frontend.table import options
from flinklint.frontend.table.columns import Time
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.join_conditions import JoinKind, JoinMethod, key_pairs
from flinklint.frontend.table.planner.keys import FIRST_ROW, has_upsert_key_in, upsert_keys
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import (
    Aggregate,
    Calc,
    Join,
    Over,
    Rank,
    Relation,
    Scan,
    Sort,
    Union,
    Watermark,
)
from flinklint.frontend.table.scalars import NULL, operands_of, positions
from flinklint.generator import versions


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


def deduplicates(rank: Rank) -> bool:
    return rank.detail == FIRST_ROW and len(rank.order) == 1 and rank.time is not None


def _keeps_first_row(rank: Rank, settings: Settings) -> bool:
    if not deduplicates(rank) or operands_of(rank.order[0], "DESC"):
        return False
    if settings.version.has(versions.FIRST_ROW_BY_EVENT_TIME_APPENDS):
        return not settings.get(options.MINI_BATCH)
    return rank.time is Time.PROCESSING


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
                keyed = has_upsert_key_in(source, (pair[side] for pair in pairs))
                if updates(source, settings) and not keyed:
                    return False
        case Calc() | Union() | Watermark():
            pass
        case _:
            return True
    return all(can_omit_before(source, settings) for source in relation.inputs)
