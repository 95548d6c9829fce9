"""Steps that make a larger query of a smaller one, in SQL."""

from collections.abc import Callable

from conformance.sql_jobs import tables
from conformance.sql_jobs.draft import (
    NUMBER,
    PROCTIME,
    REAL,
    ROWTIME,
    STAMP,
    TEXT,
    Column,
    Draft,
    Query,
    Unfit,
    names,
)

Other = Callable[[], Query]  # makes a second input


def time_of(draft: Draft, query: Query) -> Column:
    if query.updating:
        raise Unfit
    return draft.pick(query.of_type(ROWTIME) * 2 + query.of_type(PROCTIME))


def _predicate(draft: Draft, query: Query, prefix: str = "") -> str:
    column = draft.pick(query.of_type(NUMBER, TEXT, REAL))
    name, number = prefix + column.name, draft.random.randint(1, 90)
    if column.type == TEXT:
        tests = [f"= 'k{number}'", "LIKE 'a%'", "IS NOT NULL", "IN ('a', 'b')", "<> 'x'"]
    else:
        tests = [f"> {number}", f"<= {number + 900}", "BETWEEN 1 AND 999", "IS NOT NULL"]
    return f"{name} {draft.pick(tests)}"


def _where(draft: Draft, query: Query, probability: float = 0.25) -> str:
    return f" WHERE {_predicate(draft, query)}" if draft.chance(probability) else ""


def _aggregates(draft: Draft, query: Query, least: int = 1) -> tuple[list[str], list[Column]]:
    items, columns = [], []
    for _ in range(draft.random.randint(least, 3)):
        value = draft.pick(query.of_type(NUMBER)).name
        other = draft.pick(query.of_type(NUMBER, TEXT)).name
        calls = [f"{name}({value})" for name in ("SUM", "MAX", "MIN", "AVG")]
        calls += ["COUNT(*)", "COUNT(*)", f"COUNT(DISTINCT {other})", f"SUM({value} * 2) + 1"]
        calls += [f"COUNT(*) FILTER (WHERE {value} > 3)"]
        columns.append(draft.column(NUMBER))
        items.append(f"{draft.pick(calls)} AS {columns[-1].name}")
    return items, columns


def _keys(draft: Draft, query: Query) -> list[Column]:
    return [] if draft.chance(0.15) else draft.some(query.of_type(NUMBER, TEXT), 1, 2)


def _partition(keys: list[Column]) -> str:
    return f"PARTITION BY {names(keys)} " if keys else ""


def project(draft: Draft, query: Query, other: Other) -> Query:
    columns = [column for column in query.columns if draft.chance(0.8)] or list(query.columns)
    items = [column.name for column in columns]
    if draft.chance(0.5):
        column = draft.pick(query.of_type(NUMBER, TEXT))
        forms = ["{} + 1", "CASE WHEN {0} > 5 THEN {0} ELSE 0 END", "add_one({})", "ABS({})"]
        form = draft.pick(["UPPER({})", "{} || 'x'"] if column.type == TEXT else forms)
        columns.append(draft.column(column.type))
        items.append(f"{form.format(column.name)} AS {columns[-1].name}")
    text = f"SELECT {', '.join(items)} FROM {draft.source(query)}{_where(draft, query, 0.6)}"
    return Query(text, columns, query.updating)


def group(draft: Draft, query: Query, other: Other) -> Query:
    keys = _keys(draft, query)
    items, results = _aggregates(draft, query, least=0 if keys and draft.chance(0.3) else 1)
    shown = keys[1:] if results and draft.chance(0.1) else keys
    text = f"SELECT {', '.join([key.name for key in shown] + items)} FROM {draft.source(query)}"
    text += _where(draft, query)
    if keys:
        text += f" GROUP BY {draft.pick(['{}'] * 12 + ['ROLLUP ({})']).format(names(keys))}"
        text += " HAVING COUNT(*) > 2" if draft.chance(0.15) else ""
    return Query(text, shown + results, updating=True)


def distinct(draft: Draft, query: Query, other: Other) -> Query:
    columns = draft.some(query.of_type(NUMBER, TEXT, REAL), 1, 3)
    return Query(f"SELECT DISTINCT {names(columns)} FROM {draft.source(query)}", columns, True)


def _windowed(draft: Draft, query: Query, time: Column, kind: str, keys: list[Column]) -> str:
    sizes = "INTERVAL '1' MINUTE" + (", INTERVAL '5' MINUTE" if kind in ("HOP", "CUMULATE") else "")
    table = draft.view(query).text
    if kind == "SESSION" and keys:
        table += f" PARTITION BY ({names(keys)})"
    return f"TABLE({kind}(TABLE {table}, DESCRIPTOR({time.name}), {sizes}))"


