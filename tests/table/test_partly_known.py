"""SQL with unknown parts, tables from elsewhere, and queries that cannot be planned."""

import pytest

from flinklint.report.graph.json_form import describe_job
from flinklint.rules.registry import RULES
from flinklint.rules.run import findings_in
from tests.support.tables import only_job, read_queries, shape_of, text_at

GROUPED = ["(()p4 HASH)p4", "()p4"]


@pytest.mark.parametrize(
    "body",
    [
        'sql(f"INSERT INTO log SELECT 1, page FROM clicks WHERE id > {unknown} GROUP BY page")',
        "sql(f\"INSERT INTO log SELECT SUM(id), '{unknown}' FROM clicks GROUP BY page\")",
        """
        other = socket.getfqdn()
        sql(f"CREATE TABLE in_{unknown} (id BIGINT) WITH ('connector'='kafka', 'topic'='{other}')")
        sql(f"CREATE TABLE in_{other} (n BIGINT) WITH ('connector' = 'print')")
        sql(f"INSERT INTO `in_{other}` SELECT COUNT(*) FROM in_{unknown} GROUP BY id")
        """,
        """
        import pandas
        frame = t_env.from_pandas(pandas.read_csv(unknown))
        frame.group_by(frame.page).select(frame.id.sum, frame.page).execute_insert("log")
        """,
    ],
)
def test_an_unknown_that_cannot_change_the_graph_leaves_it_complete(body, tmp_path):
    job = only_job(read_queries(body, tmp_path))
    assert (shape_of(job), job.gaps) == (GROUPED, ())


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ("", "not defined in the job"),
        ("sql(\"CREATE TABLE t (id INT, page STRING) WITH ('connector'='pulsar')\")", "no facts"),
        ("sql(f\"CREATE TABLE t ({unknown}) WITH ('connector'='datagen')\")", "columns of this"),
        ("sql(f\"CREATE TABLE t WITH ('connector'='datagen', {unknown})\")", "options of `t`"),
        ("sql(f\"CREATE TABLE t WITH ('connector'='{unknown}')\")", "`connector`"),
        ('sql("CREATE TABLE t (id INT,, page) WITH nonsense")', "could not be read"),
        ("sql(f\"CREATE VIEW t AS SELECT * FROM clicks WHERE {unknown}\")", "Part of this query"),
        ('sql("CREATE VIEW t AS SELECT /*+ MULTI_JOIN(a) */ * FROM clicks a")', "MULTI_JOIN hint"),
    ],
)  # fmt: skip
def test_an_unknown_that_may_change_the_graph_is_a_gap(setup, cause, tmp_path):
    body = f'{setup}\nsql("INSERT INTO log SELECT SUM(id), page FROM t GROUP BY page")'
    job = only_job(read_queries(body, tmp_path))
    assert shape_of(job) == GROUPED
    assert cause in job.gaps[0].cause


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("sql(unknown)", "The SQL depends on"),
        ('sql(f"INSERT INTO log SELECT * FROM clicks {unknown} {unknown}")', "The SQL depends on"),
        ('sql(f"SELECT * FROM clicks a JOIN clicks b ON {unknown}")', "The SQL depends on"),
        ('sql("SELECT Page FROM clicks")', "No column `Page`"),
        ('sql("SELECT id FROM clicks GROUP BY page")', "neither grouped nor aggregated"),
        ('sql("SELECT \'open FROM clicks")', "not closed"),
        ('sql("SELECT id IN (SELECT id FROM clicks) FROM clicks")', "subquery in this place"),
        ('sql("DELETE FROM log")', "not predicted"),
        ("t_env.from_path('clicks').select('id, page').execute()", "other than an expression"),
        ("import etl\netl.clean(t_env.from_path('clicks')).execute()", "handed to `etl.clean`"),
        ('sql("SELECT " + "(" * 5000 + "1" + ")" * 5000)', "nests too deeply"),
        ('sql("SELECT " + "id, " * 200_000 + "1 FROM clicks")', "more than 500,000 characters"),
        (
            """
            table = t_env.from_path("clicks")
            for _ in range(60):
                table = table.select((col("id") + col("id")).alias("id"))
            table.execute()
            """,
            "An expression grows past",
        ),
        (
            """
            sql("CREATE VIEW v0 AS SELECT id FROM clicks")
            for n in range(60):
                sql(f"CREATE VIEW v{n + 1} AS SELECT id FROM v{n} JOIN v{n} AS b USING (id)")
            sql("SELECT * FROM v60")
            """,
            "more than 20,000 steps",
        ),
    ],
)
def test_a_job_that_cannot_be_planned_says_why(body, cause, tmp_path):
    job_file = read_queries(body, tmp_path)
    assert not (job_file.jobs or job_file.rejections)
    assert cause in job_file.failures[0].cause


