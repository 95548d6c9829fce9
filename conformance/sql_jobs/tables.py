"""Sources and sinks."""

from conformance.sql_jobs.draft import (
    NUMBER,
    PROCTIME,
    REAL,
    ROWTIME,
    TEXT,
    Column,
    Draft,
    Query,
    names,
)

FILES = {"connector": "filesystem", "path": "file:///tmp/flinklint-none", "format": "json"}
BROKER = {"topic": "events", "properties.bootstrap.servers": "127.0.0.1:9"}
KAFKA = {"connector": "kafka", **BROKER, "properties.group.id": "g", "format": "json"}
UPSERT_KAFKA = {"connector": "upsert-kafka", **BROKER, "key.format": "json", "value.format": "json"}
JDBC = {"connector": "jdbc", "url": "jdbc:postgresql://127.0.0.1:9/db", "table-name": "events"}
DEBEZIUM = {"format": "debezium-json"}


def source(draft: Draft) -> Query:
    if draft.shared and draft.chance(0.3):
        return draft.pick(draft.shared)
    if draft.chance(0.07):
        return _elements(draft)
    if draft.has_env and not draft.batch and draft.chance(0.1):
        return _data_stream(draft)
    choices = [{"connector": "datagen", "number-of-rows": "9"}, FILES] * 4
    if draft.connectors:
        choices += [JDBC] if draft.batch else [KAFKA] * 4 + [UPSERT_KAFKA, KAFKA | DEBEZIUM, JDBC]
    if not draft.batch:
        choices.append(FILES | DEBEZIUM)
    table = source_table(draft, draft.pick(choices), draft.chance(0.12), draft.chance(0.6))
    draft.shared.append(table)
    return table


def source_table(draft: Draft, options: dict[str, str], keyed: bool, timed: bool) -> Query:
    """A table whose key, if it has one, is its first column."""
    columns = _payload(draft)
    body = [f"{name} {type_}" for name, type_ in columns]
    updating = options is UPSERT_KAFKA or options.get("format") == DEBEZIUM["format"]
    if draft.chance(0.15):
        columns.append(draft.column(NUMBER))
        body.append(f"{columns[-1].name} AS {columns[0].name} * 2")
    if draft.chance(0.35):
        columns.append(draft.column(PROCTIME))
        body.append(f"{columns[-1].name} AS PROCTIME()")
    if timed:
        columns.append(time := draft.column(ROWTIME))
        computed = f"AS TO_TIMESTAMP({columns[1].name})"
        body.append(f"{time.name} {computed if draft.chance(0.2) else 'TIMESTAMP(3)'}")
        body.append(f"WATERMARK FOR {time.name} AS {time.name} - INTERVAL '5' SECOND")
    if options is UPSERT_KAFKA or (keyed and options is not KAFKA):
        body.append(f"PRIMARY KEY ({columns[0].name}) NOT ENFORCED")
    if options["connector"] == "datagen" and draft.chance(0.2):
        options = options | {"scan.parallelism": str(draft.random.randint(1, 4))}
    return Query(draft.create_table(body, options), columns, updating)


def _payload(draft: Draft) -> list[Column]:
    extra = draft.some([NUMBER, TEXT, REAL], 0, 3)
    return [draft.column(type_) for type_ in (NUMBER, TEXT, NUMBER, *extra)]


def _elements(draft: Draft) -> Query:
    columns = [draft.column(type_) for type_ in (NUMBER, TEXT, NUMBER)]
    listed = [column.name for column in columns]
    text = f"t_env.from_elements([(1, 'a', 2), (3, 'b', 4)], {listed})"
    return Query(draft.table(Query(text, columns, is_python=True)), columns, is_python=True)


def _data_stream(draft: Draft) -> Query:
    columns = [draft.column(type_) for type_ in (NUMBER, TEXT, NUMBER)]
    listed = [column.name for column in columns]
    row = f"Types.ROW_NAMED({listed}, [Types.LONG(), Types.STRING(), Types.LONG()])"
    stream = f"env.from_collection([(1, 'a', 2)], {row})"
    for _ in range(draft.random.randint(0, 2)):
        stream += f".map(lambda row: row, {row})"
        stream += draft.pick(["", "", ".set_parallelism(2)", ".slot_sharing_group('in')"])
    stream += draft.pick(["", "", "", ".rebalance()"])
    updating = draft.chance(0.2)
    schema = ""
    if draft.chance(0.4):
        columns.append(time := draft.column(PROCTIME))
        schema = f", Schema.new_builder().column_by_expression('{time.name}', 'PROCTIME()').build()"
    text = f"t_env.from_{'changelog' if updating else 'data'}_stream({stream}{schema})"
    query = Query(text, columns, updating, is_python=True)
    return query._replace(text=draft.table(query))


def sink(draft: Draft, query: Query) -> str:
    """A table that takes the rows of `query`."""
    updating = query.updating and not draft.batch
    choices = [{"connector": "print"}, {"connector": "blackhole"}] * 2
    if not updating:
        choices += [FILES] * 2
    columns = query.materialized()
    candidates = query.of_type(NUMBER, TEXT)
    if draft.connectors and not query.of_type(PROCTIME) and "LTZ" not in str(columns):
        choices += [KAFKA | DEBEZIUM if updating else KAFKA]
        choices += [UPSERT_KAFKA, JDBC] if candidates else []
    options = draft.pick(choices)
    needs_key = options is UPSERT_KAFKA or (updating and options is JDBC)
    key = []
    if needs_key or (candidates and options is not KAFKA and draft.chance(0.4)):
        key = candidates[: draft.random.randint(1, 2)]
        key = draft.some(candidates, 1, 2) if draft.chance(0.3) else key
    body = [
        f"{name} {REAL if type_ == NUMBER and draft.chance(0.05) else type_}"
        for name, type_ in columns
    ]
    body += [f"PRIMARY KEY ({names(key)}) NOT ENFORCED"] if key else []
    clause = ""
    if options is FILES and len(columns) > 1 and query.of_type(TEXT) and draft.chance(0.4):
        clause = f" PARTITIONED BY ({query.of_type(TEXT)[0].name})"
        commit = {"sink.partition-commit.policy.kind": "success-file"}
        options = options | draft.pick([{}, commit, {"sink.shuffle-by-partition.enable": "true"}])
    if options["connector"] == "filesystem" and draft.chance(0.15):
        options = options | {"auto-compaction": "true"}
    if options["connector"] != "blackhole" and (key or not updating) and draft.chance(0.25):
        options = options | {"sink.parallelism": str(draft.random.randint(1, 4))}
    return draft.create_table(body, options, clause)
