"""The rules on Table API and SQL jobs, and where their findings point."""

import pytest

from flinklint.files import ProjectFiles
from flinklint.frontend.script import read_script
from flinklint.rules.registry import RULES
from flinklint.rules.run import findings_in
from tests.support.scripts import deployment
from tests.support.tables import only_job, read_queries, text_at

FILES = "'connector' = 'filesystem', 'path' = '/out', 'format' = 'json'"
KEYED = (
    "CREATE TABLE best (id BIGINT PRIMARY KEY NOT ENFORCED, n BIGINT) WITH ('connector'='print')"
)
COLLIDING = "INSERT INTO best SELECT id, COUNT(*) FROM clicks GROUP BY id, page"


def found(job_file):
    return [(f.rule, text_at(f.primary.place)) for f in findings_in(job_file, RULES)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            '''
            sql("""CREATE TABLE narrow (id BIGINT, page STRING)
                   WITH ('connector' = 'print', 'sink.parallelism' = '2')""")
            sql("INSERT INTO narrow SELECT * FROM clicks")
            ''',
            [("parallelism-mismatch", "'sink.parallelism'")],
        ),
        (
            """sql("SELECT id FROM clicks /*+ OPTIONS('scan.parallelism' = '2') */")""",
            [("parallelism-mismatch", "'scan.parallelism'")],
        ),
        (
            'sql(f"""INSERT INTO log -- for {unknown}\n SELECT COUNT(*), MAX(page) FROM clicks""")',
            [("serial-bottleneck", "COUNT")],
        ),
        (
            "t_env.from_path('clicks').order_by(col('id')).fetch(3).execute_insert('log')",
            [("serial-bottleneck", "order_by")],
        ),
        (
            """
            env.disable_operator_chaining()
            sql("INSERT INTO log SELECT * FROM clicks")
            """,
            [
                ("chain-break", "disable_operator_chaining"),
                ("incomplete-analysis", "disable_operator_chaining"),
            ],
        ),
        (
            """
            t_env.get_config().set("table.exec.resource.default-parallelism", "6")
            sql("INSERT INTO log SELECT * FROM clicks")
            """,
            [("ineffective-setting", "set_parallelism")],
        ),
        (
            """
            from pyflink.datastream.connectors.number_seq import NumberSequenceSource as Numbers
            ids = env.from_source(Numbers(1, 9), WatermarkStrategy.no_watermarks(), "n").uid("n")
            ids = ids.rebalance().map(abs, Types.LONG()).set_parallelism(1)
            ids = ids.slot_sharing_group("gpu")
            t_env.create_temporary_view("ids", ids)
            sql("INSERT INTO log SELECT COUNT(*), 'ids' FROM ids GROUP BY f0")
            """,
            [("slot-group-split", "slot_sharing_group")],
        ),
        (
            f"""
            env.enable_checkpointing(1000)
            sql("CREATE TABLE files (id BIGINT, page STRING) WITH ({FILES})")
            sql("INSERT INTO files SELECT * FROM clicks")
            sql("INSERT INTO log SELECT COUNT(*), page FROM clicks GROUP BY page")
            sql("INSERT INTO log VALUES (1, 'a')")
            sql("SELECT * FROM clicks").print()
            """,
            [],
        ),
    ],
)
def test_findings(body, expected, tmp_path):
    assert sorted(found(read_queries(body, tmp_path))) == expected


def test_a_finding_points_into_the_sql_file_that_the_script_reads(tmp_path):
    (tmp_path / "total.sql").write_text("INSERT INTO log\nSELECT MAX(id), 'top' FROM clicks;\n")
    (finding,) = findings_in(read_queries("sql(open('total.sql').read())", tmp_path), RULES)
    assert finding.primary.place[:3] == (tmp_path / "total.sql", 2, 8)


def test_a_collision_is_refused_only_by_a_pinned_release(tmp_path):
    pinned = read_queries(f'sql("{KEYED}")\nsql("{COLLIDING}")', tmp_path, "2.3")
    assert found(pinned) == [("job-rejected", "INSERT")]

    unpinned = deployment("2.3")._replace(pinned=None)
    job = only_job(read_script(tmp_path / "job.py", ProjectFiles(tmp_path), unpinned))
    assert "SinkMaterializer" in job.graph.vertices[-1].name


def test_nothing_is_refused_on_the_strength_of_an_unknown(tmp_path):
    body = f"""
        sql("CREATE TABLE files (id BIGINT, page STRING) WITH ({FILES})")
        sql("INSERT INTO files SELECT COUNT(*), page FROM elsewhere GROUP BY page")
    """
    job = only_job(read_queries(body, tmp_path))
    assert any("Flink refuses it" in gap.cause for gap in job.gaps)


@pytest.mark.parametrize(("width", "rests_on_defaults"), [("{width}", True), ("2", False)])
def test_only_an_option_that_is_filled_in_rests_on_defaults(width, rests_on_defaults, tmp_path):
    body = f"""
        import os
        width, prefix = os.getenv("WIDTH", "2"), os.getenv("PREFIX", "out")
        sql(f'''CREATE TABLE narrow (id BIGINT, page STRING) WITH ('connector' = 'print',
                'print-identifier' = '{{prefix}}', 'sink.parallelism' = '{width}')''')
        sql("INSERT INTO narrow SELECT * FROM clicks")
    """
    (finding,) = findings_in(read_queries(body, tmp_path), RULES)
    assert any("WIDTH" in each.text for each in finding.assumptions) == rests_on_defaults
