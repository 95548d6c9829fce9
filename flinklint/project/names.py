"""Names that the user typed: rules, levels and keys, with a suggestion for a near miss."""

from collections.abc import Collection

from flinklint.errors import UsageError, near_miss_advice
from flinklint.findings import Level
from flinklint.rules.registry import RULES, unknown_rule_advice

LEVELS = {str(level): level for level in reversed(Level)}


def did_you_mean(name: str, known: Collection[str]) -> str:
    """A sentence that names the closest of the known names, or all of them."""
    return near_miss_advice(name, known) or f"Choose from {', '.join(map('`{}`'.format, known))}."


def rule_named(name: str) -> str:
    if name not in RULES:
        raise UsageError(f"There is no rule `{name}`. {unknown_rule_advice(name)}")
    return name


def rule_names(names: Collection[str]) -> frozenset[str]:
    """Each text may hold several, separated by commas."""
    texts = [names] if isinstance(names, str) else names
    return frozenset(map(rule_named, " ".join(texts).replace(",", " ").split()))


def level_named(name: str) -> Level:
    if name not in LEVELS:
        raise UsageError(f"There is no level `{name}`. {did_you_mean(name, LEVELS)}")
    return LEVELS[name]
