"""One finding per cause, however many jobs, variants or calls of a helper show it."""

from collections.abc import Sequence
from typing import TypeAlias

from flinklint.findings import Finding
from flinklint.provenance.origin import Assumption
from flinklint.rules.evidence import MOST_LABELS, grouped

Conditions: TypeAlias = tuple[Assumption, ...]


def merge_variants(checked: Sequence[tuple[Conditions, Sequence[Finding]]]) -> list[Finding]:
    """A finding that only some variants have gets the conditions that select them."""
    variants = {conditions for conditions, _ in checked}
    sightings = [(conditions, finding) for conditions, findings in checked for finding in findings]
    merged = []
    for same in grouped(sightings, lambda seen: (seen[1].rule, seen[1].primary.place)):
        level = max(finding.level for _, finding in same)
        gravest = [(conditions, finding) for conditions, finding in same if finding.level is level]
        finding = _combined([finding for _, finding in gravest])
        conditions = _selecting([conditions for conditions, _ in gravest], variants)
        merged.append(finding._replace(assumptions=(*conditions, *finding.assumptions)))
    return merged


def _combined(findings: Sequence[Finding]) -> Finding:
    first = findings[0]
    labels = {label.place: label for finding in reversed(findings) for label in finding.labels}
    places = dict.fromkeys(label.place for finding in findings for label in finding.labels)
    operators = dict.fromkeys(name for finding in findings for name in finding.operators)
    related = tuple(labels[place] for place in places)[1:MOST_LABELS]
    return first._replace(related=related, operators=tuple(operators))


def _selecting(affected: Sequence[Conditions], variants: set[Conditions]) -> Conditions:
    """The fewest conditions of the first affected variant that rule out every unaffected one."""
    unaffected = [set(conditions) for conditions in variants.difference(affected)]
    needed = list(affected[0])
    for condition in reversed(affected[0]):
        rest = set(needed) - {condition}
        if not any(rest <= conditions for conditions in unaffected):
            needed.remove(condition)
    return tuple(needed)
