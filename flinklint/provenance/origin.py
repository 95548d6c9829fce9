"""Where a setting came from."""

from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from flinklint.provenance.place import Place

T_co = TypeVar("T_co", covariant=True)


class Assumption(NamedTuple):
    """Something taken to hold that a real run may contradict: a default, or one side of a branch.

    `text` fits "with ...", such as "PARALLELISM unset" or "`debug` true".
    """

    text: str
    place: Place | None = None


class Authority(Enum):
    """Who decided a value."""

    OPERATOR = auto()  # a call on the operator itself, or an option of its table
    JOB = auto()  # the job's environment, its Configuration or its TableConfig
    CLUSTER = auto()  # -D, -p, flinklint's settings, a Flink configuration file or a manifest
    PYFLINK = auto()  # inserted or copied by PyFlink for a hidden operator
    FLINK = auto()  # a default, or forced by Flink, its planner or a connector
    DUMP = auto()  # read from a dump that does not say who decided it


class Origin(NamedTuple):
    """The cause of an operator or a setting.

    `label` names it as the user would: a method (`set_parallelism`), a key or a flag (`-p`).
    `stack` holds the calls that led to `place`, outermost first.
    """

    authority: Authority
    place: Place | None = None
    label: str = ""
    stack: tuple[Place, ...] = ()
    assumptions: tuple[Assumption, ...] = ()


FLINK = Origin(Authority.FLINK)


class Setting(NamedTuple, Generic[T_co]):
    """A value with its origin. One that is inherited or copied keeps the origin it had."""

    value: T_co
    origin: Origin = FLINK
