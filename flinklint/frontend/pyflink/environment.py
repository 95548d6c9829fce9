"""PyFlink's StreamExecutionEnvironment."""

from collections.abc import Mapping
from typing import Self

from flinklint.frontend.pyflink import sources
from flinklint.frontend.pyflink.api import ApiObject, changing, harmless, result_of
from flinklint.frontend.pyflink.configuration import append_items, entries_of, set_option
from flinklint.frontend.pyflink.environment_settings import (
    CheckpointConfig,
    ExecutionConfig,
    enum_name,
)
from flinklint.frontend.pyflink.intake import is_copied, read_at_once
from flinklint.frontend.pyflink.pipeline import STEPS_PER_GRAPH, Pipeline
from flinklint.frontend.pyflink.refusals import in_range, reject_if_pinned, require, text
from flinklint.frontend.pyflink.stream import DataStream, as_stream
from flinklint.frontend.pyflink.types import AVRO_RECORD, STRING, declared
from flinklint.generator import options, versions
from flinklint.generator.parallelism import HIGHEST_MAX_PARALLELISM
from flinklint.generator.stream_graph import DEFAULT_STREAMING_JOB_NAME
from flinklint.interpreter.host import ABSENT, driver
from flinklint.provenance.origin import Setting
from flinklint.provenance.unknown import Unknown

# Methods with no bearing on the graph.
_HARMLESS = """
    add_python_archive add_python_file close enable_changelog_state_backend get_buffer_timeout
    get_checkpointing_consistency_mode get_checkpointing_mode get_default_local_parallelism
    get_default_savepoint_directory is_chaining_enabled is_changelog_state_backend_enabled
    is_chaining_of_operators_with_different_max_parallelism_enabled is_force_unaligned_checkpoints
    is_unaligned_checkpoints_enabled set_default_local_parallelism set_default_savepoint_directory
    set_python_executable set_python_requirements serializer
"""
_HARMLESS_IN_FLINK_1 = """
    add_default_kryo_serializer get_restart_strategy get_state_backend
    get_stream_time_characteristic register_type register_type_with_kryo_serializer
    set_restart_strategy set_state_backend set_stream_time_characteristic
"""


