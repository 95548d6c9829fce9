"""What is left of a join or an aggregate over an input that is known to have no rows."""

from flinklint.frontend.table.join_conditions import JoinKind
from flinklint.frontend.table.planner.calcs import calc, emptied, is_empty
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Join, Relation, Values
from flinklint.frontend.table.scalars import FALSE, NULL, Call
from flinklint.frontend.table.stages import Aggregate
from flinklint.generator import versions

_KNOWN_OF_NO_ROWS = ("COUNT", "SUM", "SUM0", "AVG", "MIN", "MAX")


def join_of_nothing(join: Join, settings: Settings) -> Relation | None:
    """None if the join stays."""
    (left, right), kind = join.inputs, join.kind
    needs_match = kind in (JoinKind.INNER, JoinKind.RIGHT, JoinKind.SEMI)
    if is_empty(left) and not kind.pads(0):
        return emptied(join)
    if needs_match and (is_empty(right) or join.conditions == (FALSE,)):
        return emptied(join)
    if is_empty(right) and kind is JoinKind.ANTI:
        return left
    if not settings.version.has(versions.EMPTY_OUTER_SIDES_DROPPED):
        return None
    if is_empty(right):
        return calc(left, left.all + (NULL,) * len(right.columns), join.names, (), join.origin)
    if is_empty(left):
        return calc(right, (NULL,) * join.split + right.all, join.names, (), join.origin)
    return None


def total_of_nothing(aggregate: Aggregate, settings: Settings) -> Relation | None:
    """The one row of an aggregate without keys. None if it has to be computed."""
    known = all(isinstance(c, Call) and c.name in _KNOWN_OF_NO_ROWS for c in aggregate.calls)
    if known and is_empty(aggregate.input) and settings.version.has(versions.EMPTY_TOTALS_FOLDED):
        return Values(aggregate.origin, [], aggregate.columns, (aggregate.calls,))
    return None
