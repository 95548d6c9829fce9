"""`flinklint capture` under real PyFlink: `FLINK=1.20 pytest conformance/tests`."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from conformance import flinks
from tests.support import captures
from tests.support.captures import SAMPLES, findings
from tests.support.cli import HEAD, write

FLINK = os.environ.get("FLINK", "1.20")


def capture(folder, script, *arguments, **environment):
    recorder = flinks.recorder(FLINK)
    command = [sys.executable, "-m", "flinklint", "capture", script, "--python", recorder.python]
    return subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | recorder.environment | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )


def dump_of(result):
    assert result.returncode == 0, result.stderr
    dump = json.loads(result.stdout)
    captures.validate(dump)
    return dump


def test_a_datastream_job_gets_the_findings_of_its_script(tmp_path):
    for name in ("orders.py", "order_steps.py"):
        shutil.copy(SAMPLES / name, write(tmp_path, {}))
    result = capture(tmp_path, "orders.py", "-o", "dumps/orders.json")
    assert result.returncode == 0, result.stderr
    expected = findings(tmp_path, "orders.py", "--flink-version", FLINK)
    assert findings(tmp_path, "dumps/orders.json") == expected != []
    assert {path.name for path in tmp_path.glob("[!.]*")} == {
        "dumps",
        "orders.py",
        "order_steps.py",
    }


def test_sql_jobs_are_captured_without_their_credentials():
    result = capture(SAMPLES, "credentials.py")
    assert len(dump_of(result)["jobs"]) == 2
    assert "hunter2" not in result.stdout + result.stderr


SUBMISSIONS = f"""\
import sys
from pyflink.common import Encoder
from pyflink.datastream.connectors.file_system import FileSink
from pyflink.table import StreamTableEnvironment
{HEAD}
print("noise")
ids.sink_to(FileSink.for_row_format("out", Encoder.simple_string_encoder()).build())
env.execute(sys.argv[1])
ids.print()
env.execute_async("async").get_job_execution_result().result()
with ids.map(str).execute_and_collect("collect") as rows:
    assert list(rows) == []
t_env = StreamTableEnvironment.create(env)
t_env.execute_sql("CREATE TABLE t (n INT) WITH ('connector' = 'blackhole')")
table = t_env.sql_query("SELECT 1")
table.execute().print()
table.execute_insert("t").wait()
t_env.create_statement_set().add_insert("t", table).execute()
ids.print()
env._j_stream_execution_environment.execute("through Java")
"""


def test_every_kind_of_submission_is_taken_and_none_is_run(tmp_path):
    result = capture(write(tmp_path, {"job.py": SUBMISSIONS}), "job.py", "--", "from argv")
    names = [job["name"] for job in dump_of(result)["jobs"]]
    assert (names[:3], len(names), names[-1]) == (
        ["from argv", "async", "collect"],
        7,
        "through Java",
    )
    assert not (tmp_path / "out").exists()
    assert "noise" in result.stderr


def test_a_plan_counts_as_the_job_and_a_rejection_is_found_at_its_line(tmp_path):
    script = f'{HEAD}ids.print().uid("i")\nprint(env.get_execution_plan())\n'
    result = capture(write(tmp_path, {"job.py": script}), "job.py", "-o", "job.json")
    assert "Flink rejects the job" in result.stderr
    assert [(path, rule) for path, *_, rule in findings(tmp_path, "job.json")] == [
        ("job.py", "job-rejected")
    ]


LISTENERS = f"""\
import os, pathlib
{HEAD}
from pyflink.java_gateway import get_gateway
jvm = get_gateway().jvm.java.lang.management.ManagementFactory.getRuntimeMXBean().getName()
ids.map(str).print()
env.execute()
folders = [pathlib.Path(f"/proc/{{pid}}/fd") for pid in (os.getpid(), jvm.split("@")[0])]
own = {{os.readlink(fd) for folder in folders for fd in folder.iterdir() if fd.is_symlink()}}
for table in pathlib.Path("/proc/net").glob("tcp*"):
    for row in map(str.split, table.read_text().splitlines()[1:]):
        if f"socket:[{{row[9]}}]" in own:
            print("socket", row[1].split(":")[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_every_socket_is_on_the_loopback_interface(tmp_path):
    result = capture(write(tmp_path, {"job.py": LISTENERS}), "job.py")
    addresses = [line[7:] for line in result.stderr.splitlines() if line.startswith("socket ")]
    assert addresses, result.stderr
    assert all(address.endswith("0100007F") for address in addresses)


UNEVEN = """\
env = StreamExecutionEnvironment.get_execution_environment()
env.from_collection([1]).forward().print()
env.execute()
"""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("ids.set_parallelism(0)", "job.py:8: The script failed before it submitted a job."),
        (UNEVEN, "Give the real one with -p."),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("ids.print(", "SyntaxError"),
        ("ids.print()", "The script ended without submitting a job."),
    ],
)
def test_a_script_that_gives_no_job_gets_one_message(tmp_path, body, message):
    result = capture(write(tmp_path, {"job.py": HEAD + body}), "job.py")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_missing_java_gets_one_message(tmp_path):
    result = capture(write(tmp_path, {"job.py": HEAD}), "job.py", JAVA_HOME=str(tmp_path))
    assert result.returncode == 2
    assert "PyFlink could not start Java" in result.stderr
    assert "Traceback" not in result.stderr
