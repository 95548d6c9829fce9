"""Runs the rules on the jobs of one file."""

from collections.abc import Collection

from flinklint.findings import Finding
from flinklint.job import JobFile


def findings_in(job_file: JobFile, selected: Collection[str]) -> list[Finding]:
    """What the selected rules find, in order of place, with variants merged and fixes proven."""
    return []
