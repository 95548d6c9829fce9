"""What a frontend makes of one file, and all that rules, reports and `diff` get to see."""

from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from flinklint.edits import CallEdit
from flinklint.generator.configuration import Configuration
from flinklint.generator.job_graph import JobGraph
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import Transformation
from flinklint.generator.versions import FlinkVersion
from flinklint.provenance.origin import Assumption, Origin, Setting


class Deployment(NamedTuple):
    """Everything outside the job's own code that bears on it.

    `version` is a supported release. `pinned` is the one that the user or the project names,
    or None where `version` is only the newest; no API is called missing then.
    """

    version: FlinkVersion
    pinned: Setting[FlinkVersion] | None
    configuration: Configuration  # ranks below the job's own; never changed
    environment: Mapping[str, str]
    arguments: tuple[str, ...] = ()
    slots: Setting[int] | None = None  # None where capacity is unknown or elastic


class Form(Enum):
    """The kind of input, which decides which facts there are."""

    SCRIPT = "PyFlink script"
    SQL_SCRIPT = "SQL script"
    STREAM_GRAPH = "StreamGraph dump"
    STREAM_PLAN = "execution plan"
    JOB_GRAPH = "JobGraph from the REST API or an archive"
    COMPILED_PLAN = "compiled plan"

    @property
    def has_settings(self) -> bool:
        """Whether uids, slot groups and chaining calls are known, and who set what."""
        return self in (Form.SCRIPT, Form.SQL_SCRIPT, Form.STREAM_GRAPH)


class Gap(NamedTuple):
    """Something that could not be worked out. `cause` and `remedy` are sentences."""

    cause: str
    origin: Origin
    remedy: str = ""


class Event(Enum):
    """Something a script does that leaves no trace in the graph."""

    ASSIGNER_IGNORED_BY_SOURCE = auto()  # at from_source; related: with_timestamp_assigner
    ASSIGNER_DISCARDED = auto()  # at with_idleness or the like; related: with_timestamp_assigner
    SOURCE_UNUSED = auto()  # at the source
    SINK_DROPPED_BY_COLLECT = auto()  # at the sink; related: execute_and_collect
    NEVER_SUBMITTED = auto()  # at the last operator
    ADDED_AFTER_EXECUTE = auto()  # at the first such operator; related: the last execute
    PARALLELISM_OVERRIDDEN_BY_TABLE_CONFIG = auto()  # at set_parallelism; related: the option
    PLAN_BUILT = auto()  # at get_execution_plan, which fuses operators for good


class Observation(NamedTuple):
    """`subject` is the transformation concerned: for an assigner, where it should have run."""

    event: Event
    origin: Origin
    related: Origin | None = None
    subject: Transformation | None = None


class Job(NamedTuple):
    """One submission, in one variant of its script. `origin` is the call that submits it."""

    path: Path
    form: Form
    graph: JobGraph
    origin: Origin
    deployment: Deployment
    position: int = 0  # among the submissions of its variant
    conditions: tuple[Assumption, ...] = ()  # the unknown conditions that select this variant
    gaps: tuple[Gap, ...] = ()  # where the graph is opaque or approximate
    observations: tuple[Observation, ...] = ()
    remarks: tuple[str, ...] = ()  # what is assumed of all input of this kind; said once


class Rejection(NamedTuple):
    """A variant in which Flink refuses the job."""

    error: JobRejected
    conditions: tuple[Assumption, ...] = ()


class JobFile(NamedTuple):
    """All the jobs of one script or dump. A file that holds none has all three lists empty.

    `failures` say why a job that the file submits could not be built at all. `reread` analyses
    a script again as if the edits were made, under the given deployment; places stay as they are.
    """

    path: Path
    jobs: Sequence[Job] = ()
    rejections: Sequence[Rejection] = ()
    failures: Sequence[Gap] = ()
    dependencies: frozenset[Path] = frozenset()  # the project files that it imports or reads
    reread: "Callable[[Sequence[CallEdit], Deployment], JobFile] | None" = None
