import os
import textwrap

import pytest

from flinklint.analysis import inputs, workers
from tests.support.cli import BAD, GOOD, HELPER, USER, checked, found, job, plan, report, run, write

IN_HELPER = [("common/steps.py", 2, "parallelism-mismatch")]
FRAMEWORK = "def run(width):\n" + "".join(
    f"    {line}\n"
    for line in job("ids.map(abs).set_parallelism(width).map(str).print()").split("\n")
)


def test_a_folder_gives_its_jobs_and_passes_over_the_rest(tmp_path):
    files = {
        "a b/ü job.py": GOOD,
        "tool.py": "print 'Python 2, and nothing to do with Flink'",
        "package.json": '{"name": "x"',
        "schema.sql": "CREATE TABLE t (a int);",
        "plans/plan.json": plan(2, 2),
        "plans/0123456789abcdef0123456789abcdef": plan(2, 2),
    }
    assert checked(write(tmp_path, files)) == [
        "a b/ü job.py", "plans/0123456789abcdef0123456789abcdef", "plans/plan.json",
    ]  # fmt: skip
    assert found(tmp_path) == []


def test_ignored_and_foreign_folders_are_left_out(tmp_path):
    skipped = ["build/a.py", "src/x_gen.py", "src/old/a.py", ".tox/a.py", "py/lib/a.py", "mine.py"]
    files = dict.fromkeys([*skipped, "src/keep_gen.py", "old/a.py"], GOOD) | {
        ".gitignore": "\ufeffbuild/\r\n*_gen.py\r\n!\r\n[z-a]\r\n",
        ".git/info/exclude": "mine.py",
        "src/.gitignore": "!keep_gen.py\n/old\n",
        "py/pyvenv.cfg": "",
    }
    assert checked(write(tmp_path, files)) == ["old/a.py", "src/keep_gen.py"]
    assert checked(tmp_path / "src") == ["keep_gen.py"]
    assert checked(tmp_path, "build", "mine.py") == ["build/a.py", "mine.py"]


def test_exclude_holds_for_named_files_only_when_forced(tmp_path):
    write(tmp_path, {"flinklint.toml": 'exclude = ["./legacy"]', "legacy/a.py": GOOD, "b.py": GOOD})
    assert checked(tmp_path) == ["b.py"]
    assert checked(tmp_path, "legacy/a.py") == ["legacy/a.py"]
    assert checked(tmp_path, "--force-exclude", "legacy/a.py", "b.py") == ["b.py"]


def test_links_cause_no_loop_and_no_second_report(tmp_path):
    root = write(tmp_path / "project", {"jobs/a.py": GOOD})
    (tmp_path / "outside.py").write_text(BAD)
    links = {"jobs/up": "..", "loop.py": "loop.py", "b.py": "jobs/a.py", "c.py": "../outside.py"}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.py")
    assert checked(root) == ["jobs/a.py"]
    assert run(root, "check", "loop.py").exit_code == 2


def test_what_cannot_be_opened_is_a_finding(tmp_path, monkeypatch):
    write(tmp_path, {"locked/a.py": GOOD, "secret.py": GOOD, "b.py": GOOD})

    def denying(function):  # permissions do not hold for root
        def denied(path, *arguments, **keywords):
            if str(path).endswith(("locked", "secret.py")):
                raise PermissionError(13, "Permission denied")
            return function(path, *arguments, **keywords)

        return denied

    monkeypatch.setattr(os, "scandir", denying(os.scandir))
    monkeypatch.setattr(os, "open", denying(os.open))
    monkeypatch.setattr(type(tmp_path), "read_bytes", denying(type(tmp_path).read_bytes))
    assert found(tmp_path) == [(name, 1, "unreadable-input") for name in ("locked", "secret.py")]
    assert checked(tmp_path) == ["b.py"]


def test_bad_named_files_are_findings_and_the_rest_is_checked(tmp_path):
    files = {"a.py": "x = 1\ndef f(:\n", "b.jar": b"PK\3\4\0\xff", "c.py": BAD, "d.py": "x = 1"}
    assert found(write(tmp_path, files), *files) == [
        ("a.py", 2, "unreadable-input"),
        ("b.jar", 1, "unreadable-input"),
        ("c.py", 8, "parallelism-mismatch"),
    ]
    assert found(tmp_path, "--skip-unrelated", *files) == [("c.py", 8, "parallelism-mismatch")]


