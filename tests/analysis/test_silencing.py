import json
import shutil

import pytest

from tests.support.cli import (
    BAD,
    GOOD,
    HELPER,
    NARROW,
    REPOSITORY,
    USER,
    found,
    job,
    plan,
    report,
    run,
    write,
)

RULE = "parallelism-mismatch"
IGNORE = f"# flinklint: ignore[{RULE}] the API allows two clients"
CHAIN = "ids.map(abs) \\\n    .set_parallelism(2) \\\n    .map(str) \\\n    .print()"


def rules(root, body, *arguments):
    return [rule for *_, rule in found(write(root, {"job.py": job(body)}), *arguments)]


@pytest.mark.parametrize(
    "body",
    [
        f"{NARROW}  {IGNORE}",
        f"{NARROW}  # noqa: E501  {IGNORE}  # type: ignore",
        f"{NARROW}  #flinklint:ignore[ {RULE} ]",
        f"{IGNORE}\n{CHAIN}",
        f"{IGNORE}\n# and a second line of reasons\n{CHAIN}",
        f"{CHAIN}  {IGNORE}",
        f"(ids.map(abs)\n .set_parallelism(2)  {IGNORE}\n .map(str).print())",
        f"(ids.map(abs)\n {IGNORE}\n .set_parallelism(2)\n .map(str).print())",
        f"if True:\n    {IGNORE}\n    {NARROW}",
        f"{NARROW}\n# flinklint: ignore-file[{RULE}] generated",
    ],
)
def test_each_form_of_comment_silences(tmp_path, body):
    assert rules(tmp_path, body) == []
    assert report(tmp_path)["hidden"]["by_comments"] == 1


@pytest.mark.parametrize(
    "body",
    [
        f"{IGNORE}\nx = 1\n{NARROW}",
        f"x = 1  {IGNORE}\n{NARROW}",
        f"{NARROW}\n{IGNORE}",
        f"{IGNORE}\nif True:\n    {NARROW}",
        f"{NARROW}  # flinklint: ignore[chain-break]",
        f"{NARROW}  # flinklint: ignore",
        f"{NARROW}  # flinklint: disable={RULE}",
    ],
)
def test_a_comment_covers_its_statement_and_its_rules_only(tmp_path, body):
    assert sorted(rules(tmp_path, body)) == [RULE, "unused-suppression"]


def test_a_string_is_no_comment(tmp_path):
    assert rules(tmp_path, f"{NARROW}; x = '{IGNORE}'") == [RULE]


def test_an_unknown_rule_fails_the_run_with_a_suggestion(tmp_path):
    write(tmp_path, {"job.py": job("ids.print()  # flinklint: ignore[chain-brake]")})
    (finding,) = report(tmp_path)["findings"]
    assert (finding["level"], finding["column"]) == ("warning", 34)
    assert "`chain-break`" in finding["remedy"]


def test_only_the_idle_name_of_a_comment_is_marked(tmp_path):
    line = f"{NARROW}  # flinklint: ignore[{RULE}, chain-break]"
    (finding,) = report(write(tmp_path, {"job.py": job(line)}))["findings"]
    assert line[finding["column"] - 1 : finding["end_column"] - 1] == "chain-break"


def test_a_comment_is_not_unused_where_its_rule_did_not_run(tmp_path):
    assert rules(tmp_path, f"ids.print()  {IGNORE}", "--ignore", RULE) == []
    assert rules(tmp_path, "ids.print()  # flinklint: ignore[state-lost] for diff") == []
    assert rules(tmp_path, f"ids.map(abs).set_parallelism(0)  {IGNORE}") == ["job-rejected"]


