"""The Java side of an environment: its configuration and its list of transformations."""

from flinklint import limits
from flinklint.errors import UnreadableInput
from flinklint.frontend.pyflink.program import CAPTURE, program, steps_of
from flinklint.frontend.pyflink.types import StreamType
from flinklint.generator import options
from flinklint.generator.align import align
from flinklint.generator.fusion import fuse, fuse_for_collect
from flinklint.generator.operators import Resources
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.transformations import (
    CacheTransformation,
    PhysicalTransformation,
    Transformation,
)
from flinklint.interpreter.host import driver
from flinklint.job import Event, Gap, Observation
from flinklint.provenance.origin import Origin, Setting
from flinklint.provenance.unknown import Unknown

STEPS_PER_GRAPH = 1000  # so that a loop that submits for ever reaches the limit soon
_CACHE_REMARK = "Later jobs are taken to find a cache still there, as on a session cluster."


class Pipeline:
    def __init__(self) -> None:
        self.program = program()
        self.program.pipelines.append(self)
        self.configuration = self.program.deployment.configuration.copy()
        self.transformations: list[Transformation] = []
        self.sources: list[PhysicalTransformation] = []
        self.caches: list[CacheTransformation] = []
        self.slot_group_resources: dict[str | Unknown, Resources] = {}
        self.side_output_types: dict[tuple[Transformation, object], StreamType] = {}
        self.planned: Origin | None = None  # get_execution_plan(), with nothing added since
        self.plans: list[Observation] = []
        self.escaped: Gap | None = None  # code that cannot be read may add to it or submit it

    @property
    def parallelism(self) -> Setting[Parallelism]:
        """What an operator that is made now starts with."""
        with self.program.rejecting():
            return self.configuration.default_parallelism

    @property
    def thread_mode(self) -> bool:
        return self.configuration.get(options.PYTHON_EXECUTION_MODE).value == "thread"

    @property
    def in_doubt(self) -> Gap | None:
        """Why there may be more in it, or more done with it, than was seen."""
        general = (gap for gap, subject in self.program.doubts if subject is None)
        return self.escaped or next(general, None)

    def add(self, transformation: Transformation) -> None:
        """List an operator or a sink."""
        driver().touch()
        self.transformations.append(transformation)
        self.planned = self.program.refusal = None
        place = transformation.origin.place
        if len(self.transformations) > limits.OPERATORS and place:
            raise UnreadableInput(f"The job has more than {limits.OPERATORS:,} operators.", place)

    def add_source(self, source: PhysicalTransformation) -> None:
        """Sources are not listed: one is part of a job only if something reads it."""
        driver().touch()
        self.sources.append(source)
        self.program.refusal = None

    def escape(self, gap: Gap) -> None:
        self.escaped = self.escaped or gap

    def prepare(self) -> None:
        """PyFlink's steps before every StreamGraph. They change the list for good."""
        with self.program.rejecting():
            align(self.transformations)
            self.transformations = fuse(self.transformations, self.configuration)

    def prepare_for_collect(self, target: Transformation) -> Transformation:
        """The same, keeping only what `target` needs. Gives what has become of `target`."""
        with self.program.rejecting():
            align(self.transformations)
            self.transformations, target = fuse_for_collect(
                self.transformations, target, self.configuration
            )
        return target

    def plan(self, origin: Origin) -> None:
        """Build a StreamGraph and keep the list."""
        driver().charge(STEPS_PER_GRAPH + 10 * len(self.transformations))
        if not self.transformations:
            self.submit(origin)
            return
        self.prepare()
        with self.program.rejecting():
            self.program.stream_graph(
                self.transformations, self.configuration, origin, self.slot_group_resources
            )
        self.planned, self.program.refusal = origin, None
        self.plans.append(Observation(Event.PLAN_BUILT, origin))

    def submit(
        self, origin: Origin, name: object = None, observations: tuple[Observation, ...] = ()
    ) -> None:
        """Submit the prepared list, and empty it."""
        transformations, self.transformations, self.planned = self.transformations, [], None
        if not transformations and (doubt := self.in_doubt):
            self.program.fail(doubt._replace(remedy=doubt.remedy or CAPTURE))
            return
        configuration = self.configuration.copy()
        if name is not None:
            configuration.set(options.NAME.key, name, origin)
        self.program.submit(
            transformations,
            configuration,
            origin,
            slot_group_resources=self.slot_group_resources,
            observations=(*self.plans, *observations),
        )
        if self.caches and self.program.jobs[-1].graph.stream_graph.batch:
            for cache in steps_of(transformations).intersection(self.caches):
                assert isinstance(cache, CacheTransformation)
                cache.mark_cached()
                self.program.remarks[_CACHE_REMARK] = None
