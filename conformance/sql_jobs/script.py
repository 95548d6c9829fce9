"""One script that submits one job."""

from conformance.sql_jobs import api_steps, sql_steps, tables
from conformance.sql_jobs.draft import ROWTIME, Draft, Query, Unfit, names

IMPORTS = """\
from pyflink.common import Types
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import EnvironmentSettings, Schema, StreamTableEnvironment, TableEnvironment
from pyflink.table.expressions import col, lit, row_interval
from pyflink.table.udf import udf, udtf
from pyflink.table.window import Over, Session, Slide, Tumble
"""
FUNCTIONS = {
    "add_one": "udf(lambda number: number + 1, result_type='BIGINT')",
    "words": "udtf(lambda text: text.split(), result_types=['STRING'])",
}
MINI_BATCH = {
    "table.exec.mini-batch.enabled": "true",
    "table.exec.mini-batch.allow-latency": "1 s",
    "table.exec.mini-batch.size": "100",
}
SETTINGS = (
    (0.15, MINI_BATCH),
    (0.1, {"table.optimizer.distinct-agg.split.enabled": "true"}),
    (0.04, {"table.optimizer.agg-phase-strategy": "ONE_PHASE"}),
    (0.04, {"table.exec.sink.upsert-materialize": "NONE"}),
    (0.04, {"table.exec.sink.keyed-shuffle": "FORCE"}),
    (0.04, {"table.exec.source.cdc-events-duplicate": "true"}),
    (0.02, {"table.optimizer.reuse-source-enabled": "false"}),
    (0.05, {"pipeline.max-parallelism": "64"}),
    (0.85, {"table.exec.sink.require-on-conflict": "false"}),
)


def generate(seed: int, connectors: bool = True, batch: bool = False) -> str:
    """The same script for the same arguments. `connectors` allows Kafka and JDBC tables."""
    draft = Draft(seed, connectors, batch)
    preamble = _environment(draft)
    _submit(draft)
    body = "\n".join(draft.lines)
    for name, definition in FUNCTIONS.items():
        if f"{name}(" in body:
            preamble += [f"{name} = {definition}"]
            preamble += [f"t_env.create_temporary_function('{name}', {name})"]
    return "\n".join([IMPORTS, *preamble, body, ""])


def _environment(draft: Draft) -> list[str]:
    mode = f"EnvironmentSettings.in_{'batch' if draft.batch else 'streaming'}_mode()"
    lines = [f"t_env = TableEnvironment.create({mode})"]
    if draft.has_env:
        lines = [
            "env = StreamExecutionEnvironment.get_execution_environment()",
            f"env.set_parallelism({draft.random.randint(1, 6)})",
            f"t_env = StreamTableEnvironment.create(env, {mode})",
        ]
    settings = {}
    if draft.chance(0.15 if draft.has_env else 1):
        settings["parallelism.default"] = str(draft.random.randint(2, 6))
    if draft.chance(0.15):
        settings["table.exec.resource.default-parallelism"] = str(draft.random.randint(2, 6))
    for probability, entries in SETTINGS:
        settings |= entries if draft.chance(probability) else {}
    return lines + [f"t_env.get_config().set{entry}" for entry in settings.items()]


def _query(draft: Draft, steps: int) -> Query:
    query = tables.source(draft)
    for _ in range(steps):
        choices = api_steps.STEPS if draft.chance(0.6 if query.is_python else 0.2) else None
        choices = choices or sql_steps.STEPS
        for step in draft.random.choices(list(choices), list(choices.values()), k=8):
            lines, shared = list(draft.lines), list(draft.shared)
            try:
                query = step(draft, query, lambda: _query(draft, draft.pick([0, 0, steps // 2])))
                break
            except Unfit:
                draft.lines, draft.shared = lines, shared
    return query


def _result(draft: Draft, steps: int) -> Query:
    """A query with at most one event-time attribute, as sinks demand."""
    query = _query(draft, steps)
    if surplus := query.of_type(ROWTIME)[1:]:
        columns = [column for column in query.columns if column not in surplus]
        return Query(f"SELECT {names(columns)} FROM {draft.source(query)}", columns, query.updating)
    return query


def _submit(draft: Draft) -> None:
    query = _result(draft, draft.pick([0, 1, 1, 1, 2, 2, 2, 3, 3, 4]))
    if draft.chance(0.22):
        _statement_set(draft, query)
    elif draft.has_env and not draft.batch and draft.chance(0.2):
        method = "changelog" if query.updating or draft.chance(0.3) else "data"
        tail = draft.pick(["", ".map(str, Types.STRING())", ".key_by(str).map(str)"])
        draft.lines.append(f"t_env.to_{method}_stream({draft.table(query)}){tail}.print()")
        draft.lines.append("env.execute()")
    elif draft.chance(0.12):
        draft.lines.append(f"{draft.table(query)}.execute().print()")
    elif query.is_python:
        draft.lines.append(f"{draft.table(query)}.execute_insert('{tables.sink(draft, query)}')")
    else:
        draft.execute(f"INSERT INTO {tables.sink(draft, query)} {draft.select(query)}")


def _statement_set(draft: Draft, query: Query) -> None:
    inserts = [(tables.sink(draft, query), query)]
    for _ in range(draft.random.randint(1, 2)):
        if draft.chance(0.15):
            inserts.append(inserts[-1])
        else:
            draft.shared = draft.shared[-3:] * 2
            query = _result(draft, draft.random.randint(0, 2))
            inserts.append((tables.sink(draft, query), query))
    calls = [
        f"statements.add_insert('{sink}', {draft.table(query)})"
        if query.is_python or draft.chance(0.2)
        else f'statements.add_insert_sql("""INSERT INTO {sink} {draft.select(query)}""")'
        for sink, query in inserts
    ]
    draft.lines += ["statements = t_env.create_statement_set()", *calls]
    if draft.has_env and not draft.batch and draft.chance(0.15):
        draft.lines += ["statements.attach_as_datastream()", "env.execute()"]
    else:
        draft.lines.append("statements.execute()")
