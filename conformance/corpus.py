"""How many public jobs flinklint reads completely. Nothing in them is run."""

import csv
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import click

import flinklint
from flinklint.provenance.place import Place


class Outcome(StrEnum):
    COMPLETE = "complete"
    REJECTED = "rejected"
    INCOMPLETE = "incomplete"  # with a finding that names the cause
    SILENT = "no job"
    CRASHED = "crashed"


class Verdict(NamedTuple):
    outcome: Outcome
    detail: str = ""
    place: Place | None = None


def judge(script: Path) -> Verdict:
    """The worst that `flinklint check` says of any job or variant, under default settings."""
    report = flinklint.check(script)
    if report.faults:
        return Verdict(Outcome.CRASHED, str(report.faults[0]))
    for outcome, rules in (
        (Outcome.INCOMPLETE, ("incomplete-analysis", "unreadable-input")),
        (Outcome.REJECTED, ("job-rejected",)),
    ):
        for finding in report.findings:
            if finding.rule in rules:
                return Verdict(outcome, finding.message, finding.primary.place)
    return Verdict(Outcome.COMPLETE if report.jobs else Outcome.SILENT)


@click.command()
@click.argument("listing", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--kind", "kinds", multiple=True, help="Only entries of this kind.")
def main(listing: Path, checkouts: Path, kinds: tuple[str, ...]) -> None:
    """Check each script in LISTING, and count the outcomes by kind.

    LISTING is tab-separated, with the columns `repo` (OWNER/NAME), `path` and `kind`. CHECKOUTS
    holds each repository as OWNER+NAME. Exits with 1 if flinklint crashed on any script.
    """
    with listing.open(encoding="utf-8", newline="") as file:
        entries = list(csv.DictReader(file, delimiter="\t"))
    counts: dict[str, Counter[Outcome]] = {}
    for entry in entries:
        if kinds and entry["kind"] not in kinds:
            continue
        script = checkouts / entry["repo"].replace("/", "+") / entry["path"]
        outcome, detail, place = judge(script)
        counts.setdefault(entry["kind"], Counter())[outcome] += 1
        if outcome is not Outcome.COMPLETE:
            where = f"{place.path}:{place.line}" if place else script
            click.echo(f"{entry['kind']}\t{outcome}\t{where}\t{detail}")
    for kind, count in sorted(counts.items()):
        share = (count[Outcome.COMPLETE] + count[Outcome.REJECTED]) / count.total()
        parts = ", ".join(f"{count[outcome]} {outcome}" for outcome in Outcome)
        click.echo(f"{kind}: {count.total()} scripts, {parts}; {share:.1%} complete or rejected")
    if any(count[Outcome.CRASHED] for count in counts.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