def _ranked(draft: Draft, source: str, columns: list[Column], over: str, test: str) -> Query:
    rank = draft.column(NUMBER)
    shown = [column for column in columns if draft.chance(0.8)] or columns
    shown = [*shown, rank] if draft.chance(0.4) else shown
    inner = f"SELECT *, ROW_NUMBER() OVER ({over}) AS {rank.name} FROM {source}"
    return Query(f"SELECT {names(shown)} FROM ({inner}) WHERE {rank.name} {test}", shown)


def window(draft: Draft, query: Query, other: Other) -> Query:
    time, keys = time_of(draft, query), _keys(draft, query)
    items, results = _aggregates(draft, query)
    kind = draft.pick(["TUMBLE", "TUMBLE", "HOP", "CUMULATE"] + ["SESSION"] * (not draft.batch))
    grouping = [key.name for key in keys] + ["window_start", "window_end"]
    rest = f"FROM {_windowed(draft, query, time, kind, keys)}"
    rest += _where(draft, query, 0.15 * (kind != "SESSION")) + f" GROUP BY {', '.join(grouping)}"
    if time.type == ROWTIME and kind != "SESSION" and draft.chance(0.2):
        source = f"(SELECT {', '.join(grouping + items)} {rest})"
        over = f"PARTITION BY window_start, window_end ORDER BY {results[0].name} DESC"
        return _ranked(draft, source, keys + results, over, "<= 3")
    if time.type == ROWTIME and draft.chance(0.3):
        results.append(draft.column(ROWTIME))
        items.append(f"window_time AS {results[-1].name}")
        rest += ", window_time"
    elif draft.chance(0.7):
        results.append(draft.column(STAMP))
        items.append(f"window_end AS {results[-1].name}")
    return Query(f"SELECT {', '.join([key.name for key in keys] + items)} {rest}", keys + results)


def window_rank(draft: Draft, query: Query, other: Other) -> Query:
    time, keys = time_of(draft, query), _keys(draft, query)
    if time.type != ROWTIME:
        raise Unfit
    order, test = draft.pick([(time, "= 1"), (draft.pick(query.of_type(NUMBER)), "<= 3")])
    partition = _partition([Column("window_start", STAMP), Column("window_end", STAMP), *keys])
    source = _windowed(draft, query, time, "TUMBLE", [])
    columns = query.of_type(NUMBER, TEXT, REAL)
    return _ranked(draft, source, columns, f"{partition}ORDER BY {order.name} DESC", test)


def group_window(draft: Draft, query: Query, other: Other) -> Query:
    time, keys = time_of(draft, query), _keys(draft, query)
    items, results = _aggregates(draft, query)
    kind = draft.pick(["TUMBLE", "HOP", "SESSION"])
    arguments = f"({time.name}, INTERVAL '1' MINUTE" + ", INTERVAL '5' MINUTE" * (kind == "HOP")
    if draft.chance(0.7):
        part = draft.pick(["START", "END"] + ["ROWTIME"] * (time.type == ROWTIME))
        results.append(draft.column(ROWTIME if part == "ROWTIME" else STAMP))
        items.append(f"{kind}_{part}{arguments}) AS {results[-1].name}")
    listed = [key.name for key in keys]
    text = f"SELECT {', '.join(listed + items)} FROM {draft.source(query)}{_where(draft, query)}"
    return Query(f"{text} GROUP BY {', '.join([*listed, f'{kind}{arguments})'])}", keys + results)


def top(draft: Draft, query: Query, other: Other) -> Query:
    order = f"ORDER BY {draft.pick(query.of_type(NUMBER, REAL)).name} DESC"
    over, test = _partition(_keys(draft, query)) + order, draft.pick(["<= 3", "< 10", "= 1"])
    plain = query.of_type(NUMBER, TEXT, REAL, STAMP)
    return _ranked(draft, draft.source(query), plain, over, test)._replace(updating=True)


def deduplicate(draft: Draft, query: Query, other: Other) -> Query:
    time, direction = time_of(draft, query), draft.pick(["ASC", "DESC"])
    over = f"{_partition(_keys(draft, query))}ORDER BY {time.name} {direction}"
    ranked = _ranked(draft, draft.source(query), list(query.columns), over, "= 1")
    return ranked._replace(updating=(time.type, direction) != (PROCTIME, "ASC"))


