"""ExecutionConfig and CheckpointConfig: two views of an environment's configuration."""

from enum import Enum
from typing import Self

from flinklint.frontend.pyflink.api import GETTERS, Settings
from flinklint.frontend.pyflink.configuration import set_option
from flinklint.frontend.pyflink.operator_settings import valid_parallelism
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.pyflink.refusals import in_range, reject, reject_if_pinned, require
from flinklint.generator import options, versions
from flinklint.generator.configuration import Configuration
from flinklint.generator.parallelism import P
from flinklint.interpreter.host import driver
from flinklint.provenance.unknown import Unknown

_SHORTEST_CHECKPOINT_TIME = 10  # milliseconds


class RuntimeExecutionMode(Enum):
    STREAMING = 0
    BATCH = 1
    AUTOMATIC = 2


class CheckpointingMode(Enum):
    EXACTLY_ONCE = 0
    AT_LEAST_ONCE = 1


class ExternalizedCheckpointRetention(Enum):
    DELETE_ON_CANCELLATION = 0
    RETAIN_ON_CANCELLATION = 1
    NO_EXTERNALIZED_CHECKPOINTS = 2


ExternalizedCheckpointCleanup = ExternalizedCheckpointRetention


def enum_name(member: object) -> str | Unknown:
    if isinstance(member, Enum):
        return member.name
    if isinstance(member, Unknown):
        return member
    origin = driver().origin(member)
    if isinstance(member, str | int):
        reason = f"`{origin.label}` takes a member of an enum, and is given `{member}`."
        reject(reason, kind="AttributeError", origin=origin)
    return Unknown(f"the object given to `{origin.label}`", origin.place)


class _View(Settings):
    _is_constructible = False
    _harmless_setters: str

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration

    def _set(self, option: options.Option[object], value: object) -> Self:
        set_option(self._configuration, option.key, value)
        return self

    def _get(self, option: options.Option[int]) -> int | Unknown:
        """A positive number, or -1 where the option is unset."""
        with program().rejecting():
            setting = self._configuration.width(option)
        return setting.value if setting else -1

    def _missing(self, name: str) -> object:
        if not name.startswith(("_", *GETTERS)) and name not in self._harmless_setters.split():
            reject_if_pinned(type(self).__name__, name)
        return super()._missing(name)


class ExecutionConfig(_View):
    _harmless_setters = """
        add_default_kryo_serializer disable_auto_type_registration disable_closure_cleaner
        disable_force_avro disable_force_kryo disable_generic_types disable_object_reuse
        enable_closure_cleaner enable_force_avro enable_force_kryo enable_generic_types
        enable_object_reuse register_kryo_type register_pojo_type register_type_with_kryo_serializer
        set_auto_watermark_interval set_default_input_dependency_constraint set_execution_mode
        set_global_job_parameters set_latency_tracking_interval set_restart_strategy
        set_task_cancellation_interval set_task_cancellation_timeout set_use_snapshot_compression
    """

    def set_parallelism(self, parallelism: object) -> Self:
        width = valid_parallelism(parallelism)
        return self._set(options.DEFAULT_PARALLELISM, -1 if width is P else width)

    def get_parallelism(self) -> int | Unknown:
        width = self._get(options.DEFAULT_PARALLELISM)
        return program().default_parallelism if width == -1 else width

    def set_max_parallelism(self, max_parallelism: object) -> Self:
        return self._set(options.MAX_PARALLELISM, in_range(max_parallelism, "Max parallelism", 1))

    def get_max_parallelism(self) -> int | Unknown:
        return self._get(options.MAX_PARALLELISM)

    def enable_auto_generated_uids(self) -> Self:
        return self._set(options.AUTO_GENERATE_UIDS, True)

    def disable_auto_generated_uids(self) -> Self:
        return self._set(options.AUTO_GENERATE_UIDS, False)


