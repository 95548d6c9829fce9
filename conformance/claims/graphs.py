"""The claims about graphs: real Flink builds, or refuses, each clause's job as flinklint does."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from conformance.claims.clauses import CLUSTER, clauses, script_of, settings_of
from conformance.comparison import Disagreement, deployment, disagreement
from conformance.flinks import recorder
from conformance.record import facts_of, record_of
from flinklint.files import ProjectFiles
from flinklint.frontend.script import read_script
from flinklint.job import Event, JobFile


def compare_clauses(version: str) -> Iterator[tuple[str, Disagreement | None]]:
    """Left out: clauses about unknown values, SQL and unsubmitted streams have no exact graph."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        exact: dict[str, JobFile] = {}
        for number, (title, snippet) in enumerate(clauses().items()):
            script = folder / f"clause_{number}.py"
            script.write_text(script_of(_configured(snippet)), encoding="utf-8")
            ours = read_script(script, ProjectFiles(folder), deployment(version, CLUSTER))
            if _has_one_outcome(ours):
                exact[title] = ours
        facts = facts_of([ours.path for ours in exact.values()], recorder(version, CLUSTER))
        for (title, ours), flinks in zip(exact.items(), facts, strict=True):
            yield title, disagreement(record_of(flinks), ours)


def _configured(snippet: str) -> str:
    """One JVM serves every snippet, so each sets its own options. Flink has no open default."""
    settings = settings_of(snippet).items()
    calls = (f"configure({key!r}, {value!r})\n" for key, value in settings if value != "-1")
    return "".join(calls) + snippet


def _has_one_outcome(ours: JobFile) -> bool:
    events = {seen.event for job in ours.jobs for seen in job.observations}
    doubtful = any(job.gaps or job.conditions or job.graph.id_doubt for job in ours.jobs)
    return not (ours.failures or doubtful or Event.NEVER_SUBMITTED in events)
