"""The rules and their manuals, for the terminal."""

from collections.abc import Iterator

from flinklint.report.terminal import COLUMNS, Style, wrapped
from flinklint.rules.registry import RULES, Rule, Topic

_NAME_COLUMNS = max(map(len, RULES)) + 2
_LEVEL_COLUMNS = len("warning") + 2


def render_rule_list(style: Style) -> str:
    lines = []
    for topic in Topic:
        rows = (row for rule in RULES.values() if rule.topic is topic for row in _rows(rule, style))
        lines += [style.bold(topic.value), *rows, ""]
    return "\n".join(
        [*lines, "* `check --fix` knows an edit. `flinklint rule NAME` explains a rule."]
    )


def render_manual(rule: Rule, style: Style) -> str:
    """The manual's Markdown, which reads well as it is, with its headings in bold."""
    heading = f"# {rule.name} ({rule.level}{', fixable' if rule.fixable else ''})"
    lines = [heading, "", *rule.manual.markdown.split("\n")]
    return "\n".join(
        style.bold(line) if line is heading or line[:3] == "## " else line for line in lines
    )


def _rows(rule: Rule, style: Style) -> Iterator[str]:
    name = f"{rule.name}{'*' * rule.fixable}".ljust(_NAME_COLUMNS + 1)
    level = str(rule.level).ljust(_LEVEL_COLUMNS)
    indent = 2 + len(name) + len(level)
    first, *rest = wrapped(rule.manual.summary, COLUMNS - indent)
    yield f"  {name}{style.level(rule.level, level)}{first}"
    yield from (" " * indent + line for line in rest)