def test_a_comment_in_a_helper_is_unused_only_if_no_job_needs_it(tmp_path):
    even = USER.replace("set_parallelism(4)", "set_parallelism(2)")
    helper = f"{HELPER.rstrip()}  {IGNORE}\n"
    write(tmp_path, {"common/steps.py": helper, "common/even.py": even, "narrow.py": USER})
    for named in (".", "common", "common/even.py", "common/steps.py"):
        assert found(tmp_path, named) == []
    (tmp_path / "narrow.py").unlink()
    assert found(tmp_path, "common/even.py") == []
    for named in (".", "common", "common/steps.py"):
        assert found(tmp_path, named) == [("common/steps.py", 2, "unused-suppression")]


def test_a_comment_on_a_call_silences_the_helper_for_that_job(tmp_path):
    quiet = USER.replace(".print()", f".print()  {IGNORE}")
    write(tmp_path, {"common/steps.py": HELPER, "a.py": quiet, "b.py": USER})
    assert [finding["jobs"] for finding in report(tmp_path)["findings"]] == [["b.py"]]


SQL = """\
SET 'parallelism.default' = '4';
{above}
SET 'pipeline.operator-chaining.enabled' = 'false'; {beside}
CREATE TABLE a (n INT) WITH ('connector' = 'datagen');
CREATE TABLE b (n INT) WITH ('connector' = 'print');
INSERT INTO b SELECT n + 1 FROM a;
"""


@pytest.mark.parametrize(("where", "left"), [("above", 0), ("beside", 0), ("nowhere", 1)])
def test_sql_has_comments_of_its_own(tmp_path, where, left):
    comments = {"above": "", "beside": "", where: "-- flinklint: ignore[chain-break] profiling"}
    assert len(found(write(tmp_path, {"job.sql": SQL.format(**comments)}), "job.sql")) == left


def test_ignores_and_levels_by_path(tmp_path):
    settings = f"""
        [[overrides]]
        paths = ["legacy/", "common/"]
        ignore = ["{RULE}"]
        [[overrides]]
        paths = ["*_live.py"]
        levels = {{ {RULE} = "error" }}
    """
    files = dict.fromkeys(["legacy/a.py", "b.py", "c_live.py"], BAD)
    write(tmp_path, files | {"flinklint.toml": settings, "d.py": USER, "common/steps.py": HELPER})
    for arguments in ([], ["--select", RULE]):
        findings = report(tmp_path, *arguments)["findings"]
        assert [(f["path"], f["level"]) for f in findings] == [
            ("b.py", "warning"),
            ("c_live.py", "error"),
        ]


def test_select_beats_the_settings_and_never_hides_a_failure(tmp_path):
    write(
        tmp_path,
        {"flinklint.toml": f'ignore = ["{RULE}"]', "a.py": BAD, "b.py": "import pyflink\n("},
    )
    assert [rule for *_, rule in found(tmp_path)] == ["unreadable-input"]
    assert [rule for *_, rule in found(tmp_path, "--select", RULE)] == [RULE, "unreadable-input"]
    assert found(tmp_path, "--ignore", "unreadable-input") == []


@pytest.mark.parametrize(("pattern", "left"), [("step 2", 0), ("step *", 0), ("step", 1)])
def test_a_dumps_finding_is_ignored_by_operator_name(tmp_path, pattern, left):
    settings = f'[ignore-operators]\n{RULE} = ["{pattern}"]'
    result = report(write(tmp_path, {"flinklint.toml": settings, "plan.json": plan(4, 2, 4, 4)}))
    assert (len(result["findings"]), result["hidden"]["by_settings"]) == (left, 1 - left)


def baselined(root, files):
    assert run(write(root, files), "check", "--write-baseline", "known.json").exit_code == 0
    return root


def test_a_baseline_survives_moved_lines_and_reformatting(tmp_path):
    baselined(
        tmp_path, {"job.py": job("ids.map(lambda n: n+1).set_parallelism(2).map(str).print()")}
    )
    moved = """
        # A new comment.
        def main():
            (
                ids.map(
                    lambda n: (n + 1),
                )
                .set_parallelism( 2 )
                .map(str)
                .print()
            )
        main()
    """
    write(tmp_path, {"job.py": job(moved).replace("\n", "\r\n"), "sub/keep": ""})
    result = report(tmp_path / "sub", "..", "--baseline", "../known.json")
    assert (result["findings"], result["hidden"]["by_baseline"]) == ([], 1)


