"""Real Flink's answers, kept on disk so that a comparison can be repeated without a JVM."""

import hashlib
import json
from collections.abc import Sequence

from conformance import flinks
from conformance.record import answer
from flinklint.capture.facts import SubmissionFacts
from flinklint.capture.process import Run
from flinklint.capture.query import query_for


def answered(version: str, sources: Sequence[str], jars: Sequence[str] = ()) -> list[Run]:
    """Each source as a script on disk, with its facts. Flink runs only those it has not seen."""
    folder = (
        flinks.home() / "answers" / f"{version}-{_digest(json.dumps(query_for(SubmissionFacts)))}"
    )
    folder.mkdir(parents=True, exist_ok=True)
    runs = []
    for source in sources:
        script = folder / f"job_{_digest(' '.join([source, *jars]))}.py"
        script.write_text(source, encoding="utf-8")
        runs.append(Run(script, script.with_suffix(".json"), folder))
    answer(runs, flinks.recorder(version, jars=jars))
    return runs


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