def test_a_syntax_error_is_shown_where_it_is(tmp_path):
    (failure,) = read_queries('sql("SELECT id FROM clicks WHERE id > ) OR 1")', tmp_path).failures
    assert text_at(failure.origin.place) == ")"


def test_an_unreadable_query_that_no_job_reads_costs_nothing(tmp_path):
    body = 't_env.sql_query("SELECT FROM WHERE")\nsql("INSERT INTO log SELECT * FROM clicks")'
    assert not only_job(read_queries(body, tmp_path)).gaps


@pytest.mark.parametrize(
    "options",
    [
        "'connector' = 'hunter2', 'password' = 'hunter2'",
        "'connector' = 'print', 'sink.parallelism' = 'hunter2'",
        "'connector' = 'jdbc', 'password' 'hunter2'",
        "'connector' = 'jdbc', 'password' = 'hunter2",
    ],
)
def test_option_values_reach_no_finding_and_no_graph(options, tmp_path):
    body = f"""
        sql("CREATE TABLE t (id BIGINT, page STRING) WITH ({options})")
        sql("INSERT INTO t SELECT * FROM clicks")
    """
    job_file = read_queries(body, tmp_path)
    findings = findings_in(job_file, RULES)
    assert findings
    assert "hunter2" not in repr([findings, *map(describe_job, job_file.jobs)])


def test_the_removed_batch_environment_is_named(tmp_path):
    body = """
        from pyflink.table import BatchTableEnvironment
        BatchTableEnvironment.create(None).execute("old")
    """
    (failure,) = read_queries(body, tmp_path).failures
    assert "`BatchTableEnvironment` was removed" in failure.cause


COUNTED = "SELECT COUNT(*) AS id, page FROM clicks {} GROUP BY page"
PAIRS = "(SELECT c.id, t.page FROM clicks c JOIN timed t ON c.id = t.id)"
PAIRS_JOINED = f"{PAIRS} a JOIN {PAIRS} b ON a.id = b.id"
TIMED = """
sql("CREATE TABLE timed (id BIGINT, page STRING, pt AS PROCTIME()) WITH ('connector'='datagen')")
sql("CREATE TABLE keyed (id BIGINT PRIMARY KEY NOT ENFORCED, x INT) WITH ('connector'='datagen')")
"""


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        (
            f"WITH v AS ({COUNTED.format('CROSS JOIN UNNEST(ARRAY[id]) AS t(n)')}) "
            "SELECT * FROM v UNION ALL SELECT id + 1, page FROM v",
            "may run it twice",
        ),
        ("SELECT DISTINCT id, page FROM clicks CROSS JOIN UNNEST(ARRAY[id]) AS t(n)", "may drop"),
        ("SELECT a.* FROM clicks a JOIN timed b ON a.id = b.id WHERE b.id = 5", "a constant"),
        ("SELECT id, 'a' FROM (SELECT * FROM clicks ORDER BY id LIMIT 9) LIMIT 5", "two limits"),
        (f"{COUNTED.format('')} INTERSECT SELECT * FROM clicks", "distinct already"),
        (
            "SELECT * FROM (SELECT COUNT(*), page FROM TABLE(SESSION(TABLE timed PARTITION BY "
            "page, DESCRIPTOR(pt), INTERVAL '1' HOUR)) GROUP BY page, window_start, window_end) "
            "WHERE page = 'a'",
            "key of these sessions",
        ),
        (
            "SELECT 1, page FROM (SELECT SUM(id), page FROM TABLE(SESSION(TABLE timed PARTITION BY "
            "page, DESCRIPTOR(pt), INTERVAL '1' HOUR)) GROUP BY page, window_start, window_end)",
            "never read",
        ),
        ("SELECT DISTINCT k.id, page FROM keyed k JOIN clicks c ON k.id = c.id", "this DISTINCT"),
        ("SELECT AVG(id) + SUM(x), 'a' FROM keyed GROUP BY id", "mean of a key"),
        (f"SELECT MAX(a.id), b.page FROM {PAIRS_JOINED} GROUP BY b.page", "this aggregate also"),
        (f"SELECT DISTINCT a.id, b.page FROM {PAIRS_JOINED}", "this DISTINCT"),
        (
            "WITH v AS (SELECT id, MIN(id) AS low, MAX(page) AS page FROM clicks GROUP BY id) "
            "SELECT low, page FROM v UNION ALL SELECT id, page FROM v",
            "MIN or MAX of a key",
        ),
        (
            "SELECT DISTINCT SUM(id), MAX(page) FROM timed GROUP BY TUMBLE(pt, INTERVAL '1' HOUR)",
            "windows without keys",
        ),
    ],
)
def test_a_close_call_of_the_planner_is_a_gap(query, cause, tmp_path):
    job = only_job(read_queries(f'{TIMED}sql("INSERT INTO log {query}")', tmp_path, "2.3"))
    assert [cause in gap.cause for gap in job.gaps] == [True]