def test_only_new_findings_fail(tmp_path):
    baselined(tmp_path, {"job.py": BAD})
    other = NARROW.replace("abs", "float")
    write(tmp_path, {"job.py": job(f"{other}\n{NARROW}\n{NARROW}"), "new.py": BAD})
    assert found(tmp_path, "--baseline", "known.json") == [
        ("job.py", 8, RULE), ("job.py", 10, RULE), ("new.py", 8, RULE),
    ]  # fmt: skip


def test_a_dumps_entry_survives_pretty_printing(tmp_path):
    baselined(tmp_path, {"plan.json": plan(4, 2, 4, 4)})
    write(tmp_path, {"plan.json": json.dumps(json.loads(plan(4, 2, 4, 4)), indent=2)})
    assert report(tmp_path, "--baseline", "known.json")["hidden"]["by_baseline"] == 1


def test_rewriting_for_some_paths_keeps_the_entries_of_the_others(tmp_path):
    baselined(tmp_path, {"a.py": BAD, "b.py": BAD})
    run(write(tmp_path, {"a.py": GOOD}), "check", "a.py", "--write-baseline", "known.json")
    entries = json.loads((tmp_path / "known.json").read_text())["findings"]
    assert [entry["path"] for entry in entries] == ["b.py"]


def test_a_baseline_in_format_1_still_hides_its_findings(tmp_path):
    shutil.copytree(REPOSITORY / "fixtures/cli/formats_v1", tmp_path, dirs_exist_ok=True)
    result = report(write(tmp_path, {"job.py": BAD, "plan.json": plan(4, 2, 4, 4)}))
    assert (result["findings"], result["hidden"]["by_baseline"]) == ([], 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<<<<<<< HEAD", "known.json:1: This is no baseline"),
        ('{"name": "x"}', "no baseline that flinklint wrote"),
        ('{"flinklint-baseline": 2}', "from a newer flinklint"),
        ('{"flinklint-baseline": 1, "findings": [7]}', "Entry 1 of this baseline is damaged"),
    ],
)
@pytest.mark.parametrize("option", ["--baseline", "--write-baseline"])
def test_a_file_that_is_no_baseline_is_neither_used_nor_replaced(
    tmp_path, content, message, option
):
    result = run(
        write(tmp_path, {"job.py": BAD, "known.json": content}), "check", option, "known.json"
    )
    assert (result.exit_code, (tmp_path / "known.json").read_text()) == (2, content)
    assert message in result.stderr


def test_the_manuals_comments_work(tmp_path):
    manual = (REPOSITORY / "docs/configuration.md").read_text(encoding="utf-8")
    example = manual.split("```py\n")[1].split("```")[0]
    assert rules(tmp_path, example) == []
    assert report(tmp_path)["hidden"]["by_comments"] == 2


@pytest.mark.parametrize("name", ["parse", "score"])
def test_either_end_of_an_edge_and_any_fused_step_names_a_finding(tmp_path, name):
    dump = (REPOSITORY / "fixtures/dumps/fraud_slot_groups/rest-job-1.20.json").read_bytes()
    assert len(found(write(tmp_path, {"job.json": dump}))) == 1
    write(tmp_path, {"flinklint.toml": f"ignore-operators.slot-group-split = ['{name}']"})
    assert found(tmp_path) == []


@pytest.mark.parametrize("table", ['[tool."flinklint"]\n', "[tool]\nflinklint."])
def test_any_spelling_of_the_table_in_pyproject_counts(tmp_path, table):
    write(tmp_path, {"job.py": BAD, "pyproject.toml": f"{table}ignore = ['{RULE}']"})
    assert found(tmp_path) == []
