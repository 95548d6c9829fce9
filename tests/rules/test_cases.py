import re

import pytest

import flinklint
from conformance.claims.clauses import FOLDER, clauses, script_of
from flinklint.findings import Level
from flinklint.rules.registry import RULES
from tests.support.rule_cases import check_snippet, mismatches

CLAUSES = clauses()


@pytest.mark.parametrize("title", CLAUSES)
def test_clause(title, tmp_path):
    snippet = CLAUSES[title]
    assert mismatches(script_of(snippet), check_snippet(snippet, tmp_path)) == []


def test_every_rule_on_graphs_has_a_page_of_clauses():
    pages = {title.partition(":")[0] for title in CLAUSES}
    assert pages == {rule.name for rule in RULES.values() if rule.on_graphs}


@pytest.mark.parametrize("script", sorted((FOLDER / "scripts").glob("*.py")), ids=lambda p: p.stem)
def test_script(script):
    text = script.read_text(encoding="utf-8")
    allowed = re.findall(r"# allow: ([a-z-]+)", text)
    findings = flinklint.check(script, flink_version="1.20").findings
    judged = [each for each in findings if each.level > Level.NOTE and each.rule not in allowed]
    assert mismatches(text, judged) == []
