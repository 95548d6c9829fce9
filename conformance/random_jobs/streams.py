"""The streams of a job that is being made up, and the statements that it has so far."""

from enum import Enum, auto
from typing import NamedTuple

from conformance.random_jobs.dice import Dice
from conformance.random_jobs.settings import operator_settings

LONG, STRING, PICKLED = "Types.LONG()", "Types.STRING()", "None"
KEY_TYPES = (STRING, PICKLED)
TYPES = {LONG: 6, PICKLED: 4, STRING: 1, "PAIR": 1, "ROW": 1}


class Kind(Enum):
    """What a stream is the result of, which decides the calls that it takes."""

    OPERATOR = auto()
    PYTHON_OPERATOR = auto()
    NON_PARALLEL_SOURCE = auto()
    PARTITIONER = auto()
    UNION = auto()
    KEY_BY = auto()


class Stream(NamedTuple):
    """`element` is the expression for its type."""

    variable: str
    element: str
    kind: Kind

    def __str__(self) -> str:
        return self.variable

    @property
    def keyed(self) -> bool:
        return self.kind is Kind.KEY_BY


class Draft:
    """Each statement is one line and does one thing, so that a job shrinks line by line."""

    def __init__(self, dice: Dice, batch: bool) -> None:
        self.dice = dice
        self.batch = batch
        self.key_type = dice.choice(KEY_TYPES)  # connected streams must agree on it
        self.statements: list[str] = []
        self.streams: list[Stream] = []
        self.unused: list[Stream] = []

    def add(self, expression: str, element: str, kind: Kind = Kind.PYTHON_OPERATOR) -> Stream:
        stream = Stream(self.dice.fresh("s"), element, kind)
        self.statements.append(f"{stream} = {expression}")
        self.streams.append(stream)
        self.unused.append(stream)
        self.configure(stream)
        return stream

    def configure(self, stream: Stream) -> None:
        takes_settings = stream.kind not in (Kind.PARTITIONER, Kind.UNION, Kind.KEY_BY)
        if takes_settings or self.dice.chance(0.01):
            parallel = stream.kind is not Kind.NON_PARALLEL_SOURCE
            settings = operator_settings(self.dice, parallel, self.batch)
            self.statements += (f"{stream}.{setting}" for setting in settings)

    def take(self) -> Stream:
        """Mostly one that nothing reads yet, so that lines grow; else any, so that they fork."""
        fresh = self.unused and self.dice.chance(0.8)
        return self.use(self.dice.choice(self.unused if fresh else self.streams))

    def take_unkeyed(self) -> Stream:
        stream = self.take()
        if stream.keyed and not self.dice.mistake():
            return self.use(self.add(f"{stream}.map(str, {LONG})", LONG))
        return stream

    def take_keyed(self) -> Stream:
        stream = self.take()
        return stream if stream.keyed else self.use(self.key_by(stream))

    def key_by(self, stream: Stream) -> Stream:
        key_type = self.dice.choice(KEY_TYPES) if self.dice.chance(0.03) else self.key_type
        return self.add(f"{stream}.key_by(str, {key_type})", stream.element, Kind.KEY_BY)

    def use(self, stream: Stream) -> Stream:
        if stream in self.unused:
            self.unused.remove(stream)
        return stream

    def element(self) -> str:
        return self.dice.weighted(TYPES)
