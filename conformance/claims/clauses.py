"""The snippets in fixtures/rules/clauses, one for each clause of a rule."""

import re
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "fixtures" / "rules"
CLUSTER = {"parallelism.default": "4"}


def clauses() -> dict[str, str]:
    """The snippets by `RULE: TITLE`."""
    return {
        f"{page.stem}: {title}": snippet
        for page in sorted((FOLDER / "clauses").glob("*.md"))
        for title, snippet in re.findall(r"## (.*)\n```python\n([^`]*)```", page.read_text("utf-8"))
    }


def settings_of(snippet: str) -> dict[str, str]:
    """What its `# with: KEY=VALUE` comments ask for."""
    return dict(re.findall(r"(\S+)=(\S+)", " ".join(re.findall(r"# with: (.*)", snippet))))


def script_of(snippet: str) -> str:
    prelude = (FOLDER / "prelude.py").read_text(encoding="utf-8")
    return prelude + snippet + ("\n" if "execute" in snippet else "\nenv.execute()\n")
