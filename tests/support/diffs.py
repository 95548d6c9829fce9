"""Comparing two scripts that a test has written out."""

import json
import subprocess
import textwrap

from tests.support.cli import run, write
from tests.support.scripts import PRELUDE

KEYED = "numbers().uid('ids').key_by(abs).map(str)"


def script(body, parallelism=2):
    """Its `body` starts on line 8."""
    width = f"env.set_parallelism({parallelism})" if parallelism else ""
    return f"{PRELUDE}{width}\n{textwrap.dedent(body).strip()}\nenv.execute()\n"


def compared(folder, old, new, *arguments):
    """The exit status and the JSON report."""
    write(folder, {"old.py": old, "new.py": new})
    return diff(folder, "old.py", "new.py", *arguments)


def diff(folder, *arguments):
    result = run(folder, "diff", "--format", "json", *arguments)
    assert result.exit_code in (0, 1), result.stderr
    return result.exit_code, json.loads(result.stdout)


def verdicts(report):
    return [job["verdict"] for job in report["jobs"]]


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def committed(folder, files):
    write(folder, files)
    for command in (("init",), ("add", "--all"), ("commit", "--message", "Start")):
        git(folder, *command)
    return folder
