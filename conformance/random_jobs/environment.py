"""Random settings of a whole job."""

from collections.abc import Iterator

from conformance.random_jobs.dice import Dice
from conformance.random_jobs.settings import slot_group_with_resources

_CHECKPOINTING = "execution.checkpointing."
_OVERRIDES = "pipeline.jobvertex-parallelism-overrides"
_UNEQUAL_CHAINS = "pipeline.operator-chaining.chain-operators-with-different-max-parallelism"
# flinklint always refuses a malformed value for these. Flink parses the first on the cluster
# alone, and the second only if an edge passes every other test for chaining.
_SELDOM_READ = (_OVERRIDES, _UNEQUAL_CHAINS)
_SHUFFLES = ("BLOCKING", "PIPELINED", "PIPELINED", "HYBRID_FULL", "HYBRID_SELECTIVE")
# Each key with the chance that a job sets it, and its values. Old spellings are among the keys.
_OPTIONS: dict[str, tuple[float, tuple[str, ...]]] = {
    "parallelism.default": (0.1, ("1", "2", "3")),
    "pipeline.max-parallelism": (0.05, ("16", "128")),
    "pipeline.name": (0.1, ("configured",)),
    "pipeline.operator-chaining": (0.02, ("false", "true")),
    "pipeline.operator-chaining.enabled": (0.04, ("false", "FALSE", "true")),
    _UNEQUAL_CHAINS: (0.15, ("false",)),
    "pipeline.auto-generate-uids": (0.01, ("false",)),
    "pipeline.vertex-name-include-index-prefix": (0.1, ("true",)),
    "pipeline.vertex-description-mode": (0.15, ("CASCADING", "cascading", "TREE")),
    _OVERRIDES: (0.02, ("bc764cd8ddf7a0cff126f51c16239658:3",)),
    "python.operator-chaining.enabled": (0.1, ("false",)),
    "python.execution-mode": (0.06, ("thread", "process")),
    "python.fn-execution.memory.managed": (0.02, ("false",)),
    "execution.buffer-timeout": (0.02, ("10 ms", "0")),
    "execution.buffer-timeout.enabled": (0.02, ("false",)),
    "jobmanager.scheduler": (0.15, ("Default", "Default", "AdaptiveBatch", "Adaptive")),
    "execution.batch.adaptive.auto-parallelism.enabled": (0.25, ("false",)),
    "execution.batch-shuffle-mode": (0.4, tuple(f"ALL_EXCHANGES_{mode}" for mode in _SHUFFLES)),
    "execution.batch-state-backend.enabled": (0.06, ("false",)),
    "execution.sorted-inputs.enabled": (0.02, ("false",)),
    "execution.sorted-inputs.memory": (0.03, ("64 mb",)),
    _CHECKPOINTING + "interval": (0.15, ("10 s", "1min", "500")),
    _CHECKPOINTING + "mode": (0.05, ("AT_LEAST_ONCE", "EXACTLY_ONCE")),
    _CHECKPOINTING + "timeout": (0.04, ("2 min",)),
    _CHECKPOINTING + "min-pause": (0.04, ("3s",)),
    _CHECKPOINTING + "max-concurrent-checkpoints": (0.03, ("2",)),
    _CHECKPOINTING + "tolerable-failed-checkpoints": (0.03, ("4",)),
    _CHECKPOINTING + "externalized-checkpoint-retention": (
        0.04,
        ("RETAIN_ON_CANCELLATION", "DELETE_ON_CANCELLATION"),
    ),
    _CHECKPOINTING + "unaligned": (0.03, ("true",)),
    _CHECKPOINTING + "unaligned.enabled": (0.05, ("true",)),
    _CHECKPOINTING + "unaligned.forced": (0.04, ("true",)),
    _CHECKPOINTING + "aligned-checkpoint-timeout": (0.03, ("5 s",)),
    _CHECKPOINTING + "checkpoints-after-tasks-finish": (0.02, ("false",)),
    _CHECKPOINTING + "checkpoints-after-tasks-finish.enabled": (0.02, ("false",)),
    _CHECKPOINTING + "approximate-local-recovery": (0.04, ("true",)),
    "execution.savepoint.path": (0.05, ("file:///savepoints/old",)),
    "execution.savepoint.ignore-unclaimed-state": (0.2, ("true",)),
    "execution.savepoint-restore-mode": (0.2, ("CLAIM",)),
    "execution.state-recovery.path": (0.05, ("file:///savepoints/new",)),
    "execution.state-recovery.ignore-unclaimed-state": (0.2, ("true",)),
    "execution.state-recovery.claim-mode": (0.2, ("CLAIM", "NO_CLAIM")),
}
_CHECKPOINT_CALLS = (
    "set_checkpoint_interval(2000)",
    "set_checkpointing_mode(CheckpointingMode.AT_LEAST_ONCE)",
    "set_checkpoint_timeout(90000)",
    "set_min_pause_between_checkpoints(700)",
    "set_max_concurrent_checkpoints(3)",
    "set_tolerable_checkpoint_failure_number(2)",
    "set_fail_on_checkpointing_errors(False)",
    "enable_unaligned_checkpoints()",
    "disable_unaligned_checkpoints()",
    "set_force_unaligned_checkpoints(True)",
    "set_alignment_timeout(Duration.of_seconds(4))",
)
_JOB_CALLS = {
    "set_max_parallelism(16)": 0.08,
    "disable_operator_chaining()": 0.04,
    "set_buffer_timeout(20)": 0.03,
    "enable_checkpointing(1000)": 0.15,
    "enable_checkpointing(5000, CheckpointingMode.AT_LEAST_ONCE)": 0.04,
    "get_config().set_parallelism(3)": 0.03,
    "get_config().set_max_parallelism(64)": 0.02,
    "get_config().disable_auto_generated_uids()": 0.005,
    "get_config().enable_object_reuse()": 0.03,
    'add_jars("file:///opt/jobs/udfs.jar")': 0.02,
    'register_cached_file("/dev/null", "rates")': 0.02,
    'add_classpaths("file:///opt/jobs/shared.jar")': 0.02,
}


