"""configureCheckpointing, and the settings for restoring a savepoint."""

from flinklint.generator import options
from flinklint.generator.job_graph import CheckpointSettings, SavepointRestoreSettings
from flinklint.generator.stream_graph import StreamGraph
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

MINIMAL_INTERVAL = 10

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


def configure_checkpointing(stream_graph: StreamGraph) -> CheckpointSettings:
    get = stream_graph.configuration.get
    enabled, origin = checkpointing_enabled(stream_graph)
    interval = get(options.CHECKPOINT_INTERVAL).value
    # Without checkpoints Flink falls back to at-least-once, which costs no alignment.
    exactly_once = bool(enabled) and get(options.CHECKPOINT_MODE).value == "EXACTLY_ONCE"
    return CheckpointSettings(
        enabled=enabled,
        origin=origin,
        interval=interval if enabled and interval >= MINIMAL_INTERVAL else None,
        timeout=get(options.CHECKPOINT_TIMEOUT).value,
        min_pause=get(options.CHECKPOINT_MIN_PAUSE).value,
        max_concurrent=get(options.MAX_CONCURRENT_CHECKPOINTS).value,
        tolerable_failures=get(options.TOLERABLE_CHECKPOINT_FAILURES).value,
        exactly_once=exactly_once,
        unaligned=exactly_once and get(options.UNALIGNED_CHECKPOINTS).value,
        aligned_timeout=get(options.ALIGNED_CHECKPOINT_TIMEOUT).value,
        retention=_RETENTION_POLICIES[get(options.CHECKPOINT_RETENTION).value],
        after_tasks_finish=get(options.CHECKPOINTS_AFTER_TASKS_FINISH).value,
    )


def savepoint_restore_settings(stream_graph: StreamGraph) -> SavepointRestoreSettings | None:
    configuration = stream_graph.configuration
    path = configuration.raw(options.SAVEPOINT_PATH.key)
    if path is None:
        return None
    return SavepointRestoreSettings(
        path.value,
        configuration.get(options.IGNORE_UNCLAIMED_STATE).value,
        configuration.get(options.CLAIM_MODE).value,
    )
