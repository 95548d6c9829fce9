"""The Flink releases that flinklint knows, and every way in which they differ."""

from typing import NamedTuple


class FlinkVersion(NamedTuple):
    major: int
    minor: int

    @classmethod
    def parse(cls, text: str) -> "FlinkVersion":
        """`1.20` or `1.20.5`; ValueError for anything else."""
        major, minor, *_ = text.split(".")
        return cls(int(major), int(minor))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    def has(self, behaviour: "Releases") -> bool:
        return behaviour.since <= self < behaviour.before

    def reads(self, key: str) -> bool:
        return self.has(OPTION_KEYS.get(key, Releases()))


class Releases(NamedTuple):
    """The releases that show one behaviour."""

    since: tuple[int, int] = (0, 0)
    before: tuple[int, int] = (99, 0)


SUPPORTED = tuple(
    FlinkVersion.parse(name)
    for name in ("1.11", "1.17", "1.18", "1.19", "1.20", "2.0", "2.1", "2.2", "2.3")
)
NEWEST = SUPPORTED[-1]
OLDEST_PYFLINK = FlinkVersion(1, 17)  # 1.11 is for dumps alone


def nearest_supported(version: FlinkVersion, oldest: FlinkVersion = SUPPORTED[0]) -> FlinkVersion:
    """The supported release that behaves most like `version`."""
    if (1, 12) <= version < OLDEST_PYFLINK:
        return OLDEST_PYFLINK  # 1.12 brought the generator that later releases still have
    return max([oldest, *(release for release in SUPPORTED if release <= version)])


# The generator
SCHEDULE_MODE = Releases(before=(1, 12))
CHAINED_SOURCES = Releases(since=(1, 12))
SOURCES_CHAINED_IN_HASH_ORDER = Releases(before=(1, 12))
MANAGED_MEMORY_USES = Releases(since=(1, 12))
UNALIGNED_CUSTOM_PARTITIONER_REJECTED = Releases(since=(1, 12))
YIELDING_OPERATORS_LEAVE_LEGACY_SOURCES = Releases(since=(1, 11))
MAX_PARALLELISM_MAY_BREAK_CHAINS = Releases(since=(1, 18))
BATCH_SLOT_RESOURCES_NEED_OPTION = Releases(before=(2, 0))
DYNAMIC_GRAPHS = Releases(since=(1, 17))
SINK_PARALLELISM_ALWAYS_CONFIGURED = Releases(before=(1, 19))
# Later dispatchers apply overrides to a submitted JobGraph alone, and clients submit a StreamGraph.
PARALLELISM_OVERRIDES_APPLIED = Releases(since=(1, 17), before=(2, 0))
EMPTY_UID_REJECTED = Releases(since=(2, 0))
DYNAMIC_GRAPH_BUILT_ON_CLUSTER = Releases(since=(2, 0))
UNALIGNED_KEPT_WITHOUT_EXACTLY_ONCE = Releases(since=(2, 0), before=(2, 2))
UNALIGNED_NEVER_SEEN_WITHOUT_EXACTLY_ONCE = Releases(since=(2, 2))
CHECKPOINT_INTERVAL_RAISED_TO_PAUSE = Releases(since=(2, 3))

# Keys that other releases ignore
OPTION_KEYS = {
    "pipeline.operator-chaining.enabled": Releases(since=(1, 18)),
    "pipeline.operator-chaining.chain-operators-with-different-max-parallelism": (
        MAX_PARALLELISM_MAY_BREAK_CHAINS
    ),
    "execution.checkpointing.approximate-local-recovery": Releases(since=(1, 19)),
    "execution.checkpointing.checkpoints-after-tasks-finish": Releases(since=(1, 20)),
    "execution.state-recovery.approximate-local-recovery": Releases(since=(1, 20)),
    "execution.state-recovery.claim-mode": Releases(since=(1, 20)),
    "execution.state-recovery.ignore-unclaimed-state": Releases(since=(1, 20)),
    "execution.state-recovery.path": Releases(since=(1, 20)),
}

# The DataStream API and its connectors
FLINK_1_API = Releases(before=(2, 0))  # read_text_file, set_state_backend and the like
CHECKPOINT_RETENTION_API = Releases(since=(1, 20))
CHECKPOINT_RETENTION_SETTER_FAILS = Releases(since=(1, 20), before=(2, 0))
FAIL_ON_CHECKPOINT_ERRORS_OVERWRITES = Releases(since=(2, 0))
ASYNC_IO_API = Releases(since=(2, 2))
CONFIGURE_COPIES_CHOSEN_OPTIONS = Releases(before=(1, 19))
COLLECT_SINK_HAS_UID = Releases(since=(2, 0))
KAFKA_CO_LOCATES_ITS_COMMITTER = Releases(since=(2, 0))

# The Table API and its planner
SCANS_SHARE_COLUMNS = Releases(since=(1, 18))
PROJECTION_PASSES_NORMALIZE = Releases(since=(1, 18))
DISCARDING_SINK_V2 = Releases(since=(1, 19))
KAFKA_SCAN_PARALLELISM = Releases(since=(2, 0))
SCAN_PARALLELISM = Releases(since=(1, 19))
SESSION_FUNCTION = Releases(since=(1, 19))
NEEDLESS_MINI_BATCH_SKIPPED = Releases(since=(1, 19))
RANGES_MAY_NARROW_JOINS = Releases(before=(1, 18))
MATCH_HEADS_CHAIN = Releases(before=(1, 19))
FILE_COMMITTERS_HEAD_CHAINS = Releases(before=(2, 0))
FIRST_ROW_BY_EVENT_TIME_APPENDS = Releases(since=(2, 0))
FILTER_MOVES_INTO_NORMALIZE = Releases(since=(2, 0))
EMPTY_OUTER_SIDES_DROPPED = Releases(since=(2, 0))
NEEDLESS_NORMALIZE_DROPPED = Releases(since=(2, 1))
OVER_BY_ANY_COLUMN = Releases(since=(2, 1))
SINKS_REUSED = Releases(since=(2, 1))
EXTREMES_OF_KEYS_DROPPED = Releases(since=(2, 2))
UNREAD_JOINS_DROPPED = Releases(since=(2, 2))
NORMALIZE_REUSED = Releases(since=(2, 2))
EMPTY_TOTALS_FOLDED = Releases(since=(2, 3))
STRICT_UPSERT_KEYS = Releases(since=(2, 3))
ON_CONFLICT = Releases(since=(2, 3))