class CheckpointConfig(_View):
    _harmless_setters = "set_checkpoint_storage set_checkpoint_storage_dir"

    def set_checkpoint_interval(self, checkpoint_interval: object) -> Self:
        subject = "The checkpoint interval in milliseconds"
        interval = in_range(checkpoint_interval, subject, _SHORTEST_CHECKPOINT_TIME)
        return self._set(options.CHECKPOINT_INTERVAL, interval)

    def get_checkpoint_interval(self) -> int | Unknown:
        return self._get(options.CHECKPOINT_INTERVAL)

    def set_checkpointing_mode(self, checkpointing_mode: object) -> Self:
        return self._set(options.CHECKPOINT_MODE, enum_name(checkpointing_mode))

    def set_checkpoint_timeout(self, checkpoint_timeout: object) -> Self:
        subject = "The checkpoint timeout in milliseconds"
        timeout = in_range(checkpoint_timeout, subject, _SHORTEST_CHECKPOINT_TIME)
        return self._set(options.CHECKPOINT_TIMEOUT, timeout)

    def set_min_pause_between_checkpoints(self, min_pause_between_checkpoints: object) -> Self:
        pause = in_range(min_pause_between_checkpoints, "The pause between checkpoints", 0)
        return self._set(options.CHECKPOINT_MIN_PAUSE, pause)

    def set_max_concurrent_checkpoints(self, max_concurrent_checkpoints: object) -> Self:
        count = in_range(max_concurrent_checkpoints, "The number of concurrent checkpoints", 1)
        return self._set(options.MAX_CONCURRENT_CHECKPOINTS, count)

    def set_tolerable_checkpoint_failure_number(
        self, tolerable_checkpoint_failure_number: object
    ) -> Self:
        count = in_range(tolerable_checkpoint_failure_number, "The number of failures", 0)
        return self._set(options.TOLERABLE_CHECKPOINT_FAILURES, count)

    def set_fail_on_checkpointing_errors(self, fail_on_checkpointing_errors: object) -> Self:
        option = options.TOLERABLE_CHECKPOINT_FAILURES
        overwrites = program().version.has(versions.FAIL_ON_CHECKPOINT_ERRORS_OVERWRITES)
        if isinstance(fail_on_checkpointing_errors, Unknown) or (
            self._configuration.raw(option.key) and not overwrites
        ):
            return self
        return self._set(option, 0 if fail_on_checkpointing_errors else 2**31 - 1)

    def set_externalized_checkpoint_retention(self, retention_mode: object) -> Self:
        require(versions.CHECKPOINT_RETENTION_API, "set_externalized_checkpoint_retention")
        pinned = program().deployment.pinned
        if pinned and pinned.value.has(versions.CHECKPOINT_RETENTION_SETTER_FAILS):
            reject(
                f"`set_externalized_checkpoint_retention` always fails in PyFlink {pinned.value}: "
                "it looks for a Java class that does not exist.",
                "Use `set_externalized_checkpoint_cleanup`.",
                "Py4JError",
            )
        return self._set(options.CHECKPOINT_RETENTION, enum_name(retention_mode))

    def set_externalized_checkpoint_cleanup(self, cleanup_mode: object) -> Self:
        require(versions.FLINK_1_API, driver().origin().label)
        return self._set(options.CHECKPOINT_RETENTION, enum_name(cleanup_mode))

    enable_externalized_checkpoints = set_externalized_checkpoint_cleanup

    def enable_unaligned_checkpoints(self, enabled: object = True) -> Self:
        return self._set(options.UNALIGNED_CHECKPOINTS, enabled)

    def disable_unaligned_checkpoints(self) -> Self:
        return self._set(options.UNALIGNED_CHECKPOINTS, False)

    def set_force_unaligned_checkpoints(self, force_unaligned_checkpoints: object = True) -> Self:
        return self._set(options.FORCE_UNALIGNED_CHECKPOINTS, force_unaligned_checkpoints)

    def set_alignment_timeout(self, alignment_timeout: object) -> Self:
        from flinklint.frontend.pyflink.time import milliseconds

        timeout = milliseconds(alignment_timeout)
        known = timeout if isinstance(timeout, Unknown) else int(timeout)
        return self._set(options.ALIGNED_CHECKPOINT_TIMEOUT, known)

    set_aligned_checkpoint_timeout = set_alignment_timeout

    def _missing(self, name: str) -> object:
        if name.endswith(("_checkpoint_storage", "_checkpoint_storage_dir")):
            require(versions.FLINK_1_API, name)
        return super()._missing(name)
