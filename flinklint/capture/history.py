"""Which call of the script made each transformation, and which decided each setting."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from flinklint.capture.facts import CallFacts
from flinklint.generator import options

_TABLE_CLASSES = ("TableEnvironment", "Table", "StatementSet", "TablePipeline", "CompiledPlan")
_CONFIGURATIONS = ("Configuration", "TableConfig")
_ENVIRONMENTS = ("StreamExecutionEnvironment", "ExecutionConfig", "CheckpointConfig")
_OPTION_SETTERS: dict[str, options.Option[object]] = {
    "set_parallelism": options.DEFAULT_PARALLELISM,
    "set_max_parallelism": options.MAX_PARALLELISM,
    "disable_operator_chaining": options.CHAINING,
    "set_buffer_timeout": options.BUFFER_TIMEOUT,
    "set_runtime_mode": options.RUNTIME_MODE,
    "disable_auto_generated_uids": options.AUTO_GENERATE_UIDS,
    "enable_checkpointing": options.CHECKPOINT_INTERVAL,
    "set_checkpoint_interval": options.CHECKPOINT_INTERVAL,
    "enable_unaligned_checkpoints": options.UNALIGNED_CHECKPOINTS,
}
# By the field of the dump that they set.
_OPERATOR_SETTERS = {
    "set_parallelism": "parallelism",
    "force_non_parallel": "parallelism",
    "set_max_parallelism": "max_parallelism",
    "slot_sharing_group": "slot_sharing_group",
    "uid": "uid",
    "set_uid_hash": "uid_hash",
    "start_new_chain": "chaining",
    "disable_chaining": "chaining",
    "set_buffer_timeout": "buffer_timeout",
}


class History:
    """The calls up to one submission, which is the last of them."""

    def __init__(self, calls: Sequence[CallFacts]) -> None:
        self.calls = calls
        self.submission = calls[-1]
        self.positions = {made: index for index, call in enumerate(calls) for made in call["made"]}
        self.setters: defaultdict[int, dict[str, CallFacts]] = defaultdict(dict)
        self._option_setters: defaultdict[str, list[int]] = defaultdict(list)
        for index, call in enumerate(calls):
            if key := _option_set_by(call):
                self._option_setters[key].append(index)
            elif call["subject"] is not None and call["method"] in _OPERATOR_SETTERS:
                self.setters[call["subject"]][_OPERATOR_SETTERS[call["method"]]] = call

    def maker(self, transformation: int) -> CallFacts:
        """What no call is known to have made came with the submission."""
        return self.calls[self.positions.get(transformation, -1)]

    def option_setter(self, key: str, transformation: int | None = None) -> CallFacts | None:
        """The last call to set an option: before the transformation was made, if one is given."""
        indexes = self._option_setters[options.current_key(key)]
        limit = len(self.calls) if transformation is None else self.positions.get(transformation)
        earlier = bisect_left(indexes, len(self.calls) if limit is None else limit)
        return self.calls[indexes[earlier - 1]] if earlier else None

    def reader_of_cluster_parallelism(self) -> CallFacts | None:
        setters = self._option_setters[options.DEFAULT_PARALLELISM.key]
        before_any = self.calls[: min(setters, default=None)]
        return next((call for call in before_any if call["method"] == "get_parallelism"), None)


def is_table_call(call: CallFacts) -> bool:
    return call["owner"].removeprefix("Stream") in _TABLE_CLASSES


def _option_set_by(call: CallFacts) -> str | None:
    method, key = call["method"], call["value"]
    if call["owner"] in _CONFIGURATIONS and method.startswith("set") and isinstance(key, str):
        return options.current_key(key)
    if call["owner"] in _ENVIRONMENTS and method in _OPTION_SETTERS:
        return _OPTION_SETTERS[method].key
    return None
