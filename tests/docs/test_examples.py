"""The examples in the README and under docs/ are run, and their links followed."""

import doctest
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest
import yaml

from tests.support.cli import REPOSITORY, run

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted(REPOSITORY.glob("docs/*.md"))]
# The examples of the rules are run by the tests of the rules.
HANDWRITTEN = [page for page in PAGES if page.name != "rules.md"]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.MULTILINE | re.DOTALL)
    return [
        pytest.param(match[1], id=f"{page.name}-{number}")
        for page in HANDWRITTEN
        for number, match in enumerate(pattern.finditer(page.read_text("utf-8")), 1)
    ]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the examples, which a command may then change."""
    shutil.copytree(REPOSITORY / "examples", tmp_path / "examples")
    shutil.copytree(REPOSITORY / "fixtures", tmp_path / "fixtures", copy_function=shutil.copyfile)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("transcript", blocks("console"))
def test_commands_print_what_is_shown(transcript, checkout):
    for example in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "flinklint"
        output = run(checkout, *arguments).output
        assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), output


@pytest.mark.parametrize("code", blocks("python"))
def test_python_runs(code, checkout):
    exec(code, {})


@pytest.mark.parametrize("settings", blocks("toml"))
def test_settings_are_accepted(settings, checkout):
    name = "pyproject.toml" if "tool" in tomllib.loads(settings) else "flinklint.toml"
    (checkout / name).write_text(settings, encoding="utf-8")
    result = run(checkout, "check", "examples/fraud_alerts.py")
    assert result.exit_code in (0, 1), result.output


@pytest.mark.parametrize("text", blocks("yaml"))
def test_yaml_is_well_formed(text):
    assert yaml.safe_load(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
