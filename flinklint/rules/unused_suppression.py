"""A `flinklint: ignore` comment silences nothing.

## What it finds
A suppression with no finding to silence, or one that names no rule, such as a misspelt one.

## Why it hurts
A leftover comment hides the next real finding on its line, and a misspelt one never worked.

## Bad
```python
events.map(parse).print()  # flinklint: ignore[chain-break] left over
```

## Good
```python
events.map(parse).print()
```

## When it stays silent
When the rule that the comment names was not run.
"""

from collections.abc import Sequence

from flinklint.findings import Finding, Label, Level
from flinklint.provenance.place import Place
from flinklint.rules.registry import unknown_rule_advice
from flinklint.rules.support.wording import listed

NAME = "unused-suppression"


def unused(place: Place, rules: Sequence[str]) -> Finding:
    message = f"There is no {listed(rules, 'or')} finding here to silence."
    return Finding(NAME, Level.WARNING, message, Label(place), remedy="Remove the suppression.")


def nameless(place: Place) -> Finding:
    message = "This suppression names no rule, so it silences nothing."
    remedy = "Write `# flinklint: ignore[RULE] reason`, or `ignore-file[RULE]` for a whole file."
    return Finding(NAME, Level.WARNING, message, Label(place), remedy=remedy)


def unknown_rule(place: Place, name: str) -> Finding:
    message = f"There is no rule named `{name}`."
    return Finding(NAME, Level.WARNING, message, Label(place), remedy=unknown_rule_advice(name))
