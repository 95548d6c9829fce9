"""Each snippet must pass the same values to `step` as it does under CPython."""

import copy
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from flinklint.errors import UnreadableInput
from tests.support.toy_host import steps, variants

FOLDER = Path(__file__).parents[2] / "fixtures" / "python" / "language"
SNIPPETS = {
    f"{path.stem}: {title}": code
    for path in sorted(FOLDER.glob("*.txt"))
    for title, code in re.findall(r"(?ms)^# (.*?)\n(.*?)(?=^# |\Z)", path.read_text("utf-8"))
}
WORD = r"""\w+|"[^"\n]*"|\S"""
REPLACEMENTS = ["None", "0", "-1", "10**9", '""', "[]", "{}", "u", "u()", "*u", "start()", "step"]


@pytest.mark.parametrize("title", SNIPPETS)
def test_agrees_with_cpython(title):
    expected = []
    exec(SNIPPETS[title], {"step": lambda value: expected.append(copy.deepcopy(value))})
    assert expected
    assert steps(SNIPPETS[title]) == expected


@settings(
    max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.sampled_from(sorted(SNIPPETS)), st.randoms(use_true_random=True))
def test_a_mutated_script_never_gives_a_traceback(title, random):
    code = SNIPPETS[title]
    for _ in range(random.randint(1, 3)):
        words = [word for word in re.finditer(WORD, code) if len(word[0]) > 1 or word[0].isalnum()]
        word = random.choice(words)
        new = random.choice([*REPLACEMENTS, random.choice(words)[0]])
        code = code[: word.start()] + new + code[word.end() :]
    try:
        assert variants(f"from elsewhere import u\n{code}")
    except UnreadableInput as refusal:
        assert refusal.place.line >= 1
