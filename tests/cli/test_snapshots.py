"""The real command's whole output. After a change that is meant, run with UPDATE_SNAPSHOTS=1."""

import os
import shutil

import pytest

from tests.support.cli import REPOSITORY, plan, run, write

FIXTURES = REPOSITORY / "fixtures/cli"
COMMANDS = {
    "text": "check",
    "concise": "check --format concise",
    "github": "check --format github",
    "statistics": "check --statistics",
    "clean": "check jobs/audit.py",
    "helper": "check shop/steps.py",
    "dumps": "check plans",
}


@pytest.mark.parametrize("name", COMMANDS)
def test_the_output_is_as_recorded(tmp_path, name):
    shutil.copytree(FIXTURES / "shop", tmp_path, dirs_exist_ok=True)
    if name == "dumps":
        write(tmp_path, {"plans/even.json": plan(2, 2), "plans/narrow.json": plan(4, 2, 4, 4)})
    result = run(write(tmp_path, {}), *COMMANDS[name].split())
    output = f"$ flinklint {COMMANDS[name]}\n{result.output}(exit status {result.exit_code})\n"
    snapshot = FIXTURES / f"snapshots/{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(output, encoding="utf-8")
    assert output == snapshot.read_text(encoding="utf-8")
