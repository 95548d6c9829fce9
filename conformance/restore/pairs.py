"""The before-and-after pairs in fixtures/restore/, and flinklint's remedies for them.

Each folder has a `before.py`, and every other script in it is a next revision of that one.
`NAME.remedied.py` is `NAME.py` with the edits that `flinklint diff` proposes.
"""

from pathlib import Path

from flinklint.analysis.workspace import Workspace
from flinklint.diff.results import JobDiff
from flinklint.diff.run import diff_files
from flinklint.fixes.call_edits import splices_for
from flinklint.fixes.script_text import ScriptText
from flinklint.project.job_options import JobOptions

FOLDER = Path(__file__).parents[2].resolve() / "fixtures" / "restore"


def revisions() -> list[Path]:
    return sorted(script for script in FOLDER.glob("*/*.py") if script.name != "before.py")


def predicted(script: Path, version: str) -> JobDiff:
    workspace = Workspace(JobOptions(flink_version=version))
    (job,) = diff_files(script.with_name("before.py"), script, workspace, ()).jobs
    return job


def remedied(script: Path, job: JobDiff) -> bytes | None:
    edits = [edit for finding in job.findings if finding.fix for edit in finding.fix.edits]
    text = ScriptText(script, script.read_bytes())
    return text.spliced(splices_for(edits, lambda _: text)) if edits else None
