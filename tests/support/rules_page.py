"""Writes docs/rules.md from the rules' docstrings: `python -m tests.support.rules_page`."""

from pathlib import Path

from flinklint.rules.registry import RULES, Topic

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"

INTRODUCTION = """\
# Rules

This page is generated from the rules' docstrings by `python -m tests.support.rules_page`.
`flinklint rule NAME` prints the same text.
[precision.md](precision.md) says how often the rules are right.

| Level | Meaning |
|---|---|
| error | The job will fail, lose state or give wrong results |
| warning | Very likely not what the author meant |
| note | A cost worth knowing; by default it never fails a run |

One cause gives one finding. A rule that depends on an unknown value, or on a fact that a dump does
not carry, stays silent. Where a finding says whether saved state still restores after its edit,
flinklint has rebuilt the job with that edit.

In the examples `env` runs at parallelism 4, `events` comes from a parallel source that has a uid,
`Total` is a `KeyedProcessFunction` with a `ValueState`, and `env.execute()` follows.
"""


def render():
    lines = [INTRODUCTION, "| Rule | Usual level | `--fix` | Finds |", "|---|---|---|---|"]
    for name, rule in RULES.items():
        fixable = "yes" if rule.fixable else ""
        lines.append(f"| [{name}](#{name}) | {rule.level} | {fixable} | {rule.manual.summary} |")
    for topic in Topic:
        lines.append(f"\n## {topic.value}")
        lines += (_section(rule) for rule in RULES.values() if rule.topic is topic)
    return "\n".join(lines) + "\n"


def _section(rule):
    # The examples are fragments, which the tests of the rules run rather than those of the docs.
    manual = rule.manual.markdown.replace("\n## ", "\n#### ").replace("```python", "```py")
    return f"\n### {rule.name}\n\n{manual.strip()}"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
