import os

import pytest

from flinklint.analysis.workspace import Workspace
from flinklint.errors import UsageError
from flinklint.fixes.writing import write_files
from flinklint.project.job_options import JobOptions
from tests.support.cli import BAD, GOOD, HELPER, NARROW, USER, found, job, report, run, write
from tests.support.diffs import git

EXPLICIT = BAD.replace(".map(", ".rebalance().map(")
DROPPED_UID = job("ids.key_by(abs).map(str).map(len).uid('totals').print()")


def fixed(folder, files, *options):
    run(write(folder, files), "check", "--fix", *options)
    return {name: (folder / name).read_bytes().decode() for name in files}


def test_only_the_edit_changes_the_file(tmp_path):
    def saved(text):
        return b"\xef\xbb\xbf" + f"# é\n{text.rstrip()}".replace("\n", "\r\n").encode()

    write(tmp_path, {"real/job.py": saved(BAD)})
    (tmp_path / "real/job.py").chmod(0o751)
    (tmp_path / "link.py").symlink_to("real/job.py")
    assert run(tmp_path, "check", "--fix", "link.py").exit_code == 0
    assert (tmp_path / "link.py").is_symlink()
    assert (tmp_path / "real/job.py").read_bytes() == saved(EXPLICIT)
    assert (tmp_path / "real/job.py").stat().st_mode & 0o777 == 0o751
    assert os.listdir(tmp_path / "real") == ["job.py"]  # noqa: PTH208


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_diff_changes_nothing_and_git_applies_it(tmp_path, line_end):
    content = BAD.rstrip().replace("\n", line_end).encode()
    result = run(write(tmp_path, {"a job.py": content}), "check", "--diff")
    assert (result.exit_code, (tmp_path / "a job.py").read_bytes()) == (1, content)
    git(write(tmp_path, {"patch": result.stdout_bytes}), "init")
    git(tmp_path, "apply", "patch")
    assert (tmp_path / "a job.py").read_text() == EXPLICIT.rstrip()


def test_a_fix_that_moves_state_needs_the_flag(tmp_path):
    only = ("--select", "ineffective-setting")
    assert fixed(tmp_path, {"job.py": DROPPED_UID}, *only) == {"job.py": DROPPED_UID}
    assert "--unsafe-fixes" in run(tmp_path, "check", "--fix", *only).stderr
    moved = fixed(tmp_path, {"job.py": DROPPED_UID}, *only, "--unsafe-fixes")["job.py"]
    assert ".map(str).uid('totals').map(len).print()" in moved


def test_a_fix_in_a_helper_is_judged_by_jobs_that_were_not_named(tmp_path):
    """For the second job the rebalance would cut a chain, and so move an ID."""
    narrow = "from common.steps import enrich\nenrich(ids.key_by(abs).map(str))"
    files = {
        "common/steps.py": HELPER,
        "a.py": USER,
        "b.py": job(f"env.set_parallelism(2)\n{narrow}.print()"),
    }
    assert fixed(tmp_path, files, "a.py") == files
    (tmp_path / "b.py").unlink()
    del files["b.py"]
    assert "rebalance()" in fixed(tmp_path, files, "a.py")["common/steps.py"]


def test_so_it_is_by_a_job_that_could_not_be_built(tmp_path):
    unbuilt = job("from common.steps import enrich\nenrich(ids).print()\nraise KeyError")
    files = {"common/steps.py": HELPER, "a.py": USER, "b.py": unbuilt}
    assert fixed(tmp_path, files, "a.py") == files


def test_a_script_on_standard_input_gets_a_patch(tmp_path):
    result = run(write(tmp_path, {}), "check", "--diff", "-", stdin=BAD)
    assert f"+{EXPLICIT.splitlines()[-2]}" in result.stdout