@pytest.mark.parametrize(
    ("definition", "keys", "doubted"),
    [
        ('sql("CREATE VIEW v AS {}")', "id, page", True),
        ('sql("CREATE VIEW v AS {}")', "page", False),
        ('t_env.create_temporary_view("v", t_env.sql_query("{}"))', "id, page", False),
    ],
)
def test_a_view_of_sessions_by_several_keys_is_a_gap(definition, keys, doubted, tmp_path):
    query = (
        f"SELECT COUNT(*) AS id, page FROM TABLE(SESSION(TABLE timed PARTITION BY ({keys}), "
        f"DESCRIPTOR(pt), INTERVAL '1' HOUR)) GROUP BY {keys}, window_start, window_end"
    )
    body = f'{TIMED}{definition.format(query)}\nsql("INSERT INTO log SELECT * FROM v")'
    job = only_job(read_queries(body, tmp_path))
    assert ["several partition keys" in gap.cause for gap in job.gaps] == [True] * doubted


def test_distinct_over_a_join_on_a_python_function_is_a_gap(tmp_path):
    body = """
    from pyflink.table.udf import udf
    t_env.create_temporary_function("next_id", udf(lambda n: n + 1, result_type="BIGINT"))
    sql("SELECT DISTINCT a.page, b.id FROM clicks a JOIN clicks b ON next_id(a.id) = b.id")
    """
    (gap,) = only_job(read_queries(body, tmp_path)).gaps
    assert "this DISTINCT" in gap.cause


def test_a_union_written_inside_a_window_function_gets_no_graph(tmp_path):
    both = "(SELECT * FROM timed UNION ALL SELECT * FROM timed)"
    query = f"SELECT id, page FROM TABLE(TUMBLE({both}, DESCRIPTOR(pt), INTERVAL '1' HOUR))"
    job_file = read_queries(f'{TIMED}sql("INSERT INTO log {query}")', tmp_path)
    assert not job_file.jobs
    assert "all but the first branch" in job_file.failures[0].cause


def test_thousands_of_unions_in_a_loop_are_all_followed(tmp_path):
    body = """
    clicks = pages = t_env.from_path("clicks")
    for number in range(5000):
        pages = pages.union_all(clicks.where(col("id") > number))
    pages.execute_insert("log")
    """
    job = only_job(read_queries(body, tmp_path))
    assert not job.gaps
    assert len(job.graph.vertices[-1].inputs) == 5001


def test_a_range_after_an_outer_join_is_doubted_and_not_refused_on_1_17(tmp_path):
    body = """
    sql("CREATE TABLE plain (id BIGINT) WITH ('connector'='filesystem', 'format'='csv')")
    sql('''INSERT INTO plain SELECT a.id FROM clicks a LEFT JOIN clicks b ON a.page = b.page
           WHERE b.id BETWEEN 1 AND 9 AND b.id IS NOT NULL''')
    """
    (gap,) = only_job(read_queries(body, tmp_path, version="1.17")).gaps
    assert "outer join" in gap.cause
