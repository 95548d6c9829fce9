"""Running the real command line, in process, on a project that a test has written out."""

import contextlib
import json
import textwrap
from itertools import pairwise
from pathlib import Path

from click.testing import CliRunner

from flinklint.cli.main import main

REPOSITORY = Path(__file__).parents[2]

HEAD = """\
from pyflink.common import WatermarkStrategy
from pyflink.datastream import StreamExecutionEnvironment
from pyflink.datastream.connectors.number_seq import NumberSequenceSource

env = StreamExecutionEnvironment.get_execution_environment()
env.set_parallelism(4)
ids = env.from_source(NumberSequenceSource(1, 9), WatermarkStrategy.no_watermarks(), "ids").uid("i")
"""
BODY_LINE = 8


def job(body):
    """A script whose `body` starts on BODY_LINE, and can use the stream `ids`."""
    return f"{HEAD}{textwrap.dedent(body).strip()}\nenv.execute('demo')\n"


NARROW = "ids.map(abs).set_parallelism(2).map(str).print()"  # one parallelism-mismatch
GOOD = job("ids.map(abs).print()")
BAD = job(NARROW)
HELPER = "def enrich(stream):\n    return stream.map(abs).set_parallelism(2)\n"
USER = job("from common.steps import enrich\nenrich(ids).map(str).print()")


def write(root, files):
    """Also makes `root` a project of its own, wherever it is."""
    (root / ".git").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def run(folder, *arguments, stdin=None, env=None):
    settings = {"NO_COLOR": None, "FORCE_COLOR": None, "FLINKLINT_DEBUG": None} | (env or {})
    with contextlib.chdir(folder):
        return CliRunner().invoke(
            main, list(map(str, arguments)), input=stdin, env=settings, catch_exceptions=False
        )


def report(folder, *arguments, **keywords):
    result = run(folder, "check", "--format", "json", *arguments, **keywords)
    assert result.exit_code in (0, 1), result.stderr
    return json.loads(result.stdout)


def found(folder, *arguments, **keywords):
    """The errors and warnings, each as (path, line, rule)."""
    findings = report(folder, *arguments, **keywords)["findings"]
    return [(f["path"], f["line"], f["rule"]) for f in findings if f["level"] != "note"]


def checked(folder, *arguments, **keywords):
    return [each["path"] for each in report(folder, *arguments, **keywords)["jobs"]]


def plan(*widths, secret="none"):
    """An execution plan: a line of operators, with a rebalance wherever the width changes."""
    nodes = [
        {"id": n, "type": f"step {n}", "pact": "Operator", "contents": secret, "parallelism": width}
        for n, width in enumerate(widths, 1)
    ]
    nodes[0]["pact"], nodes[-1]["pact"] = "Data Source", "Data Sink"
    for before, node in pairwise(nodes):
        strategy = "FORWARD" if before["parallelism"] == node["parallelism"] else "REBALANCE"
        node["predecessors"] = [{"id": before["id"], "ship_strategy": strategy, "side": "second"}]
    return json.dumps({"nodes": nodes})