def over(draft: Draft, query: Query, other: Other) -> Query:
    time, value = time_of(draft, query), draft.pick(query.of_type(NUMBER)).name
    frames = ["", " ROWS BETWEEN 5 PRECEDING AND CURRENT ROW"]
    frames.append(" RANGE BETWEEN INTERVAL '1' HOUR PRECEDING AND CURRENT ROW")
    spec = f"{_partition(_keys(draft, query))}ORDER BY {time.name}{draft.pick(frames)}"
    calls = draft.some(["SUM", "MAX", "COUNT", "AVG"], 1, 2)
    results = [draft.column(NUMBER) for _ in calls]
    items = [
        f"{call}({value}) OVER ({spec}) AS {result.name}"
        for call, result in zip(calls, results, strict=True)
    ]
    text = f"SELECT {names(query.columns)}, {', '.join(items)} FROM {draft.source(query)}"
    return Query(text + _where(draft, query), [*query.columns, *results])


def limit(draft: Draft, query: Query, other: Other) -> Query:
    text = f"SELECT * FROM {draft.source(query)}"
    if draft.chance(0.5):
        return Query(f"{text} LIMIT 10", query.columns, query.updating)
    order = draft.pick(query.of_type(NUMBER, REAL)).name
    return Query(f"{text} ORDER BY {order} DESC LIMIT 10", query.materialized(), True)


def _joined(draft: Draft, left: list[Column], right: list[Column]) -> tuple[str, list[Column]]:
    """A select list over the sides `l` and `r`, under new names."""
    chosen = [("l", column) for column in draft.some(left, 1, 5)]
    chosen += [("r", column) for column in draft.some(right, int(draft.chance(0.9)), 3)]
    columns = [draft.column(column.type) for _, column in chosen]
    pairs = zip(chosen, columns, strict=True)
    return ", ".join(f"{side}.{old.name} AS {new.name}" for (side, old), new in pairs), columns


def join_keys(draft: Draft, left: Query, right: Query) -> tuple[str, str]:
    key = draft.pick(left.of_type(NUMBER, TEXT)[: draft.pick([1, 9])])
    return key.name, draft.pick(right.of_type(key.type)[: draft.pick([1, 9])]).name


def _equality(draft: Draft, left: Query, right: Query) -> str:
    return "l.{} = r.{}".format(*join_keys(draft, left, right))


def join(draft: Draft, left: Query, other: Other) -> Query:
    right = other()
    items, columns = _joined(draft, left.materialized(), right.materialized())
    kind = draft.pick(["", "", "", "LEFT ", "LEFT ", "RIGHT ", "FULL ", ",", "CROSS "])
    on = _equality(draft, left, right)
    side, prefix = draft.pick([(left, "l."), (right, "r.")])
    tests = [_predicate(draft, side, prefix)] if draft.chance(0.35) else []
    text = f"SELECT {items} FROM {draft.source(left)} l"
    if kind == ",":
        text, tests = f"{text}, {draft.source(right)} r", [on, *tests]
    else:
        text += f" {kind}JOIN {draft.source(right)} r" + f" ON {on}" * (kind != "CROSS ")
    text += f" WHERE {' AND '.join(tests)}" if tests else ""
    outer = kind in ("LEFT ", "RIGHT ", "FULL ")
    return Query(text, columns, left.updating or right.updating or outer)


def interval_join(draft: Draft, left: Query, other: Other) -> Query:
    time, right = time_of(draft, left), other()
    if right.updating:
        raise Unfit
    second = draft.pick(right.of_type(time.type)).name
    items, columns = _joined(draft, [*left.of_type(NUMBER, TEXT), time], right.of_type(NUMBER))
    bounds = f"l.{time.name} BETWEEN r.{second} - INTERVAL '1' HOUR AND r.{second}"
    text = f"SELECT {items} FROM {draft.source(left)} l {draft.pick(['', '', 'LEFT '])}JOIN "
    text += f"{draft.source(right)} r ON {_equality(draft, left, right)} AND {bounds}"
    return Query(text, columns)


def window_join(draft: Draft, left: Query, other: Other) -> Query:
    time, right = time_of(draft, left), other()
    if time.type != ROWTIME or right.updating:
        raise Unfit
    sides = [
        f"(SELECT * FROM {_windowed(draft, side, draft.pick(side.of_type(ROWTIME)), 'TUMBLE', [])})"
        for side in (left, right)
    ]
    items, columns = _joined(draft, left.of_type(NUMBER, TEXT), right.of_type(NUMBER, TEXT))
    on = "l.window_start = r.window_start AND l.window_end = r.window_end"
    on += f" AND {_equality(draft, left, right)}" if draft.chance(0.85) else ""
    kind = draft.pick(["", "LEFT ", "FULL "])
    return Query(f"SELECT {items} FROM {sides[0]} l {kind}JOIN {sides[1]} r ON {on}", columns)


