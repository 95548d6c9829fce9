"""Which new file holds the job of one that is gone. git only knows once both are staged."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flinklint.analysis.kinds import script_text
from flinklint.diff.job_files import Reading
from flinklint.generator.stream_graph import DEFAULT_BATCH_JOB_NAME, DEFAULT_STREAMING_JOB_NAME

_DEFAULT_NAMES = (DEFAULT_STREAMING_JOB_NAME, DEFAULT_BATCH_JOB_NAME)
_ENOUGH = 0.5


class _Marks(NamedTuple):
    """What a job is recognised by."""

    file_name: str
    job_names: set[str]
    uids: set[str]
    lines: set[str]


def follow_renames(
    gone: Sequence[Reading], added: Sequence[Reading]
) -> Iterator[tuple[Reading | None, Reading | None]]:
    """Every file once, with its likeliest counterpart if it has one."""
    old_marks, new_marks = list(map(_marks, gone)), list(map(_marks, added))
    likeliest_first = sorted(
        (-likeness, i, j)
        for i, old in enumerate(old_marks)
        for j, new in enumerate(new_marks)
        if (likeness := _likeness(old, new)) >= _ENOUGH
    )
    old_left, new_left = dict(enumerate(gone)), dict(enumerate(added))
    for _, i, j in likeliest_first:
        if i in old_left and j in new_left:
            yield old_left.pop(i), new_left.pop(j)
    yield from ((old, None) for old in old_left.values())
    yield from ((None, new) for new in new_left.values())


def _marks(reading: Reading) -> _Marks:
    files = reading.workspace.project_for(reading.path).files
    lines = map(str.strip, (script_text(reading.path, files) or "").splitlines())
    nodes = (node for job in reading.jobs for node in job.graph.stream_graph.nodes)
    return _Marks(
        reading.path.name,
        {job.graph.name for job in reading.jobs}.difference(_DEFAULT_NAMES),
        {node.uid.value for node in nodes if node.uid and isinstance(node.uid.value, str)},
        {line for line in lines if line and not line.startswith(("import ", "from "))},
    )


def _likeness(old: _Marks, new: _Marks) -> float:
    shares = (
        _shared(old.job_names, new.job_names),
        _shared(old.uids, new.uids),
        _shared(old.lines, new.lines),
    )
    return sum(shares) + (0.25 if old.file_name == new.file_name else 0)


def _shared(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)