class StreamExecutionEnvironment(ApiObject):
    def __init__(self, j_stream_execution_environment: object, serializer: object = None) -> None:
        if not isinstance(j_stream_execution_environment, Pipeline):
            from flinklint.frontend.pyflink.java import pipeline_from_java

            j_stream_execution_environment = pipeline_from_java(j_stream_execution_environment)
        self._pipeline = j_stream_execution_environment

    @staticmethod
    def get_execution_environment(configuration: object = None) -> "StreamExecutionEnvironment":
        environment = StreamExecutionEnvironment(Pipeline())
        if configuration is not None:
            environment._take_in(entries_of(configuration))
        return environment

    # Settings

    def configure(self, configuration: object) -> None:
        version, entries = self._pipeline.program.version, entries_of(configuration)
        self._take_in({key: entry for key, entry in entries.items() if is_copied(key, version)})

    def _take_in(self, entries: Mapping[str, Setting[str | Unknown]]) -> None:
        pipeline = self._pipeline
        pipeline.configuration.entries.update(entries)

        with pipeline.program.rejecting():
            pipeline.configuration.validate(read_at_once(pipeline.program.version))

    def get_config(self) -> ExecutionConfig:
        return ExecutionConfig(self._pipeline.configuration)

    def get_checkpoint_config(self) -> CheckpointConfig:
        return CheckpointConfig(self._pipeline.configuration)

    def set_parallelism(self, parallelism: object) -> Self:
        self.get_config().set_parallelism(parallelism)
        return self

    def get_parallelism(self) -> int | Unknown:
        return self.get_config().get_parallelism()

    def set_max_parallelism(self, max_parallelism: object) -> Self:
        in_range(max_parallelism, "Max parallelism", 1, HIGHEST_MAX_PARALLELISM)
        self.get_config().set_max_parallelism(max_parallelism)
        return self

    def get_max_parallelism(self) -> int | Unknown:
        return self.get_config().get_max_parallelism()

    def set_runtime_mode(self, execution_mode: object) -> object:
        """PyFlink returns the Java environment here, so no Python call can be chained on."""
        self._set(options.RUNTIME_MODE, enum_name(execution_mode))
        return self._missing("_j_stream_execution_environment")

    def disable_operator_chaining(self) -> Self:
        return self._set(options.CHAINING, False)

    def set_buffer_timeout(self, timeout_millis: object) -> Self:
        timeout = in_range(timeout_millis, "A buffer timeout", -1)
        if timeout == -1:
            return self._set(options.BUFFER_TIMEOUT_ENABLED, False)
        return self._set(options.BUFFER_TIMEOUT, timeout)

    def enable_checkpointing(self, interval: object, mode: object = None) -> Self:
        checkpoints = self.get_checkpoint_config().set_checkpoint_interval(interval)
        if mode is not None:
            checkpoints.set_checkpointing_mode(mode)
        return self

    def get_checkpoint_interval(self) -> int | Unknown:
        return self.get_checkpoint_config().get_checkpoint_interval()

    def register_slot_sharing_group(self, slot_sharing_group: object) -> Self:
        driver().touch()
        group = getattr(slot_sharing_group, "_group", None)
        if group and group.resources:
            self._pipeline.slot_group_resources[group.name] = group.resources
        return self

    def add_jars(self, *jars_path: object) -> None:
        append_items(self._pipeline.configuration, options.JARS, jars_path)

    def add_classpaths(self, *classpaths: object) -> None:
        append_items(self._pipeline.configuration, options.CLASSPATHS, classpaths)

    def register_cached_file(
        self, file_path: object, name: object, executable: object = False
    ) -> None:
        entry = f"name:{name},path:{file_path}" + (",executable:true" if executable is True else "")
        append_items(self._pipeline.configuration, options.CACHED_FILES, [entry])

    # Sources

    def from_source(
        self,
        source: object,
        watermark_strategy: object,
        source_name: object,
        type_info: object = None,
    ) -> DataStream:
        name = str(text(source_name))
        return DataStream(
            sources.from_source(self._pipeline, source, watermark_strategy, name, type_info)
        )

    def add_source(
        self, source_func: object, source_name: object = "Custom Source", type_info: object = None
    ) -> DataStream:
        name = str(text(source_name))
        return DataStream(sources.from_function(self._pipeline, source_func, name, type_info))

    def from_collection(self, collection: object, type_info: object = None) -> DataStream:
        return DataStream(sources.from_collection(self._pipeline, type_info))

    def read_text_file(self, file_path: object, charset_name: object = "UTF-8") -> DataStream:
        require(versions.FLINK_1_API, "read_text_file")
        return DataStream(sources.from_files(self._pipeline, "Custom File Source", STRING))

    def create_input(self, input_format: object, type_info: object = None) -> DataStream:
        if driver().class_names(input_format)[:1] != ("AvroInputFormat",):
            return as_stream(Unknown("an input format of Java's"))
        record_type = AVRO_RECORD if type_info is None else declared(type_info)
        return DataStream(sources.from_files(self._pipeline, "Custom File source", record_type))

    # Submission

    def execute(self, job_name: object = None) -> Unknown:
        origin = changing(job_name)
        driver().charge(STEPS_PER_GRAPH)
        self._pipeline.prepare()
        self._pipeline.submit(origin, job_name)
        return result_of(origin.label)

    def execute_async(self, job_name: object = DEFAULT_STREAMING_JOB_NAME) -> Unknown:
        return self.execute(job_name)

    def get_execution_plan(self) -> Unknown:
        self._pipeline.plan(changing())
        return result_of("get_execution_plan")

    def _set(self, option: options.Option[object], value: object) -> Self:
        set_option(self._pipeline.configuration, option.key, value)
        return self

    def _missing(self, name: str) -> object:
        if name == "_j_stream_execution_environment":
            from flinklint.frontend.pyflink.java import JavaEnvironment

            return JavaEnvironment(self)
        if name.startswith("_"):
            return ABSENT
        if name in _HARMLESS_IN_FLINK_1.split():
            require(versions.FLINK_1_API, name)
        elif name not in _HARMLESS.split():
            from flinklint.frontend.pyflink.opaque import unknown_method

            reject_if_pinned("StreamExecutionEnvironment", name)
            return unknown_method(self, name)
        return harmless(self, name)

    def _handed_over(self, callee: Unknown) -> object:
        from flinklint.frontend.pyflink.opaque import escaped_environment

        return escaped_environment(self, callee)
