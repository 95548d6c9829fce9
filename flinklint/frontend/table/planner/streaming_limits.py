"""What Flink cannot do on a stream."""

from flinklint.frontend.table import options
from flinklint.frontend.table.connectors import Changes
from flinklint.frontend.table.join_conditions import JoinMethod
from flinklint.frontend.table.planner.changelog import refuse_updates, updates
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Join, Relation, Scan
from flinklint.frontend.table.scalars import NULL, operands_of
from flinklint.frontend.table.stages import Aggregate, Match, Over, Rank, Sort, WindowFunction
from flinklint.generator import versions
from flinklint.generator.rejection import JobRejected


def check_streaming_query(query: Relation, settings: Settings) -> None:
    for part in query.tree():
        if isinstance(part, Scan):
            _check_duplicates(part, settings)
        elif isinstance(part, Sort) and part.detail == NULL:
            _check_sort(part, settings)
        elif isinstance(part, WindowFunction) and _is_unknown_function(part, settings):
            reason = f"Flink {settings.version} has no SESSION window function."
            raise JobRejected(reason, part.origin, "Use `GROUP BY SESSION(...)`.")
        elif _lacks_time(part, settings):
            cause = "Flink needs a time attribute here, and flinklint finds none."
            settings.doubt(cause, part.origin)
        for source in part.inputs if _takes_only_inserts(part) else ():
            if updates(source, settings):
                reason = "This step takes only inserts, and its input gives updates."
                remedy = "Put it before the step that gives them, or aggregate in windows."
                refuse_updates(source, JobRejected(reason, part.origin, remedy), settings)


def _check_duplicates(scan: Scan, settings: Settings) -> None:
    table, option = scan.table, options.DUPLICATE_CHANGES
    duplicated, origin = settings.configuration.get(option)
    if duplicated and table.gives is Changes.RETRACTIONS and not table.schema.primary_key:
        reason = f"`{option.key}` needs a primary key on `{table.name}`, which gives updates."
        settings.refuse(JobRejected(reason, table.origin, "Declare one.", ((origin, "set here"),)))


def _check_sort(sort: Sort, settings: Settings) -> None:
    by_time = sort.time and not operands_of(sort.order[0], "DESC")
    if not (by_time or settings.get(options.SORT_ON_ANY_COLUMN)):
        reason = "A stream can be sorted only by a time attribute, in ascending order."
        remedy = "Add a LIMIT, sort by the column that has the watermark, or run in batch mode."
        settings.refuse(JobRejected(reason, sort.origin, remedy))


def _is_unknown_function(window: WindowFunction, settings: Settings) -> bool:
    is_session = bool(operands_of(window.detail, "SESSION"))
    return is_session and not settings.version.has(versions.SESSION_FUNCTION)


def _lacks_time(step: Relation, settings: Settings) -> bool:
    match step:
        case Over():
            return not (step.time or settings.version.has(versions.OVER_BY_ANY_COLUMN))
        case WindowFunction() | Match() | Aggregate(order=[_]):
            return not step.time
    return False


def _takes_only_inserts(step: Relation) -> bool:
    match step:
        case Join():
            return step.method in (JoinMethod.INTERVAL, JoinMethod.WINDOW)
        case Over() | Match():
            return step.time is not None
        case Rank():
            return step.window is not None
    return False