def test_one_helper_in_fifty_jobs_is_one_finding(tmp_path):
    write(tmp_path, {f"jobs/j{n:02}.py": USER for n in range(50)} | {"common/steps.py": HELPER})
    (finding,) = [f for f in report(tmp_path)["findings"] if f["level"] == "warning"]
    assert (finding["path"], len(finding["jobs"])) == ("common/steps.py", 50)
    assert [(call["path"], call["line"]) for call in finding["calls"]] == [("jobs/j00.py", 9)]


@pytest.mark.parametrize("named", ["common/steps.py", "common"])
def test_a_helper_stands_for_the_jobs_that_import_it(tmp_path, named):
    files = {
        "common/steps.py": HELPER,
        "common/__init__.py": "from . import (\n    steps,\n)",
        "direct.py": USER,
        "indirect.py": job("import common\ncommon.steps.enrich(ids).map(str).print()"),
        "other/steps.py": HELPER,
        "other/namesake.py": job("from steps import enrich\nenrich(ids).map(str).print()"),
        "unrelated.py": BAD,
    }
    assert checked(write(tmp_path, files), named) == ["direct.py", "indirect.py"]
    assert found(tmp_path, named) == IN_HELPER


def test_a_syntax_error_in_a_helper_is_reported_once(tmp_path):
    write(tmp_path, {"common/steps.py": "def enrich(:", "a.py": USER, "b.py": USER})
    for arguments in ([], ["--skip-unrelated", "common/steps.py"]):
        assert found(tmp_path, *arguments) == [("common/steps.py", 1, "unreadable-input")]


@pytest.mark.parametrize("bystanders", [0, 40])
def test_a_job_need_not_mention_pyflink(tmp_path, bystanders):
    files = {f"tool{n}.py": "import os" for n in range(bystanders)} | {
        "lib/framework.py": FRAMEWORK,
        "widths.py": "WIDTH = 2",
        "jobs/plain.py": "from lib.framework import run\nfrom widths import WIDTH\nrun(WIDTH)",
        "jobs/hacked.py": "import os, sys\nsys.path.append(os.path.dirname(__file__) + '/../lib')\n"
        "import framework\nframework.run(4)",
    }
    hack = files["jobs/hacked.py"].split("\n")
    files |= {
        "jobs/paths.py": "\n".join(hack[:2]),
        "jobs/a.py": "\n".join(["import paths", *hack[2:]]),
    }
    jobs = ["jobs/a.py", "jobs/hacked.py", "jobs/plain.py"]
    assert checked(write(tmp_path, files)) == checked(tmp_path, "jobs") == jobs
    assert checked(tmp_path, *jobs) == checked(tmp_path, "lib/framework.py") == jobs
    assert checked(tmp_path, "widths.py") == ["jobs/plain.py"]


def test_only_scripts_that_can_reach_pyflink_are_evaluated(tmp_path, monkeypatch):
    files = {f"app/m{n}.py": f"import types, steps, app.m{n + 1}" for n in range(40)} | {
        "app/known.py": "PACKAGES = ['pyflink']  # import pyflink",
        "app/m40.py": "from . import known",
        "flink/steps.py": "import pyflink",
        "lib/types.py": "import pyflink",
    }
    read = []
    monkeypatch.setattr(inputs, "read_job_file", lambda path, *_, **__: read.append(path.name))
    run(write(tmp_path, files), "check")
    assert read == ["steps.py", "types.py"]


def test_a_job_saved_as_utf_16_is_not_passed_over(tmp_path):
    assert found(write(tmp_path, {"a.py": GOOD.encode("utf-16")})) == [
        ("a.py", 1, "unreadable-input")
    ]


