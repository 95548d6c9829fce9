"""Transformations with the parallelism that the planner sees on them."""

from typing import NamedTuple

from flinklint.frontend.table.connectors import BUNDLED
from flinklint.frontend.table.planner.settings import Settings
from flinklint.frontend.table.tables import TableDefinition
from flinklint.generator.operators import Trait
from flinklint.generator.parallelism import UNDECIDED, Parallelism
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.rejection import JobRejected
from flinklint.generator.transformations import (
    PartitionTransformation,
    PhysicalTransformation,
    Transformation,
)
from flinklint.generator.versions import Releases
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.provenance.unknown import Unknown

DEFAULT: Setting[Parallelism] = Setting(UNDECIDED)


class Stream(NamedTuple):
    """`parallelism` is what the next operator inherits."""

    transformation: Transformation
    parallelism: Setting[Parallelism]

    @classmethod
    def of(cls, transformation: Transformation) -> "Stream":
        return cls(transformation, transformation.parallelism)

    def then(
        self,
        name: str,
        origin: Origin,
        traits: Trait = Trait.NONE,
        pinned: Setting[Parallelism] | None = None,
    ) -> "Stream":
        operator = PhysicalTransformation(
            name, origin, [self.transformation], pinned or self.parallelism, traits | Trait.PLANNED
        )
        operator.parallelism_configured = pinned is not None
        return Stream.of(operator)

    def partitioned(self, partitioner: Partitioner, origin: Origin) -> "Stream":
        partition = PartitionTransformation(self.transformation, partitioner, forced(origin))
        partition.parallelism = one(origin) if partitioner is Partitioner.GLOBAL else DEFAULT
        return Stream.of(partition)


def forced(origin: Origin) -> Origin:
    return origin._replace(authority=Authority.FLINK)


def one(origin: Origin) -> Setting[int]:
    return Setting(1, forced(origin))


def as_singleton(transformation: Transformation, origin: Origin) -> None:
    transformation.parallelism = transformation.max_parallelism = one(origin)
    transformation.parallelism_configured = True
    if isinstance(transformation, PhysicalTransformation):
        transformation.traits |= Trait.NON_PARALLEL


def declared_parallelism(
    table: TableDefinition, key: str, supported: Releases, settings: Settings
) -> Setting[Parallelism] | None:
    """`scan.parallelism` or `sink.parallelism`, which only some connectors take."""
    if key not in table.options:
        return None
    value, origin = table.options[key]
    if not settings.version.has(supported):
        if table.option("connector") in BUNDLED:
            reason = f"The connector of `{table.name}` has no `{key}` in Flink {settings.version}."
            raise JobRejected(reason, origin, "Leave the option out.")
        settings.doubt(f"Only some releases of this connector take `{key}`.", origin)
    if isinstance(value, Unknown):
        return Setting(Unknown(value.cause, value.place), origin)  # without its known parts
    if not (value.strip().isdecimal() and len(value) < 10 and int(value) > 0):
        reason = f"`{key}` of the table `{table.name}` is not a positive whole number."
        raise JobRejected(reason, origin, "Give a number, or leave the option out.")
    return Setting(int(value), origin)
