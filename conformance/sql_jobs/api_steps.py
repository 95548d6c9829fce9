"""Steps that make a larger query of a smaller one, with the Table API."""

from collections.abc import Sequence

from conformance.sql_jobs.draft import NUMBER, REAL, STAMP, TEXT, Column, Draft, Query
from conformance.sql_jobs.sql_steps import Other, counterparts, join_keys, time_of


def _cols(columns: Sequence[Column]) -> list[str]:
    return [f"col('{column.name}')" for column in columns]


def _call(method: str, arguments: Sequence[str]) -> str:
    return f".{method}({', '.join(arguments)})"


def _aggregates(draft: Draft, query: Query, suffix: str = "") -> tuple[list[str], list[Column]]:
    forms = ["{}.sum", "{}.count", "{}.max", "{}.avg", "{}.count.distinct"]
    results = [draft.column(NUMBER) for _ in range(draft.random.randint(1, 2))]
    values = _cols(query.of_type(NUMBER))
    items = [
        f"{draft.pick(forms).format(draft.pick(values))}{suffix}.alias('{result.name}')"
        for result in results
    ]
    return items, results


def project(draft: Draft, query: Query, other: Other) -> Query:
    value, added = draft.pick(query.of_type(NUMBER)), draft.column(NUMBER)
    (number,) = _cols([value])
    kept = [column for column in query.columns if draft.chance(0.8)] or [value]
    renamed = [added if column == value else column for column in query.columns]
    call, columns = draft.pick(
        [
            (f".where({number} > {draft.random.randint(1, 90)})", query.columns),
            (f".filter(({number} < 900) & {number}.is_not_null)", query.columns),
            (_call("select", _cols(kept)), kept),
            (f".add_columns(({number} * 3).alias('{added.name}'))", [*query.columns, added]),
            (f".add_columns(add_one({number}).alias('{added.name}'))", [*query.columns, added]),
            (f".rename_columns({number}.alias('{added.name}'))", renamed),
        ]
    )
    return Query(draft.table(query) + call, columns, query.updating, True)


def group(draft: Draft, query: Query, other: Other) -> Query:
    keys = draft.some(query.of_type(NUMBER, TEXT), int(draft.chance(0.8)), 2)
    if keys and draft.chance(0.2):
        text = draft.table(query) + _call("select", _cols(keys)) + ".distinct()"
        return Query(text, keys, True, True)
    items, results = _aggregates(draft, query)
    text = draft.table(query) + (_call("group_by", _cols(keys)) if keys else "")
    return Query(text + _call("select", _cols(keys) + items), keys + results, True, True)


def window(draft: Draft, query: Query, other: Other) -> Query:
    time, keys = time_of(draft, query), draft.some(query.of_type(NUMBER, TEXT), 0, 2)
    items, results = _aggregates(draft, query)
    kinds = ["Tumble.over({0})", "Slide.over({0}).every(lit(1).minutes)", "Session.with_gap({0})"]
    kind = draft.pick(kinds).format("lit(5).minutes")
    if draft.chance(0.6):
        results.append(draft.column(STAMP))
        items.append(f"col('w').{draft.pick(['start', 'end'])}.alias('{results[-1].name}')")
    text = f"{draft.table(query)}.window({kind}.on(col('{time.name}')).alias('w'))"
    text += _call("group_by", ["col('w')", *_cols(keys)]) + _call("select", _cols(keys) + items)
    return Query(text, keys + results, is_python=True)


def over(draft: Draft, query: Query, other: Other) -> Query:
    time, keys = time_of(draft, query), draft.some(query.of_type(NUMBER, TEXT), 0, 2)
    items, results = _aggregates(draft, query, ".over(col('w'))")
    spec = "Over" + (_call("partition_by", _cols(keys)) if keys else "")
    spec += f".order_by(col('{time.name}')).preceding(row_interval(5)).alias('w')"
    text = f"{draft.table(query)}.over_window({spec})"
    text += _call("select", _cols(query.columns) + items)
    return Query(text, [*query.columns, *results], is_python=True)


def join(draft: Draft, left: Query, other: Other) -> Query:
    second = other()
    plain = second.of_type(NUMBER, TEXT, REAL)
    right = second._replace(columns=[draft.column(column.type) for column in plain])
    on = "col('{}') == col('{}')".format(*join_keys(draft, left, right))
    renamed = draft.table(second) + _call("select", _cols(plain))
    renamed += _call("alias", [repr(column.name) for column in right.columns])
    kind = draft.pick(["", "", "left_outer_", "right_outer_", "full_outer_"])
    call = f".{kind}join({renamed}, {on})"
    call = f".join({renamed}).where({on})" if not kind and draft.chance(0.5) else call
    updating = left.updating or right.updating or bool(kind)
    return Query(draft.table(left) + call, [*left.materialized(), *right.columns], updating, True)


def union_all(draft: Draft, left: Query, other: Other) -> Query:
    right = other()
    first, second = counterparts(draft, left._replace(columns=left.of_type(NUMBER, TEXT)), right)
    text = draft.table(left) + _call("select", _cols(first))
    text += f".union_all({draft.table(right)}{_call('select', _cols(second))})"
    return Query(text, first, left.updating or right.updating, True)


def lateral(draft: Draft, query: Query, other: Other) -> Query:
    value, word = draft.pick(_cols(query.of_type(TEXT))), draft.column(TEXT)
    method = draft.pick(["join_lateral", "left_outer_join_lateral"])
    text = f"{draft.table(query)}.{method}(words({value}).alias('{word.name}'))"
    return Query(text, [*query.columns, word], query.updating, True)


def limit(draft: Draft, query: Query, other: Other) -> Query:
    order = draft.pick(_cols(query.of_type(NUMBER)))
    text = f"{draft.table(query)}.order_by({order}.desc).fetch(5)"
    return Query(text, query.materialized(), True, True)


STEPS = {project: 6, group: 4, window: 4, over: 2, join: 3, union_all: 2, lateral: 1, limit: 0.5}
