"""All that the recorder reports about one script. Calls are referred to by their position."""

from typing import Annotated, Literal, TypedDict

from flinklint.capture.job_facts import DeploymentFacts, JobGraphFacts
from flinklint.capture.stream_facts import StreamGraphFacts, TransformationFacts


class FrameFacts(TypedDict):
    file: str
    line: int
    offset: int  # of the instruction, which tells calls on one line apart
    callee: str


class CallFacts(TypedDict):
    """A call from the job's own code into PyFlink."""

    owner: str
    method: str
    stack: list[FrameFacts]  # outermost first
    receiver: int | None  # the call that last returned the object it is called on
    arguments: list[int | None]  # the same for each argument
    subject: int | None  # the transformation of the stream it is called on
    value: int | str | None  # the first argument: a number, a uid, a group or an option's key
    marks: list[str]  # "constant" key, "event_time" window or function
    made: list[int]  # transformations


class SubmissionFacts(TypedDict):
    call: int
    settings: Annotated[dict[str, str], "configuration toMap"]
    deployment: Annotated[DeploymentFacts, "deployment"]
    transformations: Annotated[list[TransformationFacts], "transformations"]
    stream_graph: Annotated[StreamGraphFacts, "streamGraph"]
    job_graph: Annotated[JobGraphFacts | None, "buildJobGraph"]
    rejection: Annotated[str | None, "rejection"]


class FailureFacts(TypedDict):
    kind: Literal["pyflink", "java", "script"]
    message: str
    stack: list[FrameFacts]


class ScriptFacts(TypedDict):
    """Where PyFlink is missing, there is only the failure."""

    flink_version: str
    calls: list[CallFacts]
    submissions: list[SubmissionFacts]
    failure: FailureFacts | None
