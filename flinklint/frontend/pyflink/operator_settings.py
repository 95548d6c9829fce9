"""The settings that a script can make on one operator."""

from typing import Self

from flinklint.frontend.pyflink.api import ApiObject, by_flink, changing
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.pyflink.refusals import in_range, reject, text, whole_number
from flinklint.generator.hashes import is_hex_id
from flinklint.generator.operators import ChainingStrategy, SlotGroup, Trait
from flinklint.generator.parallelism import UNDECIDED, P, Parallelism
from flinklint.generator.transformations import PhysicalTransformation, SinkTransformation
from flinklint.interpreter.host import driver
from flinklint.provenance.origin import Authority, Origin, Setting
from flinklint.provenance.unknown import Unknown


class OperatorSettings(ApiObject):
    """The setters that streams and sinks share."""

    def _operator(self) -> PhysicalTransformation:
        """The operator that a setter changes."""
        raise NotImplementedError

    def name(self, name: object) -> Self:
        operator = self._operator()
        driver().touch()
        operator.name = str(text(name))
        return self

    def set_description(self, description: object) -> Self:
        self._operator().description = str(text(description))
        return self

    def uid(self, uid: object) -> Self:
        operator, origin = self._operator(), changing(uid)
        operator.uid = None if uid is None else Setting(text(uid), origin)
        return self

    def set_uid_hash(self, uid_hash: object) -> Self:
        operator, origin, digits = self._operator(), changing(uid_hash), text(uid_hash)
        if isinstance(operator, SinkTransformation):
            reject("A sink added with `sink_to` cannot take a uid hash.", "Use `uid` instead.")
        if isinstance(digits, str) and not is_hex_id(digits.lower()):
            reject("A uid hash must be 32 hexadecimal digits.", origin=origin)
        operator.uid_hash = Setting(digits, origin)
        return self

    def set_parallelism(self, parallelism: object) -> Self:
        operator, width = self._operator(), valid_parallelism(parallelism)
        origin = changing(parallelism)
        if stays_serial(operator, width, "parallelism", origin):
            return self
        operator.parallelism = Setting(width, origin)
        operator.parallelism_configured = width != UNDECIDED
        return self

    def disable_chaining(self) -> Self:
        self._operator().chaining = Setting(ChainingStrategy.NEVER, changing())
        return self

    def slot_sharing_group(self, slot_sharing_group: object) -> Self:
        operator, origin = self._operator(), changing(slot_sharing_group)
        group = getattr(slot_sharing_group, "_group", None) or SlotGroup(text(slot_sharing_group))
        operator.slot_group = Setting(group, origin)
        return self


def valid_parallelism(value: object) -> Parallelism:
    if value is program().default_parallelism:
        return P
    return UNDECIDED if whole_number(value) == UNDECIDED else in_range(value, "Parallelism", 1)


def stays_serial(
    operator: PhysicalTransformation, width: Parallelism, setting: str, origin: Origin
) -> bool:
    """Whether the operator is non-parallel, so that any job that runs gives it a width of 1."""
    if Trait.NON_PARALLEL not in operator.traits:
        return False
    if isinstance(width, int) and width != 1:
        reject(
            f"`{operator.name}` is not parallel, so its {setting} cannot be {width}.",
            f"Set the {setting} on the next operator instead.",
            origin=origin,
        )
    return width is P or isinstance(width, Unknown)


def make_non_parallel(operator: PhysicalTransformation, origin: Origin | None = None) -> None:
    operator.traits |= Trait.NON_PARALLEL
    operator.parallelism = Setting(1, origin or by_flink(operator.origin))
    operator.parallelism_configured = True


def force_non_parallel(operator: PhysicalTransformation, origin: Origin | None = None) -> None:
    """Unlike a source that merely is not parallel, this fixes the max parallelism too."""
    make_non_parallel(operator, origin)
    operator.max_parallelism = Setting(1, operator.parallelism.origin)


def is_forced(operator: PhysicalTransformation) -> bool:
    """Whether its max parallelism is the one that `force_non_parallel` gave it."""
    origin = operator.max_parallelism.origin if operator.max_parallelism else None
    return origin is not None and (
        origin.authority is Authority.FLINK or origin.label == "force_non_parallel"
    )
