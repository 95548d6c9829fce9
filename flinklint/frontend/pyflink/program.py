"""What one variant of a script has submitted, and what is in doubt about it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import TYPE_CHECKING

from flinklint.frontend.gaps import graph_gaps
from flinklint.generator import options
from flinklint.generator.configuration import Configuration
from flinklint.generator.generate import create_job_graph
from flinklint.generator.operators import Resources, Trait
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph
from flinklint.generator.transformations import PhysicalTransformation, Transformation, reachable
from flinklint.generator.translation import generate_stream_graph
from flinklint.generator.versions import FlinkVersion
from flinklint.interpreter.host import ScriptError
from flinklint.job import Deployment, Form, Gap, Job, Observation
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

if TYPE_CHECKING:
    from flinklint.frontend.pyflink.pipeline import Pipeline

CAPTURE = "Record the job with `flinklint capture`."

_CURRENT: ContextVar["Program"] = ContextVar("program")


def program() -> "Program":
    """The program that is being evaluated: the one made last."""
    return _CURRENT.get()


class Program:
    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.pipelines: list[Pipeline] = []
        self.jobs: list[Job] = []
        self.rejections: list[JobRejected] = []
        self.rejected_as_empty: JobRejected | None = None
        self.failures: list[Gap] = []
        self.remarks: dict[str, None] = {}
        # The last call that PyFlink refused, until the script shows that it got over it.
        self.refusal: JobRejected | None = None
        # These hold for the jobs that reach their subject; a gap without one, for every job.
        self.doubts: list[tuple[Gap, Transformation | None]] = []
        self.observations: list[Observation] = []
        self.submitted: set[Transformation] = set()
        # What a script sees of P.
        self.default_parallelism = Unknown("the cluster's default parallelism")
        _CURRENT.set(self)

    @property
    def version(self) -> FlinkVersion:
        return self.deployment.version

    def doubt(self, gap: Gap, subject: Transformation | None = None) -> None:
        self.doubts.append((gap, subject))

    def fail(self, gap: Gap) -> None:
        """Record a submission whose graph could not be built."""
        self.failures.append(gap)

    def reject(self, error: JobRejected) -> ScriptError:
        """Record that Flink refuses a submission, and give the exception that the script sees."""
        self.rejections.append(error)
        return ScriptError("Py4JJavaError", error.reason, error)

    @contextmanager
    def rejecting(self) -> Iterator[None]:
        """Pass on to the script what the generator refuses."""
        try:
            yield
        except JobRejected as error:
            raise self.reject(error) from None

    def submit(
        self,
        transformations: Sequence[Transformation],
        configuration: Configuration,
        origin: Origin,
        *,
        slot_group_resources: Mapping[str | Unknown, Resources] = MappingProxyType({}),
        gaps: Iterable[Gap] = (),
        observations: Iterable[Observation] = (),
        remarks: Iterable[str] = (),
    ) -> None:
        """Record the job of transformations that are already aligned and fused."""
        assert origin.place, "a job is submitted by a call or a statement"
        self.refusal = None
        members = steps_of(transformations)
        self.submitted |= members
        doubts = [gap for gap, subject in self.doubts if subject is None or subject in members]
        try:
            stream_graph = self.stream_graph(
                transformations, configuration, origin, slot_group_resources
            )
            if doubts:
                stream_graph.id_doubt = "part of the job could not be worked out"
            graph = create_job_graph(stream_graph)
        except JobRejected as error:
            if not transformations:
                self.rejected_as_empty = error
            raise self.reject(error) from None
        own_observations = (seen for seen in self.observations if seen.subject in members)
        self.jobs.append(
            Job(
                origin.place.path,
                Form.SCRIPT,
                graph,
                origin,
                self.deployment,
                position=len(self.jobs),
                gaps=tuple(dict.fromkeys((*doubts, *gaps, *graph_gaps(graph)))),
                observations=(*own_observations, *observations),
                remarks=(*self.remarks, *remarks),
            )
        )

    def stream_graph(
        self,
        transformations: Sequence[Transformation],
        configuration: Configuration,
        origin: Origin,
        slot_group_resources: Mapping[str | Unknown, Resources],
    ) -> StreamGraph:
        if configuration.get(options.RUNTIME_MODE).value == "BATCH":
            _assume_bounded(transformations)
        return generate_stream_graph(
            transformations, configuration, self.version, origin, slot_group_resources
        )


def steps_of(transformations: Iterable[Transformation]) -> set[Transformation]:
    """Everything that these transformations run, including the parts of fused ones."""
    steps = set(reachable(transformations))
    fused = [step for step in steps if isinstance(step, PhysicalTransformation) and step.fused_from]
    return steps.union(*(step.parts() for step in fused))


def _assume_bounded(transformations: Sequence[Transformation]) -> None:
    """A source that nothing is known about is no ground for rejecting a BATCH job."""
    for step in reachable(transformations):
        if (
            isinstance(step, PhysicalTransformation)
            and step.traits & (Trait.GENERIC | Trait.OPAQUE)
            and Trait.LEGACY not in step.traits
        ):
            step.traits &= ~Trait.UNBOUNDED
