"""Which options of a Configuration an environment reads and keeps, by release."""

from flinklint.generator import options, versions

_READ_AT_ONCE = (
    options.DEFAULT_PARALLELISM,
    options.MAX_PARALLELISM,
    options.SCHEDULER,
    options.CHECKPOINT_INTERVAL,
    options.CHECKPOINT_MODE,
    options.UNALIGNED_CHECKPOINTS,
    options.FORCE_UNALIGNED_CHECKPOINTS,
    options.CHECKPOINT_TIMEOUT,
    options.CHECKPOINT_MIN_PAUSE,
    options.CHECKPOINT_RETENTION,
    options.MAX_CONCURRENT_CHECKPOINTS,
    options.TOLERABLE_CHECKPOINT_FAILURES,
    options.ALIGNED_CHECKPOINT_TIMEOUT,
)


_READ_TO_BE_COPIED = (
    options.BATCH_SHUFFLE_MODE,
    options.BATCH_STATE_BACKEND,
    options.BUFFER_TIMEOUT,
    options.BUFFER_TIMEOUT_ENABLED,
    options.CHAINING,
    options.RUNTIME_MODE,
    options.SORTED_INPUTS,
)


_NOT_COPIED = (
    options.APPROXIMATE_LOCAL_RECOVERY,
    options.CLASSPATHS,
    options.FINE_GRAINED_ALL_BLOCKING,
    options.PARALLELISM_OVERRIDES,
    options.SAVEPOINT_PATH,
    options.IGNORE_UNCLAIMED_STATE,
    options.CLAIM_MODE,
    options.SCHEDULER_MODE,
    options.SORTED_INPUTS_MEMORY,
    options.VERTEX_DESCRIPTION_MODE,
    options.VERTEX_INDEX_PREFIX,
)


def read_at_once(version: versions.FlinkVersion) -> tuple[options.Option[object], ...]:
    """The options whose invalid values fail on the spot."""
    if version.has(versions.CONFIGURE_COPIES_CHOSEN_OPTIONS):
        return _READ_AT_ONCE + _READ_TO_BE_COPIED
    return _READ_AT_ONCE


def is_copied(key: str, version: versions.FlinkVersion) -> bool:
    """Whether `configure` takes an option in. Older releases copy only those that they know."""
    if not version.has(versions.CONFIGURE_COPIES_CHOSEN_OPTIONS):
        return True
    return not key.startswith(("python.", "table.")) and options.KNOWN.get(key) not in _NOT_COPIED
