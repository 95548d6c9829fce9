"""Analysing a few lines of Table API or SQL."""

import textwrap

from conformance.sql import shape
from flinklint.report.graph.json_form import describe_graph
from tests.support.scripts import read

PRELUDE = """\
import socket
from pyflink.common import *
from pyflink.datastream import *
from pyflink.table import *
from pyflink.table.expressions import *
env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(4)
t_env = StreamTableEnvironment.create(env)
sql = t_env.execute_sql
sql("CREATE TABLE clicks (id BIGINT, page STRING) WITH ('connector' = 'datagen')")
sql("CREATE TABLE log (id BIGINT, page STRING) WITH ('connector' = 'print')")
unknown = socket.gethostname()
"""


def read_queries(body, tmp_path, version="1.20"):
    return read(PRELUDE + textwrap.dedent(body), tmp_path, version)


def only_job(job_file):
    assert not job_file.failures
    assert not job_file.rejections
    (job,) = job_file.jobs
    return job


def shape_of(job):
    return shape(describe_graph(job.graph))


def text_at(place):
    line = place.path.read_text(encoding="utf-8").splitlines()[place.line - 1]
    return line[place.column - 1 : place.end_column - 1]