def test_a_file_that_a_job_reads_or_is_deployed_by_stands_for_that_job(tmp_path):
    body = """
        import json, pathlib
        width = json.loads((pathlib.Path(__file__).parent / "conf" / "a.json").read_text())["n"]
        ids.map(abs).set_parallelism(width).map(str).print()
    """
    files = {"reads.py": job(body), "conf/a.json": '{"n": 2}', "conf/b.json": "{}"}
    files |= {"team/job.py": GOOD, "team/flinklint.toml": "slots = 9"}
    assert checked(write(tmp_path, files), "conf/a.json") == ["reads.py"]
    assert checked(tmp_path, "team/flinklint.toml") == ["team/job.py"]
    assert found(tmp_path, "conf/b.json") == [("conf/b.json", 1, "unreadable-input")]
    assert found(tmp_path, "--skip-unrelated", "conf/b.json") == []


def test_builders_are_called_only_in_a_named_module_that_no_job_imports(tmp_path):
    write(tmp_path, {"framework.py": FRAMEWORK.replace("(width).map", "(2).map")})
    assert checked(tmp_path) == []
    assert found(tmp_path, "framework.py") == [("framework.py", 9, "parallelism-mismatch")]
    write(tmp_path, {"job.py": "import framework\nframework.run(4)"})
    assert checked(tmp_path, "framework.py") == ["job.py"]


def test_streams_that_another_script_submits_are_not_dead(tmp_path):
    streams = GOOD.replace("env.execute('demo')", "")
    write(tmp_path, {"streams.py": streams})
    assert [rule for *_, rule in found(tmp_path)] == ["dead-stream"]
    write(tmp_path, {"job.py": "from streams import env\nenv.execute()"})
    assert found(tmp_path) == found(tmp_path, "streams.py") == []


def test_env_and_job_args_change_the_result(tmp_path):
    body = """
        import os, sys
        width = int(sys.argv[1] if len(sys.argv) > 1 else os.getenv("WIDTH", "4"))
        ids.map(abs).set_parallelism(width).map(str).print()
    """
    write(tmp_path, {"job.py": job(body)})
    assert found(tmp_path, env={"WIDTH": "2"}) == []
    narrow = [("job.py", 10, "parallelism-mismatch")]
    assert found(tmp_path, "--env", "WIDTH=2") == found(tmp_path, "--job-args", "2 x") == narrow


@pytest.mark.parametrize("method", sorted({workers.START_METHOD, "spawn"}))
def test_all_cores_give_the_bytes_of_one(tmp_path, monkeypatch, method):
    monkeypatch.setattr(workers, "START_METHOD", method)
    settings = "flink-conf = 'config.yaml'\nexclude = ['j1.py']\n[[overrides]]\npaths = 'j*'"
    write(tmp_path, {"flinklint.toml": settings, "config.yaml": "parallelism.default: 2"})
    files = {f"j{n}.py": [USER, BAD, GOOD, "import pyflink\n("][n % 4] for n in range(28)}
    write(tmp_path, files | {"common/steps.py": HELPER})
    serial, parallel = (run(tmp_path, "check", "--workers", n).stdout for n in (1, 2))
    assert serial == parallel
    assert "Checked 20 jobs" in serial


JOB_AND_HELPER = f"""\
{HELPER}
if __name__ == "__main__":
{textwrap.indent(GOOD, "    ")}"""


def test_a_hook_checks_the_jobs_that_import_a_staged_job(tmp_path):
    write(tmp_path, {"common/steps.py": JOB_AND_HELPER, "user.py": USER, "other.py": BAD})
    assert checked(tmp_path, "common/steps.py") == ["common/steps.py"]
    assert checked(tmp_path, "--skip-unrelated", "common/steps.py") == [
        "common/steps.py",
        "user.py",
    ]


def test_a_comment_in_a_job_is_not_unused_if_an_importer_needs_it(tmp_path):
    steps = JOB_AND_HELPER.replace("(2)", "(2)  # flinklint: ignore[parallelism-mismatch]")
    write(tmp_path, {"common/steps.py": steps, "user.py": USER})
    assert found(tmp_path, "common/steps.py") == found(tmp_path) == []
    (tmp_path / "user.py").unlink()
    assert found(tmp_path, "common/steps.py") == [("common/steps.py", 2, "unused-suppression")]
