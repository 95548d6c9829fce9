"""The Flink options that bear on a JobGraph."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from flinklint.generator.option_values import (
    boolean,
    byte_size,
    integer,
    items,
    milliseconds,
    one_of,
    widths_by_id,
)

T_co = TypeVar("T_co", covariant=True)

KNOWN: dict[str, "Option[object]"] = {}  # by current and by old key


class Option(Generic[T_co]):
    def __init__(
        self, key: str, parse: Callable[[str], T_co], default: T_co, *old_keys: str
    ) -> None:
        self.key = key
        self.parse = parse
        self.default = default
        self.keys = (key, *old_keys)  # of those that are set, the first counts
        KNOWN.update(dict.fromkeys(self.keys, self))


def current_key(key: str) -> str:
    return KNOWN[key].key if key in KNOWN else key


NAME: Option[str | None] = Option("pipeline.name", str, None)
DEFAULT_PARALLELISM = Option("parallelism.default", integer, -1)
MAX_PARALLELISM = Option("pipeline.max-parallelism", integer, -1)
PARALLELISM_OVERRIDES: Option[Mapping[str, int]] = Option(
    "pipeline.jobvertex-parallelism-overrides", widths_by_id, {}
)

CHAINING = Option("pipeline.operator-chaining.enabled", boolean, True, "pipeline.operator-chaining")
CHAIN_DIFFERENT_MAX_PARALLELISM = Option(
    "pipeline.operator-chaining.chain-operators-with-different-max-parallelism", boolean, True
)
PYTHON_FUSION = Option("python.operator-chaining.enabled", boolean, True)
PYTHON_EXECUTION_MODE = Option("python.execution-mode", str.lower, "process")
AUTO_GENERATE_UIDS = Option("pipeline.auto-generate-uids", boolean, True)
VERTEX_INDEX_PREFIX = Option("pipeline.vertex-name-include-index-prefix", boolean, False)
VERTEX_DESCRIPTION_MODE = Option(
    "pipeline.vertex-description-mode", one_of("TREE", "CASCADING"), "TREE"
)
BUFFER_TIMEOUT = Option(
    "execution.buffer-timeout.interval", milliseconds, 100, "execution.buffer-timeout"
)
BUFFER_TIMEOUT_ENABLED = Option("execution.buffer-timeout.enabled", boolean, True)

RUNTIME_MODE = Option(
    "execution.runtime-mode", one_of("STREAMING", "BATCH", "AUTOMATIC"), "STREAMING"
)
SCHEDULER: Option[str | None] = Option(
    "jobmanager.scheduler", one_of("Default", "Ng", "Adaptive", "AdaptiveBatch"), None
)
SCHEDULER_MODE: Option[str | None] = Option("scheduler-mode", one_of("REACTIVE"), None)
AUTO_PARALLELISM = Option("execution.batch.adaptive.auto-parallelism.enabled", boolean, True)
BATCH_SHUFFLE_MODE = Option(
    "execution.batch-shuffle-mode",
    one_of(
        "ALL_EXCHANGES_BLOCKING",
        "ALL_EXCHANGES_PIPELINED",
        "ALL_EXCHANGES_HYBRID_FULL",
        "ALL_EXCHANGES_HYBRID_SELECTIVE",
    ),
    "ALL_EXCHANGES_BLOCKING",
)
SORTED_INPUTS = Option("execution.sorted-inputs.enabled", boolean, True)
SORTED_INPUTS_MEMORY = Option("execution.sorted-inputs.memory", byte_size, 128 * 2**20)
BATCH_STATE_BACKEND = Option("execution.batch-state-backend.enabled", boolean, True)
FINE_GRAINED_ALL_BLOCKING = Option("fine-grained.shuffle-mode.all-blocking", boolean, False)

CHECKPOINT_INTERVAL = Option("execution.checkpointing.interval", milliseconds, 0)
CHECKPOINT_MODE = Option(
    "execution.checkpointing.mode", one_of("EXACTLY_ONCE", "AT_LEAST_ONCE"), "EXACTLY_ONCE"
)
CHECKPOINT_TIMEOUT = Option("execution.checkpointing.timeout", milliseconds, 600_000)
CHECKPOINT_MIN_PAUSE = Option("execution.checkpointing.min-pause", milliseconds, 0)
MAX_CONCURRENT_CHECKPOINTS = Option(
    "execution.checkpointing.max-concurrent-checkpoints", integer, 1
)
TOLERABLE_CHECKPOINT_FAILURES = Option(
    "execution.checkpointing.tolerable-failed-checkpoints", integer, 0
)
CHECKPOINT_RETENTION = Option(
    "execution.checkpointing.externalized-checkpoint-retention",
    one_of("NO_EXTERNALIZED_CHECKPOINTS", "DELETE_ON_CANCELLATION", "RETAIN_ON_CANCELLATION"),
    "NO_EXTERNALIZED_CHECKPOINTS",
)
UNALIGNED_CHECKPOINTS = Option(
    "execution.checkpointing.unaligned.enabled", boolean, False, "execution.checkpointing.unaligned"
)
FORCE_UNALIGNED_CHECKPOINTS = Option("execution.checkpointing.unaligned.forced", boolean, False)
ALIGNED_CHECKPOINT_TIMEOUT = Option(
    "execution.checkpointing.aligned-checkpoint-timeout",
    milliseconds,
    0,
    "execution.checkpointing.alignment-timeout",
)
CHECKPOINTS_AFTER_TASKS_FINISH = Option(
    "execution.checkpointing.checkpoints-after-tasks-finish",
    boolean,
    True,
    "execution.checkpointing.checkpoints-after-tasks-finish.enabled",
)
APPROXIMATE_LOCAL_RECOVERY = Option(
    "execution.state-recovery.approximate-local-recovery",
    boolean,
    False,
    "execution.checkpointing.approximate-local-recovery",
)

SAVEPOINT_PATH: Option[str | None] = Option(
    "execution.state-recovery.path", str, None, "execution.savepoint.path"
)
IGNORE_UNCLAIMED_STATE = Option(
    "execution.state-recovery.ignore-unclaimed-state",
    boolean,
    False,
    "execution.savepoint.ignore-unclaimed-state",
)
CLAIM_MODE = Option(
    "execution.state-recovery.claim-mode",
    one_of("NO_CLAIM", "CLAIM", "LEGACY"),
    "NO_CLAIM",
    "execution.savepoint-restore-mode",
)

JARS: Option[tuple[str, ...]] = Option("pipeline.jars", items, ())
CLASSPATHS: Option[tuple[str, ...]] = Option("pipeline.classpaths", items, ())
CACHED_FILES: Option[tuple[str, ...]] = Option("pipeline.cached-files", items, ())

# These change vertices or edges, so a graph built without knowing one is incomplete.
SHAPING = (
    CHAINING,
    CHAIN_DIFFERENT_MAX_PARALLELISM,
    PYTHON_FUSION,
    RUNTIME_MODE,
    BATCH_SHUFFLE_MODE,
    AUTO_PARALLELISM,
    PARALLELISM_OVERRIDES,
)
