"""One file to be read, and what reading it showed about its part in the project."""

from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from flinklint.analysis.faults import describe_fault
from flinklint.analysis.reading import read_job_file
from flinklint.analysis.workspace import Workspace
from flinklint.errors import UnreadableInput, UsageError, cannot_read
from flinklint.job import Event, JobFile
from flinklint.project.project import Project
from flinklint.provenance.place import Place

T_co = TypeVar("T_co", covariant=True)


class Approach(Enum):
    AS_FOUND = auto()  # a script is run as the main module; an unrelated file is passed over
    AS_NAMED = auto()  # it must be a script or a dump
    AS_BUILDERS = auto()  # each function that makes or takes an environment is called
    SYNTAX_ONLY = auto()  # a script that has nothing to do with Flink


class Input(NamedTuple):
    path: Path
    root: Path
    approach: Approach = Approach.AS_FOUND


class Role(Enum):
    NONE = auto()
    FRAGMENT = auto()  # it has streams but submits none that could be built: perhaps a helper
    ENTRY = auto()
    UNREADABLE = auto()
    FAULT = auto()


class Examined(NamedTuple, Generic[T_co]):
    """`result` is there for a FRAGMENT and an ENTRY, `problem` for the roles after them."""

    input: Input
    role: Role
    dependencies: frozenset[Path] = frozenset()
    result: T_co | None = None
    problem: UnreadableInput | None = None
    fault: str | None = None


def examine(
    item: Input, workspace: Workspace, digest: Callable[[JobFile, Project], T_co]
) -> Examined[T_co]:
    """Read a file and keep only its `digest`. Whatever goes wrong stays with this one file."""
    project = workspace.project_at(item.root)
    try:
        job_file = _read(item, project)
        role = _role(job_file)
        if job_file is None or role is Role.NONE:
            return Examined(item, Role.NONE)
        return Examined(item, role, job_file.dependencies, digest(job_file, project))
    except UnreadableInput as error:
        return unreadable(item, error)
    except OSError as error:
        return unreadable(item, cannot_read(item.path, error))
    except MemoryError:
        cause = "Reading this file takes more memory than flinklint may have."
        return unreadable(item, UnreadableInput(cause, Place.at(item.path)))
    except UsageError:
        raise
    except Exception as error:
        return Examined(item, Role.FAULT, fault=describe_fault(error))


def unreadable(item: Input, error: UnreadableInput) -> Examined[T_co]:
    # A copy has no traceback, which would keep every frame of the frontend alive.
    problem = UnreadableInput(error.cause, error.place, error.remedy)
    return Examined(item, Role.UNREADABLE, frozenset([error.place.path]), problem=problem)


def _read(item: Input, project: Project) -> JobFile | None:
    if item.approach is Approach.SYNTAX_ONLY:
        from flinklint.interpreter.sources import load_source

        load_source(item.path, project.files)
        return None
    named, builders = item.approach is Approach.AS_NAMED, item.approach is Approach.AS_BUILDERS
    return read_job_file(item.path, project, named=named, builders=builders)


def _role(job_file: JobFile | None) -> Role:
    if job_file is None:
        return Role.NONE
    submits = any(
        all(seen.event is not Event.NEVER_SUBMITTED for seen in job.observations)
        for job in job_file.jobs
    )
    if submits or job_file.rejections:
        return Role.ENTRY
    return Role.FRAGMENT if job_file.jobs or job_file.failures else Role.NONE
