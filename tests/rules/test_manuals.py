import re

import pytest

import flinklint
from conformance.claims.clauses import script_of
from flinklint.findings import Level
from flinklint.rules.registry import RULES, unknown_rule_advice
from flinklint.rules.support.manual import HEADINGS
from tests.support import rules_page

# Their examples are two revisions of a job, which the tests of `diff` compare.
FROM_DIFF = ("state-lost", "max-parallelism-changed")
WITH_EXAMPLES = [name for name in RULES if name not in FROM_DIFF]


def check_example(name, heading, folder):
    (example,) = re.findall(r"```python\n(.*?)```", RULES[name].manual.sections[heading], re.S)
    script = folder / "job.py"
    script.write_text(script_of(f'events = source("events")\n{example}'), encoding="utf-8")
    slots = 6 if name == "slots-exceeded" else None
    return flinklint.check(script, flink_version="1.20", parallelism=4, slots=slots).findings


@pytest.mark.parametrize("name", RULES)
def test_manual_has_the_fixed_headings(name):
    manual = RULES[name].manual
    assert tuple(manual.sections) == HEADINGS
    assert manual.summary.endswith(".")
    assert 0 < len(manual.description) <= 1024  # the most that code scanning accepts


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_bad_example_breaks_this_rule_alone(name, tmp_path):
    assert [finding.rule for finding in check_example(name, "Bad", tmp_path)] == [name]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_good_example_is_clean(name, tmp_path):
    findings = check_example(name, "Good", tmp_path)
    assert [each.message for each in findings if each.level > Level.NOTE or each.rule == name] == []


def test_the_page_of_rules_is_up_to_date():
    page = rules_page.PAGE.read_text(encoding="utf-8")
    assert page == rules_page.render(), "run `python -m tests.support.rules_page`"


def test_a_misspelt_rule_gets_a_suggestion():
    assert unknown_rule_advice("Chain-Brake") == "Did you mean `chain-break`?"
    assert unknown_rule_advice("E501") == "`flinklint rule` lists the rules."
