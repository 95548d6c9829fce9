"""configureCheckpointing, and the settings for restoring a savepoint."""

from flinklint.generator import options, versions
from flinklint.generator.job_graph import CheckpointSettings, SavepointRestoreSettings
from flinklint.generator.rejection import JobRejected
from flinklint.generator.stream_graph import StreamGraph
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

MINIMAL_INTERVAL = 10
DISABLED_INTERVAL = 2**63 - 1  # what Flink records for a job without checkpoints

_RETENTION_POLICIES = {
    "NO_EXTERNALIZED_CHECKPOINTS": "NEVER_RETAIN_AFTER_TERMINATION",
    "DELETE_ON_CANCELLATION": "RETAIN_ON_FAILURE",
    "RETAIN_ON_CANCELLATION": "RETAIN_ON_CANCELLATION",
}


def checkpointing_enabled(stream_graph: StreamGraph) -> Setting[bool | None]:
    """None where nothing in sight sets an interval: the cluster's configuration still may."""
    if stream_graph.batch:
        return Setting(False)
    interval = stream_graph.configuration.raw(options.CHECKPOINT_INTERVAL.key)
    if interval is None:
        return Setting(None)
    enabled = (
        isinstance(interval.value, Unknown)
        or stream_graph.configuration.get(options.CHECKPOINT_INTERVAL).value > 0
    )
    return Setting(enabled, interval.origin)


def unaligned_requested(stream_graph: StreamGraph) -> Setting[bool]:
    """What Flink's checks against unaligned checkpoints see."""
    requested = stream_graph.configuration.get(options.UNALIGNED_CHECKPOINTS)
    hidden = stream_graph.version.has(versions.UNALIGNED_NEVER_SEEN_WITHOUT_EXACTLY_ONCE)
    return Setting(False) if hidden and not _is_exactly_once(stream_graph) else requested


def configure_checkpointing(stream_graph: StreamGraph) -> CheckpointSettings:
    get = stream_graph.configuration.get
    enabled, origin = checkpointing_enabled(stream_graph)
    interval = get(options.CHECKPOINT_INTERVAL).value
    min_pause = get(options.CHECKPOINT_MIN_PAUSE).value
    if interval >= MINIMAL_INTERVAL and stream_graph.version.has(
        versions.CHECKPOINT_INTERVAL_RAISED_TO_PAUSE
    ):
        interval = max(interval, min_pause)
    return CheckpointSettings(
        enabled=enabled,
        origin=origin,
        interval=interval if enabled and interval >= MINIMAL_INTERVAL else None,
        timeout=get(options.CHECKPOINT_TIMEOUT).value,
        min_pause=min_pause,
        max_concurrent=get(options.MAX_CONCURRENT_CHECKPOINTS).value,
        tolerable_failures=get(options.TOLERABLE_CHECKPOINT_FAILURES).value,
        exactly_once=_is_exactly_once(stream_graph),
        unaligned=_is_unaligned(stream_graph),
        aligned_timeout=get(options.ALIGNED_CHECKPOINT_TIMEOUT).value,
        retention=_RETENTION_POLICIES[get(options.CHECKPOINT_RETENTION).value],
        after_tasks_finish=get(options.CHECKPOINTS_AFTER_TASKS_FINISH).value,
    )


def savepoint_restore_settings(stream_graph: StreamGraph) -> SavepointRestoreSettings | None:
    configuration = stream_graph.configuration
    path = configuration.raw(options.SAVEPOINT_PATH.key)
    ignore_unclaimed = configuration.get(options.IGNORE_UNCLAIMED_STATE).value
    claim_mode = configuration.get(options.CLAIM_MODE).value
    return path and SavepointRestoreSettings(path.value, ignore_unclaimed, claim_mode)


def _is_exactly_once(stream_graph: StreamGraph) -> bool:
    """Without checkpoints Flink falls back to at-least-once, which costs no alignment."""
    mode = stream_graph.configuration.get(options.CHECKPOINT_MODE).value
    return bool(checkpointing_enabled(stream_graph).value) and mode == "EXACTLY_ONCE"


def _is_unaligned(stream_graph: StreamGraph) -> bool:
    requested, origin = unaligned_requested(stream_graph)
    kept = stream_graph.version.has(versions.UNALIGNED_KEPT_WITHOUT_EXACTLY_ONCE)
    if not (requested and (kept or _is_exactly_once(stream_graph))):
        return False
    concurrent = stream_graph.configuration.get(options.MAX_CONCURRENT_CHECKPOINTS)
    if concurrent.value > 1:
        raise JobRejected(
            f"Unaligned checkpoints run one at a time, but {concurrent.value} at once are allowed.",
            concurrent.origin,
            "Allow one concurrent checkpoint, or use aligned checkpoints.",
            ((origin, "unaligned checkpoints are on"),),
        )
    return True
