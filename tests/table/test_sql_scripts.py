"""Scripts for the SQL client, and mutations of them."""

import random
from pathlib import Path

import pytest

from flinklint.errors import UnreadableInput
from flinklint.files import ProjectFiles
from flinklint.frontend.table.sql_script import read_sql_script
from flinklint.job import Form
from tests.support.scripts import deployment
from tests.support.tables import only_job, shape_of, text_at

EXAMPLE = (Path(__file__).parents[2] / "examples" / "page_views.sql").read_text(encoding="utf-8")
TABLES = """
CREATE TABLE clicks (id BIGINT, page STRING) WITH ('connector' = 'datagen');
CREATE TABLE log (id BIGINT, page STRING) WITH ('connector' = 'print');
"""
COPY = "INSERT INTO log SELECT * FROM clicks;\n"


def read_sql(content, tmp_path):
    path = tmp_path / "job.sql"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_sql_script(path, ProjectFiles(tmp_path), deployment())


def test_each_insert_is_a_job_under_the_options_set_so_far(tmp_path):
    script = f"""{TABLES}
        SET 'parallelism.default' = '3'; {COPY}
        SET parallelism.default=5; SET 'pipeline.name' = 'second; job'; {COPY}
        RESET; SHOW TABLES; {COPY}
    """
    jobs = read_sql(script, tmp_path).jobs
    assert [shape_of(job) for job in jobs] == [["()p3"], ["()p5"], ["()pP"]]
    assert (jobs[1].graph.name, jobs[1].form) == ("second; job", Form.SQL_SCRIPT)


@pytest.mark.parametrize("opening", ["BEGIN STATEMENT SET;", "EXECUTE STATEMENT SET BEGIN"])
def test_a_statement_set_is_one_job(opening, tmp_path):
    second = "INSERT INTO log SELECT CASE WHEN id > 1 THEN 1 END, page FROM clicks;"
    job = only_job(read_sql(f"{TABLES}{opening} {COPY} {second} END;", tmp_path))
    assert job.graph.vertices[0].name.count("Sink: log") == 2


def test_statements_after_an_unreadable_one_are_still_checked(tmp_path):
    job_file = read_sql(f"{TABLES}SELEC 1;\n{COPY}", tmp_path)
    assert len(job_file.jobs) == 1
    assert [text_at(gap.origin.place) for gap in job_file.failures] == ["SELEC"]


def test_a_template_variable_is_unknown_rather_than_wrong(tmp_path):
    job = only_job(read_sql(f"{TABLES}SET 'parallelism.default' = '${{WIDTH}}';{COPY}", tmp_path))
    assert shape_of(job) == ["()p?"]


@pytest.mark.parametrize("saved", [EXAMPLE.replace("\n", "\r\n"), "\ufeff" + EXAMPLE])
def test_line_ends_and_a_byte_order_mark_change_nothing(saved, tmp_path):
    def outline(content):
        job = only_job(read_sql(content, tmp_path))
        return shape_of(job), [node.origin.place for node in job.graph.stream_graph.nodes]

    assert outline(saved) == outline(EXAMPLE)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(UnreadableInput, match="not UTF-8"):
        read_sql(EXAMPLE.encode("utf-16"), tmp_path)


def test_a_mutated_script_gives_an_answer_and_no_exception(tmp_path):
    generator, outcomes = random.Random(8), set()
    for _ in range(150):
        words = EXAMPLE.replace("(", " ( ").replace(")", " ) ").split(" ")
        for _ in range(generator.randint(1, 3)):
            words[generator.randrange(len(words))] = generator.choice([*words, "", "'", "*"])
        job_file = read_sql(" ".join(words), tmp_path)
        outcomes.add((bool(job_file.jobs), bool(job_file.failures)))
    assert {(True, False), (False, True)} <= outcomes
