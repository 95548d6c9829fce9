"""What each connector does to a plan. Adding one is adding a row to CONNECTORS."""

from enum import Enum, Flag, auto
from typing import NamedTuple

from flinklint.generator import versions
from flinklint.generator.operators import Trait
from flinklint.generator.versions import Releases

ALWAYS, NEVER = Releases(), Releases(before=(0, 0))


class Ability(Flag):
    """What the planner can hand to a source."""

    NONE = 0
    PROJECTION = auto()
    SEES_FILTERS = auto()  # scans with different filters are different scans
    APPLIES_FILTERS = auto()  # and no Calc is left for them
    LIMIT = auto()
    WATERMARK = auto()


class Changes(Enum):
    """The changelog that a source gives or a sink takes."""

    INSERTS = auto()
    UPSERTS = auto()  # without UPDATE_BEFORE
    RETRACTIONS = auto()  # all kinds of rows
    AS_FORMAT = auto()  # RETRACTIONS with a change-data-capture format, else INSERTS
    AS_QUERY = auto()  # a sink that takes whatever comes
    AS_QUERY_UPSERTS = auto()  # the same, but it does without UPDATE_BEFORE


class Writer(Enum):
    FUNCTION = auto()  # a SinkFunction
    WRITER = auto()  # a Sink V2
    COMMITTING = auto()  # a Sink V2 with a committer
    DISCARDING = auto()  # either, depending on the release
    FILES = auto()
    COLLECT = auto()
    DATA_STREAM = auto()


class Connector(NamedTuple):
    """The defaults are those of a connector about which nothing is known."""

    source: Trait = Trait.NONE  # beyond SOURCE
    abilities: Ability = Ability.NONE
    gives: Changes = Changes.AS_FORMAT
    scan_parallelism: Releases = versions.SCAN_PARALLELISM
    writer: Writer = Writer.WRITER
    takes: Changes = Changes.AS_QUERY_UPSERTS
    sink_parallelism: Releases = ALWAYS
    bounded_by: tuple[str, ...] = ()  # an endless source ends with an option named like these
    generic: bool = False


CHANGELOG_FORMATS = frozenset(
    {"debezium-json", "debezium-avro-confluent", "canal-json", "maxwell-json", "ogg-json"}
)
APPEND_FORMATS = frozenset(
    {"json", "csv", "raw", "avro", "avro-confluent", "parquet", "orc", "protobuf"}
)

_ELASTICSEARCH = Connector(writer=Writer.FUNCTION, sink_parallelism=NEVER)
CONNECTORS = {
    "blackhole": Connector(writer=Writer.DISCARDING, sink_parallelism=NEVER),
    "datagen": Connector(
        Trait.LEGACY, Ability.LIMIT, Changes.INSERTS, bounded_by=("number-of-rows", ".end")
    ),
    "elasticsearch-6": _ELASTICSEARCH,
    "elasticsearch-7": _ELASTICSEARCH,
    "filesystem": Connector(
        abilities=Ability.PROJECTION | Ability.SEES_FILTERS | Ability.LIMIT,
        scan_parallelism=NEVER,
        writer=Writer.FILES,
        takes=Changes.AS_FORMAT,
    ),
    "jdbc": Connector(
        Trait.LEGACY | Trait.INPUT_FORMAT,
        Ability.PROJECTION | Ability.SEES_FILTERS | Ability.APPLIES_FILTERS | Ability.LIMIT,
        Changes.INSERTS,
        scan_parallelism=NEVER,
        writer=Writer.FUNCTION,
        takes=Changes.UPSERTS,
    ),
    "kafka": Connector(
        abilities=Ability.WATERMARK,
        scan_parallelism=versions.KAFKA_SCAN_PARALLELISM,
        writer=Writer.COMMITTING,
        takes=Changes.AS_FORMAT,
        bounded_by=("scan.bounded.mode",),
    ),
    "kinesis": Connector(
        Trait.LEGACY, scan_parallelism=NEVER, takes=Changes.AS_FORMAT, sink_parallelism=NEVER
    ),
    "print": Connector(writer=Writer.FUNCTION, takes=Changes.AS_QUERY),
    "upsert-kafka": Connector(
        abilities=Ability.WATERMARK,
        scan_parallelism=versions.KAFKA_SCAN_PARALLELISM,
        gives=Changes.UPSERTS,
        writer=Writer.COMMITTING,
        takes=Changes.UPSERTS,
        bounded_by=("scan.bounded.mode",),
    ),
}

# These come with Flink, so its release tells theirs.
BUNDLED = ("blackhole", "datagen", "filesystem", "print")

GENERIC = Connector(generic=True)
GENERIC_CHANGE_CAPTURE = GENERIC._replace(gives=Changes.RETRACTIONS)

# The tables that the API makes for itself.
ELEMENTS = Connector(Trait.LEGACY, gives=Changes.INSERTS)
COLLECT = Connector(writer=Writer.COLLECT, takes=Changes.AS_QUERY)


def data_stream(changes: Changes) -> Connector:
    return Connector(gives=changes, writer=Writer.DATA_STREAM, takes=changes)


def connector_named(name: object) -> Connector:
    if not isinstance(name, str):
        return GENERIC
    return CONNECTORS.get(name, GENERIC_CHANGE_CAPTURE if name.endswith("-cdc") else GENERIC)