def create_environment(dice: Dice, mode: str) -> Iterator[str]:
    """Statements that make `env`, in one of the runtime modes."""
    options = {
        key: "sometimes" if dice.mistake() and key not in _SELDOM_READ else dice.choice(values)
        for key, (probability, values) in _OPTIONS.items()
        if dice.uses("options", probability)
    }
    if mode != "STREAMING" and dice.chance(0.8):
        options["fine-grained.shuffle-mode.all-blocking"] = "true"
    if "execution.sorted-inputs.enabled" in options and dice.chance(0.8):
        options["execution.batch-state-backend.enabled"] = "false"
    by_option = dice.chance(0.3)
    if by_option:
        options["execution.runtime-mode"] = mode
    yield "config = Configuration()"
    yield from (f'config.set_string("{key}", "{value}")' for key, value in options.items())
    if dice.chance(0.1):
        yield "env = StreamExecutionEnvironment.get_execution_environment()"
        yield "env.configure(config)"
    else:
        yield "env = StreamExecutionEnvironment.get_execution_environment(config)"
    if not by_option and mode != "STREAMING":
        yield f"env.set_runtime_mode(RuntimeExecutionMode.{mode})"
    if dice.chance(0.8):
        yield f"env.set_parallelism({dice.one_of(1, 2, 2, 2, 4)})"
    yield from (f"env.{call}" for call, chance in _JOB_CALLS.items() if dice.chance(chance))
    if dice.chance(0.04):
        yield f"env.register_slot_sharing_group({slot_group_with_resources(dice)})"
    for call in (*_CHECKPOINT_CALLS, _retention_call(dice)):
        if dice.uses("checkpoint calls", 0.05):
            yield f"env.get_checkpoint_config().{call}"


def change_environment(dice: Dice) -> str:
    """A statement that, midway, affects some operators and not others."""
    return dice.one_of(
        f"env.set_parallelism({dice.one_of(1, 2, 3)})",
        f"env.set_parallelism({dice.one_of(2, 4)})",
        "env.set_max_parallelism(128)",
        "env.get_execution_plan()",
        'env.configure(Configuration().set_string("python.execution-mode", "thread"))',
    )


def _retention_call(dice: Dice) -> str:
    choice = dice.one_of("RETAIN_ON_CANCELLATION", "DELETE_ON_CANCELLATION")
    if dice.version >= (2, 0):
        return f"set_externalized_checkpoint_retention(ExternalizedCheckpointRetention.{choice})"
    return f"enable_externalized_checkpoints(ExternalizedCheckpointCleanup.{choice})"