def temporal_join(draft: Draft, left: Query, other: Other) -> Query:
    time = time_of(draft, left)
    versioned = [tables.FILES | tables.DEBEZIUM] + [tables.UPSERT_KAFKA] * draft.connectors
    choices = versioned * (not draft.batch) if time.type == ROWTIME else [tables.JDBC]
    if time.type == PROCTIME and not draft.connectors:
        raise Unfit
    key = draft.pick(left.of_type(NUMBER)).name
    right = tables.source_table(draft, draft.pick(choices), True, time.type == ROWTIME)
    items, columns = _joined(draft, list(left.columns), right.of_type(NUMBER, TEXT))
    text = f"SELECT {items} FROM {draft.source(left)} l {draft.pick(['', 'LEFT '])}JOIN "
    text += f"{right.text} FOR SYSTEM_TIME AS OF l.{time.name} AS r "
    return Query(f"{text}ON l.{key} = r.{right.columns[0].name}", columns)


def subquery(draft: Draft, left: Query, other: Other) -> Query:
    right = other()
    key, second = join_keys(draft, left, right)
    source = f"{draft.source(right)} r"
    test = draft.pick(
        [
            f"l.{key} IN (SELECT r.{second} FROM {source}{_where(draft, right)})",
            f"l.{key} IN (SELECT r.{second} FROM {source})",
            f"l.{key} NOT IN (SELECT r.{second} FROM {source})",
            f"EXISTS (SELECT 1 FROM {source} WHERE r.{second} = l.{key})",
            f"NOT EXISTS (SELECT * FROM {source} WHERE r.{second} = l.{key})",
            f"l.{key} > (SELECT MAX(r.{second}) FROM {source})",
        ]
    )
    return Query(f"SELECT * FROM {draft.source(left)} l WHERE {test}", left.materialized(), True)


def counterparts(draft: Draft, left: Query, right: Query) -> tuple[list[Column], list[Column]]:
    """Columns of both queries, of the same types in the same order."""
    first, second = [], []
    for column in left.columns:
        if unused := [match for match in right.of_type(column.type) if match not in second]:
            first.append(column)
            second.append(unused[0])
    if not first:
        raise Unfit
    return first, second


def set_operation(draft: Draft, left: Query, other: Other) -> Query:
    right = other()
    operator = draft.pick(["UNION ALL"] * 7 + ["UNION", "UNION", "INTERSECT", "EXCEPT"])
    keeps_all = operator == "UNION ALL"
    usable = left if keeps_all else left._replace(columns=left.of_type(NUMBER, TEXT))
    first, second = counterparts(draft, usable, right)
    text = f"SELECT {names(first)} FROM {draft.source(left)}{_where(draft, left)} {operator} "
    text += f"SELECT {names(second)} FROM {draft.source(right)}{_where(draft, right)}"
    return Query(text, first, left.updating or right.updating or not keeps_all)


def lateral(draft: Draft, query: Query, other: Other) -> Query:
    value, word = draft.pick(query.of_type(TEXT)).name, draft.column(TEXT)
    forms = [f", LATERAL TABLE(words({value}))", f" CROSS JOIN UNNEST(ARRAY[{value}, 'x'])"]
    text = f"SELECT {names(query.columns)}, {word.name} FROM {draft.source(query)}"
    text += f"{draft.pick(forms)} AS w({word.name}){_where(draft, query)}"
    return Query(text, [*query.columns, word], query.updating)


def match(draft: Draft, query: Query, other: Other) -> Query:
    time, keys = time_of(draft, query), _keys(draft, query)
    value, result = draft.pick(query.of_type(NUMBER)).name, draft.column(NUMBER)
    text = (
        f"SELECT * FROM {draft.view(query).text} MATCH_RECOGNIZE ({_partition(keys)}"
        f"ORDER BY {time.name} MEASURES LAST(B.{value}) AS {result.name} ONE ROW PER MATCH "
        "AFTER MATCH SKIP PAST LAST ROW PATTERN (A+ B) WITHIN INTERVAL '1' HOUR "
        f"DEFINE A AS A.{value} < 5, B AS B.{value} > 9)"
    )
    return Query(text, [*keys, result])


STEPS = {
    project: 5,
    group: 5,
    distinct: 1,
    window: 6,
    window_rank: 2,
    group_window: 3,
    top: 2,
    deduplicate: 3,
    over: 3,
    limit: 1,
    join: 4,
    interval_join: 4,
    window_join: 4,
    temporal_join: 3,
    subquery: 1.5,
    set_operation: 4,
    lateral: 1.5,
    match: 1.5,
}