def test_one_fix_that_is_held_back_does_not_stop_the_others(tmp_path):
    both = BAD.replace("env.execute", DROPPED_UID.splitlines()[-2] + "\nenv.execute")
    fixed(tmp_path, {"job.py": both}, "--ignore", "missing-uid")
    assert [rule for *_, rule in found(tmp_path)] == ["ineffective-setting"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("x = 1  # flinklint: ignore[chain-break] why\n", "x = 1\n"),
        ("    # flinklint: ignore[chain-break]\nx = 1\n", "x = 1\n"),
        ("x = 1  # noqa  # flinklint: ignore[chain-break]\n", "x = 1  # noqa\n"),
        ("x = 1  # flinklint: ignore[chain-break] why  # noqa\n", "x = 1  # noqa\n"),
        ("x = 1  # flinklint: ignore[chain-brake]\n", "x = 1  # flinklint: ignore[chain-brake]\n"),
        ("x = 1  # flinklint: ignore\n", "x = 1  # flinklint: ignore\n"),
    ],
)
def test_unused_suppressions_go_but_misspelt_ones_stay(tmp_path, before, after):
    assert fixed(tmp_path, {"job.py": GOOD + before}) == {"job.py": GOOD + after}


def test_only_the_unused_names_of_a_suppression_go(tmp_path):
    def commented(rules):
        return {"job.py": BAD.replace("print()", f"print()  # flinklint: ignore[{rules}] why")}

    names = "chain-break, dead-stream, parallelism-mismatch, unstable-uid, volatile-state"
    assert fixed(tmp_path, commented(names)) == commented("parallelism-mismatch")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "ids.map(abs).set_parallelism(2).map(str)",
            "ids.map(abs).set_parallelism(2).map(str)  {}",
        ),
        (
            "(ids.map(abs).set_parallelism(2)  # a\n .map(str))",
            "(ids.map(abs).set_parallelism(2)  # a  {}\n .map(str))",
        ),
        (
            "if ids:\n\tids.map(abs) \\\n\t.set_parallelism(2) \\\n\t.map(str)",
            "if ids:\n\t{}\n\tids.map(abs) \\\n\t.set_parallelism(2) \\\n\t.map(str)",
        ),
        (
            "ids.map(abs).set_parallelism(2).name('''a\nb''').map(str)",
            "{}\nids.map(abs).set_parallelism(2).name('''a\nb''').map(str)",
        ),
    ],
)
def test_add_ignores_writes_where_a_comment_can_stand(tmp_path, before, after):
    assert run(write(tmp_path, {"job.py": job(before)}), "check", "--add-ignores").exit_code == 0
    comment = "# flinklint: ignore[parallelism-mismatch]"
    assert (tmp_path / "job.py").read_text() == job(after.format(comment))


def test_findings_on_one_line_share_a_comment(tmp_path):
    line = f"{NARROW}; ids.map(abs).slot_sharing_group('a').print()"
    write(tmp_path, {"job.py": job(line)})
    assert len({finding["rule"] for finding in report(tmp_path)["findings"]}) > 1
    run(tmp_path, "check", "--add-ignores")
    assert report(tmp_path)["findings"] == []
    assert (tmp_path / "job.py").read_text().count("flinklint:") == 1


def test_nothing_is_written_if_one_file_changed_meanwhile(tmp_path):
    first, second = tmp_path / "a.py", tmp_path / "b.py"
    write(tmp_path, {"a.py": "a", "b.py": "edited by someone"})
    workspace = Workspace(JobOptions(), {second: b"b"})
    workspace.project_for(first)
    with pytest.raises(UsageError, match="changed while"):
        write_files({first: b"new", second: b"new"}, workspace)
    assert sorted(path.read_text() for path in tmp_path.iterdir() if path.is_file()) == [
        "a",
        "edited by someone",
    ]


@pytest.mark.parametrize("name", ["job.sql", "job"])
def test_a_sql_script_gets_a_sql_comment_whatever_its_name(tmp_path, name):
    sql = (
        "CREATE TABLE a (n INT) WITH ('connector' = 'homemade');\n"
        "CREATE TABLE b (n INT) WITH ('connector' = 'blackhole');\n"
        "INSERT INTO b SELECT n FROM a;\n"
    )
    run(write(tmp_path, {name: sql}), "check", "--add-ignores", name)
    assert (tmp_path / name).read_text() == f"-- flinklint: ignore[incomplete-analysis]\n{sql}"
