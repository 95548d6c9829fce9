"""Which rules count where, and at what level."""

from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from flinklint.findings import Finding, Level
from flinklint.project.settings import Settings
from flinklint.rules.registry import RULES

# Selecting other rules does not turn these off, or "could not analyse" would look like "clean".
_FAILURE_RULES = frozenset(("unreadable-input", "incomplete-analysis"))


class Policy(NamedTuple):
    """The caller's choices. `select` replaces the settings' top-level `select` and `ignore`."""

    select: Collection[str] | None = None
    ignore: Collection[str] = ()
    fail_on: Level | None = None
    baseline: Path | None = None
    use_baseline: bool = True

    def rules_to_run(self, settings: Settings) -> frozenset[str]:
        return (self._selected(settings) | _FAILURE_RULES) - self._ignored(settings)

    def hides(self, finding: Finding, settings: Settings) -> bool:
        if finding.rule in self._ignored(settings) or _operator_is_ignored(finding, settings):
            return True
        is_failure = finding.rule in _FAILURE_RULES and finding.level > Level.NOTE
        return not is_failure and finding.rule not in self._selected(settings)

    def _selected(self, settings: Settings) -> frozenset[str]:
        choices = (self.select, *(section.select for section in reversed(settings.sections)))
        return frozenset(next((names for names in choices if names is not None), RULES))

    def _ignored(self, settings: Settings) -> frozenset[str]:
        sections = settings.sections if self.select is None else settings.overrides
        return frozenset(self.ignore).union(*(section.ignore for section in sections))


def at_its_level(finding: Finding, *settings: Settings) -> Finding:
    """Overrides rank above top-level tables, and later settings above earlier ones."""
    sections = [
        *(each.base for each in settings),
        *(o for each in settings for o in each.overrides),
    ]
    levels = [part.levels[finding.rule] for part in sections if finding.rule in part.levels]
    return finding._replace(level=levels[-1]) if levels else finding


def _operator_is_ignored(finding: Finding, settings: Settings) -> bool:
    """PyFlink joins the names of the steps that it fuses with commas. Any of them will do."""
    return any(
        fnmatchcase(name, pattern.replace("[", "[[]"))  # SQL names have brackets
        for section in settings.sections
        for pattern in section.ignore_operators.get(finding.rule, ())
        for operator in finding.operators
        for name in (operator, *operator.split(", "))
    )
