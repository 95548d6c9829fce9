import json
import re

import pytest

from tests.support.cli import GOOD, run, write
from tests.support.diffs import KEYED, script

NAME = "a|b <img src=x> [link](https://example.org) @team `x` \x1b[31m\n# heading"


@pytest.fixture
def pair(tmp_path):
    old = script(f"{KEYED}.name({NAME!r}).print()").replace("execute()", f"execute({NAME!r})")
    new = old.replace("print()", "print().set_parallelism(1)")
    return write(tmp_path, {"old.py": old, "new.py": new})


def output(folder, form):
    result = run(folder, "diff", "old.py", "new.py", "--format", form)
    assert result.exit_code == 1
    return result.stdout


def test_text_fits_the_terminal_and_says_what_is_not_compared(pair):
    text = output(pair, "text")
    assert "\x1b" not in text
    assert "Serializers are not compared" in text
    assert max(map(len, text.partition("error[")[0].splitlines())) <= 100


def test_names_stay_text_in_markdown(pair):
    markdown = output(pair, "markdown")
    assert "Serializers are not compared" in markdown
    assert "&#60;img" in markdown
    assert not re.search(r"<img|\]\(|@team|://|\x1b|^# ", markdown, re.MULTILINE)
    rows = [line for line in markdown.splitlines() if line.startswith("|")]
    assert {row.count("|") for row in rows} == {4}


def test_sarif_points_into_the_new_revision(pair):
    (result,) = json.loads(output(pair, "sarif"))["runs"][0]["results"]
    location = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], location["artifactLocation"]["uri"]) == ("state-lost", "new.py")


def test_a_report_goes_to_a_file_and_the_text_to_the_terminal(pair):
    arguments = ("old.py", "new.py", "--format", "markdown", "-o", "comment.md", "--exit-zero")
    result = run(pair, "diff", *arguments)
    assert result.exit_code == 0
    assert "error[state-lost]" in result.stdout
    assert (pair / "comment.md").read_text().startswith("## flinklint diff")


def test_a_fault_is_a_result_in_sarif(tmp_path, monkeypatch):
    monkeypatch.setattr("flinklint.diff.run.compare_files", lambda *arguments: 1 / 0)
    write(tmp_path, {"old.py": GOOD, "new.py": GOOD})
    result = run(tmp_path, "diff", "--format", "sarif", "old.py", "new.py")
    (only,) = json.loads(result.stdout)["runs"][0]["results"]
    assert (result.exit_code, only["ruleId"]) == (2, "incomplete-analysis")
