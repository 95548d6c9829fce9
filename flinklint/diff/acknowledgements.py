"""The ways to say that a loss is meant: `--allow-drop`, a comment, or the project's settings."""

import contextlib
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from flinklint.analysis.filtering import visible
from flinklint.analysis.policy import Policy
from flinklint.analysis.workspace import Workspace
from flinklint.diff.states import State
from flinklint.files import ProjectFiles
from flinklint.findings import Finding
from flinklint.job import JobFile
from flinklint.rules.registry import RULES

_COMMENT = rb"flinklint\s*:\s*ignore\s*\[[^\r\n]*"


class Acknowledgements:
    """A comment counts only in the change that adds it, or it would hide every later loss too."""

    def __init__(
        self,
        drops: Collection[str],
        old: JobFile,
        old_files: ProjectFiles,
        new: JobFile,
        workspace: Workspace,
    ) -> None:
        self._drops = drops
        self._path = new.path
        project = workspace.project_for(new.path)
        stale = {
            line for _, lines in _commented(old, old_files) for line in map(bytes.strip, lines)
        }
        contents = {
            path: _without_stale_comments(lines, stale)
            for path, lines in _commented(new, project.files)
        }
        self._workspace = workspace.edited(contents) if contents else workspace
        # A `select` that narrows `check` must not switch `diff` off.
        self._policy = Policy(RULES, project.settings_for(new.path).base.ignore)

    def drops(self, state: State) -> bool:
        """The uid of a sink stands for all its parts."""
        if (old := state.old) is None:
            return False
        declared = (part.uid.value for part in old.node.parts[:1] if part.uid)
        return any(name in self._drops for name in (old.id, old.uid, old.name, *declared))

    def unacknowledged(self, findings: Iterable[Finding]) -> list[Finding]:
        return visible(findings, self._path, self._workspace, self._policy)


def _commented(job_file: JobFile, files: ProjectFiles) -> Iterator[tuple[Path, list[bytes]]]:
    for path in (job_file.path, *job_file.dependencies):
        with contextlib.suppress(OSError):
            if re.search(_COMMENT, content := files.read(path)):
                yield path, content.splitlines(keepends=True)


def _without_stale_comments(lines: Iterable[bytes], stale: Collection[bytes]) -> bytes:
    return b"".join(
        re.sub(_COMMENT, b"", line) if line.strip() in stale else line for line in lines
    )
