"""What one run of the planner goes by."""

from typing import TypeVar

from flinklint.frontend.table import options
from flinklint.frontend.table.unplannable import CAPTURE
from flinklint.generator.configuration import Configuration
from flinklint.generator.options import Option
from flinklint.generator.parallelism import Parallelism
from flinklint.generator.rejection import JobRejected
from flinklint.generator.versions import FlinkVersion
from flinklint.job import Gap
from flinklint.provenance.origin import Origin, Setting

T = TypeVar("T")


class Settings:
    """`configuration` is the TableConfig over the environment's. `gaps` collects the doubts.

    Unless the version is `pinned`, nothing is refused that an older release accepts.
    """

    def __init__(
        self,
        configuration: Configuration,
        version: FlinkVersion,
        batch: bool = False,
        pinned: bool = False,
    ) -> None:
        self.configuration = configuration
        self.version = version
        self.batch = batch
        self.pinned = pinned
        self.gaps: list[Gap] = []

    def get(self, option: Option[T]) -> T:
        return self.configuration.get(option).value

    def doubt(self, cause: str, origin: Origin) -> None:
        if (gap := Gap(cause, origin, CAPTURE)) not in self.gaps:
            self.gaps.append(gap)

    def refuse(self, error: JobRejected) -> None:
        """Flink refuses the job, unless one of the doubts so far has led the plan astray."""
        if not self.gaps:
            raise error
        self.doubt(f"If the graph is as shown, Flink refuses it. {error.reason}", error.origin)

    @property
    def environment_parallelism(self) -> Setting[Parallelism]:
        """The environment's parallelism while the planner runs, which sources take."""
        configuration = self.configuration
        return configuration.width(options.DEFAULT_PARALLELISM) or configuration.default_parallelism
