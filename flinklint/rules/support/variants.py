"""One finding per cause, however many jobs, variants or calls of a helper show it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from flinklint.findings import Finding
from flinklint.job import Job, JobFile
from flinklint.provenance.origin import Assumption
from flinklint.rules.support.evidence import MOST_LABELS, grouped


class Variant(NamedTuple):
    """One outcome of a script. Those with one `position` are alternatives to each other."""

    conditions: tuple[Assumption, ...]
    position: int = 0


def per_cause(job_file: JobFile, check: Callable[[Job], Sequence[Finding]]) -> list[Finding]:
    """What `check` finds in all the jobs of a file."""
    return merge_variants([(Variant(j.conditions, j.position), check(j)) for j in job_file.jobs])


def merge_variants(checked: Sequence[tuple[Variant, Sequence[Finding]]]) -> list[Finding]:
    """A finding that only some variants have gets the conditions that select them."""
    variants = {variant for variant, _ in checked}
    sightings = [(variant, finding) for variant, findings in checked for finding in findings]
    merged = []
    for same in grouped(sightings, lambda seen: (seen[1].rule, seen[1].primary.place)):
        level = max(finding.level for _, finding in same)
        gravest = [(variant, finding) for variant, finding in same if finding.level is level]
        finding = _combined([finding for _, finding in gravest])
        conditions = _selecting([variant for variant, _ in gravest], variants)
        merged.append(finding._replace(assumptions=(*conditions, *finding.assumptions)))
    return merged


def _combined(findings: Sequence[Finding]) -> Finding:
    labels = (label for finding in findings for label in finding.labels)
    by_place = grouped(labels, lambda label: label.place)
    operators = dict.fromkeys(name for finding in findings for name in finding.operators)
    related = tuple(same[0] for same in by_place[1:MOST_LABELS])
    return findings[0]._replace(related=related, operators=tuple(operators))


def _selecting(affected: Sequence[Variant], variants: set[Variant]) -> tuple[Assumption, ...]:
    """What the affected variants share if that rules out the others, else the first one's own."""
    first, unaffected = affected[0], variants.difference(affected)
    if not unaffected:
        return ()
    shared = tuple(c for c in first.conditions if all(c in each.conditions for each in affected))
    rivals = (other.conditions for other in unaffected if other.position == first.position)
    return first.conditions if any(set(shared) <= set(rival) for rival in rivals) else shared
