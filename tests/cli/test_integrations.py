"""The hooks and the action, with their own command lines run on a real repository."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.cli import BAD, GOOD, HELPER, REPOSITORY, USER, plan, run, write

HOOKS = {
    hook["id"]: hook for hook in yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
}
STEPS = yaml.safe_load((REPOSITORY / "action.yml").read_text())["runs"]["steps"]
RENAMED_UID = GOOD.replace('uid("i")', 'uid("j")')


def git(root, *arguments):
    identity = ("-c", "user.name=t", "-c", "user.email=t@example.org")
    subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    files = {"a job.py": GOOD, "user.py": USER, "common/steps.py": HELPER.replace("(2)", "(4)")}
    root = write(tmp_path / "repository", files)
    git(root, "init", "--initial-branch=main")
    git(root, "add", ".")
    git(root, "commit", "-m", "First")
    return root


@pytest.mark.parametrize(
    ("hook", "staged", "status"),
    [
        ("flinklint", {"new.py": GOOD, "package.json": "{}", "v1.sql": "VACUUM;", "t.py": "("}, 0),
        ("flinklint", {"a job.py": BAD}, 1),
        ("flinklint", {"common/steps.py": HELPER}, 1),
        ("flinklint", {"flinklint.toml": "slots = 1"}, 1),
        ("flinklint", {"flinklint.toml": "exclude = ['new.py']", "new.py": BAD}, 0),
        (
            "flinklint-dumps",
            {"plan.json": plan(2, 2), "notes.txt": "hello", "tsconfig.json": "{,"},
            0,
        ),
        ("flinklint-dumps", {"plan.json": plan(4, 2, 4, 4)}, 1),
        ("flinklint-diff", {"a job.py": GOOD + "# more\n", "package.json": "{}"}, 0),
        ("flinklint-diff", {"a job.py": RENAMED_UID}, 1),
    ],
)
def test_hooks(repository, hook, staged, status):
    assert HOOKS[hook]["require_serial"]
    assert all(re.search(HOOKS[hook]["files"], name) for name in staged)
    result = run(write(repository, staged), *HOOKS[hook]["entry"].split()[1:], *staged)
    assert result.exit_code == status, result.output


def test_no_input_is_pasted_into_a_script_and_the_failure_comes_last():
    assert not any("${{" in step.get("run", "") for step in STEPS)
    assert "upload-sarif" in STEPS[-2]["uses"]
    assert STEPS[-1]["run"] == 'exit "$STATUS"'


def action(repository, **inputs):
    """The outputs of the step that runs flinklint, its log, and the job summary."""
    temp = repository.parent
    (temp / "flinklint").mkdir()
    (temp / "flinklint/bin").symlink_to(Path(sys.executable).parent)
    files = {"GITHUB_OUTPUT": temp / "outputs", "GITHUB_STEP_SUMMARY": temp / "summary"}
    files["GITHUB_STEP_SUMMARY"].touch()
    step = next(step for step in STEPS if step.get("id") == "run")
    env = {"PATH": os.environ["PATH"], "RUNNER_TEMP": temp, "GITHUB_BASE_REF": "main", **files}
    env |= dict.fromkeys(step["env"], "") | inputs
    command = ["bash", "-eo", "pipefail", "-c", step["run"]]
    log = subprocess.run(
        command, cwd=repository, env=env, check=True, capture_output=True, text=True
    )
    outputs, summary = (path.read_text() for path in files.values())
    return dict(line.split("=", 1) for line in outputs.splitlines()), log.stdout, summary


needs_bash = pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")


@needs_bash
def test_the_action_writes_sarif_and_keeps_the_status_for_later(repository):
    write(repository, {"a job.py": BAD})
    arguments = "--job-args '--name $(touch ran) `touch ran`'"
    outputs, log, _ = action(repository, PATHS='"a job.py"\nuser.py', ARGS=arguments, UPLOAD="true")
    assert outputs["status"] == "1"
    assert "a%20job.py" in Path(outputs["sarif-file"]).read_text()
    assert log.startswith("::stop-commands::")
    assert not (repository / "ran").exists()


@needs_bash
def test_the_action_fetches_the_base_branch_for_diff(repository):
    git(repository, "remote", "add", "origin", repository.as_uri())
    write(repository, {"a job.py": RENAMED_UID})
    outputs, _, summary = action(repository, PATHS=".", UPLOAD="false", DIFF="true")
    assert outputs == {"status": "1"}
    assert "state-lost" in summary
