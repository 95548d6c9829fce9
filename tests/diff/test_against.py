import os

import pytest

from tests.support.cli import run, write
from tests.support.diffs import KEYED, committed, diff, git, script

HELPER = "def finish(stream):\n    stream.print()\n"
NARROW_HELPER = HELPER.replace("print()", "print().set_parallelism(1)")
USER = script(f"from common.sinks import finish\nfinish({KEYED})")
OTHER = script("numbers('other').print()")


@pytest.fixture
def repository(tmp_path):
    files = {
        "common/sinks.py": HELPER,
        "jobs/user.py": USER,
        "jobs/other.py": OTHER,
        "README": "Hi",
    }
    return committed(tmp_path, files)


def against(folder, *arguments, ref="HEAD"):
    status, report = diff(folder, "--against", ref, *arguments)
    return status, [(job["old_path"], job["new_path"], job["verdict"]) for job in report["jobs"]]


USER_FAILS = (1, [("jobs/user.py", "jobs/user.py", "fails")])


def test_a_change_that_touches_no_job(repository):
    write(repository, {"README": "Hello", "tool.py": "def broken(:"})
    os.utime(repository / "jobs/user.py", (1, 1))
    assert against(repository) == (0, [])
    assert against(repository, "README", "tool.py") == (0, [])


@pytest.mark.parametrize(
    "paths", [(), ("common/sinks.py",), ("jobs/user.py",), ("jobs",), ("common",)]
)
def test_the_jobs_that_use_a_changed_helper_are_found(repository, paths):
    write(repository, {"common/sinks.py": NARROW_HELPER})
    assert against(repository, *paths) == USER_FAILS
    assert against(repository, "jobs/other.py") == (0, [])


def test_so_are_those_that_import_another_job(tmp_path):
    base = (
        HELPER + "if __name__ == '__main__':\n" + "".join(f"    {x}\n" for x in OTHER.splitlines())
    )
    committed(tmp_path, {"base.py": base, "user.py": USER.replace("common.sinks", "base")})
    write(tmp_path, {"base.py": base.replace(HELPER, NARROW_HELPER)})
    assert ("user.py", "user.py", "fails") in against(tmp_path)[1]


def test_nothing_in_the_checkout_is_touched(repository):
    write(repository, {"common/sinks.py": NARROW_HELPER})
    os.utime(repository / "README", (1, 1))

    def snapshot():
        return {path: path.read_bytes() for path in repository.rglob("*") if path.is_file()}

    before = snapshot()
    against(repository)
    assert snapshot() == before


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("width.json", "2", "1"),
        ("flinklint.toml", "", '[configuration]\n"pipeline.max-parallelism" = 720\n'),
    ],
)
def test_files_that_a_job_reads_or_is_deployed_by_come_from_the_revision(tmp_path, name, old, new):
    body = f"import json\n{KEYED}.print().set_parallelism(json.load(open('width.json')))"
    committed(tmp_path, {"job.py": script(body), "width.json": "2", name: old})
    write(tmp_path, {name: new})
    assert against(tmp_path) == (1, [("job.py", "job.py", "fails")])


def test_a_file_that_git_ignores_is_the_same_in_both(tmp_path):
    job = script(f"from local import WIDTH\n{KEYED}.print().set_parallelism(WIDTH)")
    committed(tmp_path, {"job.py": job, "local.py": "WIDTH = 1", ".gitignore": "local.py"})
    write(tmp_path, {"job.py": job + "# A comment.\n"})
    assert against(tmp_path) == (0, [("job.py", "job.py", "restores")])


@pytest.mark.parametrize("staged", [False, True])
def test_renames_are_followed(repository, staged):
    (repository / "jobs/user.py").unlink()
    (repository / "common/sinks.py").unlink()
    write(
        repository,
        {"a b/é.py": USER.replace("common.", "shared."), "shared/sinks.py": NARROW_HELPER},
    )
    if staged:
        git(repository, "add", "--all")
    assert against(repository, "a b/é.py") == (1, [("jobs/user.py", "a b/é.py", "fails")])


def test_new_and_deleted_jobs(repository):
    (repository / "jobs/other.py").unlink()
    assert against(repository) == (0, [("jobs/other.py", None, "removed_job")])
    assert against(repository, "jobs/other.py")[1] == [("jobs/other.py", None, "removed_job")]
    git(repository, "commit", "--all", "--message", "Remove")
    write(repository, {"fresh.py": OTHER})
    assert against(repository) == (0, [(None, "fresh.py", "new_job")])


def test_a_helper_that_no_longer_parses_fails_its_jobs(repository):
    write(repository, {"common/sinks.py": "def finish(:\n"})
    assert against(repository) == (1, [("jobs/user.py", "jobs/user.py", "cannot_tell")])


def test_a_job_that_did_not_parse_in_the_revision(repository):
    write(committed(repository, {"jobs/user.py": USER + "def broken(:"}), {"jobs/user.py": USER})
    assert against(repository) == (1, [("jobs/user.py", "jobs/user.py", "cannot_tell")])


def test_an_earlier_commit_from_a_subfolder(repository):
    committed(repository, {"common/sinks.py": NARROW_HELPER})
    assert against(repository) == (0, [])
    assert against(repository / "jobs", ref="HEAD~1") == (1, [("user.py", "user.py", "fails")])


def test_a_link_that_points_elsewhere_now(tmp_path):
    (tmp_path / "common").mkdir()
    (link := tmp_path / "common/sinks.py").symlink_to("wide.py")
    committed(
        tmp_path,
        {"common/wide.py": HELPER, "common/narrow.py": NARROW_HELPER, "jobs/user.py": USER},
    )
    link.unlink()
    link.symlink_to("narrow.py")
    assert against(tmp_path) == USER_FAILS


def test_a_helper_in_a_submodule(tmp_path):
    committed(tmp_path / "common", {"sinks.py": HELPER})
    committed(tmp_path, {"jobs/user.py": USER})
    committed(tmp_path / "common", {"sinks.py": NARROW_HELPER})
    assert against(tmp_path) == USER_FAILS


def test_a_repository_with_no_commit_yet(tmp_path):
    git(write(tmp_path, {"job.py": OTHER}), "init")
    git(tmp_path, "add", "job.py")
    assert against(tmp_path, "job.py") == (0, [(None, "job.py", "new_job")])


@pytest.mark.parametrize("ref", ["nowhere", "--output=written", "$(touch written)", ""])
def test_a_ref_is_only_ever_a_ref(repository, ref):
    result = run(repository, "diff", f"--against={ref}")
    assert result.exit_code == 2
    assert "git knows no revision" in result.stderr
    assert not (repository / "written").exists()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--against", "HEAD", "absent.py"), "no such file"),
        (("jobs/user.py",), "Name two files"),
        (("jobs/user.py", "absent.py"), "no such file"),
        (("jobs/user.py", "common/sinks.py"), "no job in this file"),
        (("jobs", "jobs"), "folder"),
    ],
)
def test_usage_errors(repository, arguments, complaint):
    result = run(repository, "diff", *arguments)
    assert result.exit_code == 2
    assert complaint in result.stderr
