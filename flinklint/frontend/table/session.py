"""A table environment: its catalog and configuration, and the jobs that it plans."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from flinklint.frontend.pyflink.program import Program
from flinklint.frontend.table import connectors, options
from flinklint.frontend.table.catalog import Catalog
from flinklint.frontend.table.inserts import Insert
from flinklint.frontend.table.planner.plan import plan
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.relations import Relation, Scan
from flinklint.frontend.table.tables import TableDefinition, TableSchema
from flinklint.frontend.table.unplannable import Unplannable, within_depth
from flinklint.generator import options as job_options
from flinklint.generator.configuration import Configuration
from flinklint.generator.fusion import fuse
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import Transformation
from flinklint.job import Event, Observation
from flinklint.provenance.origin import Authority, Origin

PREDICTED = (
    "Vertices and exchanges of Table API and SQL steps are predicted; names and IDs are not."
)


class Session:
    """`environment` is the configuration of the StreamExecutionEnvironment underneath, into which
    every run of the planner writes `table_config` for good."""

    def __init__(
        self,
        program: Program,
        environment: Configuration,
        table_config: Configuration,
        catalog: Catalog,
    ) -> None:
        self.program = program
        self.environment = environment
        self.table_config = table_config
        self.catalog = catalog
        self.batch = self.configured_for_batch

    @property
    def configured_for_batch(self) -> bool:
        mode = self.environment.overridden_by(self.table_config).raw(job_options.RUNTIME_MODE.key)
        return mode is not None and str(mode.value).upper() == "BATCH"

    @contextmanager
    def planning(self) -> Iterator[None]:
        """What Flink refuses inside is a ScriptError, unless the script was not wholly followed."""
        try:
            with within_depth():
                yield
        except JobRejected as error:
            if all(subject for _, subject in self.program.doubts):
                raise self.program.reject(error) from None
            cause = f"If the script was followed rightly, Flink refuses this. {error.reason}"
            raise Unplannable(cause, error.origin) from None

    @contextmanager
    def submitting(self, origin: Origin) -> Iterator[None]:
        """The same, and what cannot be planned inside is a lost job."""
        try:
            with self.planning():
                yield
        except Unplannable as error:
            self.program.fail(error.gap(origin))

    def translate(self, inserts: Sequence[Insert], origin: Origin) -> list[Transformation]:
        """The last transformation of each sink. Jobs that reach them get their doubts."""
        overridden = self._prepare_environment()
        pinned = self.program.deployment.pinned is not None
        settings = Settings(self.environment, self.program.version, self.batch, pinned)
        if self.batch != self.configured_for_batch:
            cause = "The runtime mode was changed after the table environment was made."
            settings.doubt(cause, origin)
        sinks = plan(inserts, settings)
        for gap in settings.gaps:
            self.program.doubt(gap, sinks[0])
        self.program.observations += (seen._replace(subject=sinks[0]) for seen in overridden)
        self.program.remarks[PREDICTED] = None
        return sinks

    def configure_environment(self) -> None:
        """Flink does this before planning, and again before it submits or hands back a stream."""
        self.environment.entries.update(self.table_config.entries)

    def _prepare_environment(self) -> list[Observation]:
        """Gives the `env.set_parallelism` that this overrides, if there is one."""
        parallelism, environment = job_options.DEFAULT_PARALLELISM, self.environment
        before = environment.width(parallelism)
        self.configure_environment()
        if width := environment.width(options.DEFAULT_PARALLELISM):
            environment.set(parallelism.key, *width)
        after = environment.width(parallelism)
        if not (before and after) or before.value == after.value:
            return []
        if before.origin.authority is not Authority.JOB or before.origin.label != "set_parallelism":
            return []
        event = Event.PARALLELISM_OVERRIDDEN_BY_TABLE_CONFIG
        return [Observation(event, before.origin, after.origin)]

    def submit(self, inserts: Sequence[Insert], origin: Origin) -> None:
        sinks = self.translate(inserts, origin)
        self.configure_environment()
        configuration = self.environment.copy()
        if not configuration.raw(job_options.NAME.key):
            configuration.set(job_options.NAME.key, self._job_name(inserts), origin)
        parts = (part for insert in inserts for part in insert.query.tree())
        if any(isinstance(part, Scan) and part.table.stream for part in parts):
            sinks = fuse(sinks, configuration)
        self.program.submit(sinks, configuration, origin)

    def _job_name(self, inserts: Sequence[Insert]) -> str:
        if inserts[0].table.connector is connectors.COLLECT:
            return "collect"
        names = (".".join(self.catalog.qualified([insert.table.name])) for insert in inserts)
        return "insert-into_" + ",".join(names)


def collected(query: Relation, origin: Origin) -> Insert:
    """A query whose rows go back to the client."""
    schema = TableSchema.of(query.columns)
    return Insert(
        TableDefinition("collect", origin, schema, None, connectors.COLLECT), query, origin
    )
