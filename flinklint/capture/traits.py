"""What an operator is: by its Java classes, and by the call that made it."""

from flinklint.capture.facts import CallFacts
from flinklint.capture.history import is_table_call
from flinklint.capture.stream_facts import NodeFacts, OperatorFacts, TransformationFacts
from flinklint.frontend.dumps.traits import traits_of
from flinklint.generator.operators import Trait

# By any class or interface of the factory, the operator, its function or its sink.
_BY_TYPE = {
    "SourceOperatorFactory": Trait.SOURCE | Trait.STATEFUL,
    "StreamSource": Trait.SOURCE | Trait.LEGACY,
    "StreamSink": Trait.SINK | Trait.LEGACY,
    "SinkOperator": Trait.SINK | Trait.LEGACY,
    "SinkWriterOperatorFactory": Trait.SINK,
    "YieldingOperatorFactory": Trait.YIELDING,
    "CoordinatedOperatorFactory": Trait.COORDINATED,
    "InputSelectable": Trait.INPUT_SELECTABLE,
    "DataStreamPythonFunctionOperator": Trait.PYTHON,
    "AbstractEmbeddedDataStreamPythonFunctionOperator": Trait.THREAD_MODE,
    "CheckpointedFunction": Trait.STATEFUL,
    "ListCheckpointed": Trait.STATEFUL,
    "StatefulSink": Trait.STATEFUL,
    "SupportsWriterState": Trait.STATEFUL,
    "ContinuousFileReaderOperatorFactory": Trait.INTERNAL | Trait.STATEFUL,
    "PrintSinkFunction": Trait.PRINT,
    "PrintTableSinkFactory$RowDataPrintFunction": Trait.PRINT,
    "CollectSinkFunction": Trait.PRINT,
}
_BY_TRANSFORMATION = {
    "SinkTransformation": Trait.SINK,
    "SourceTransformation": Trait.SOURCE | Trait.STATEFUL,
    "LegacySourceTransformation": Trait.SOURCE | Trait.LEGACY,
    "AbstractBroadcastStateTransformation": Trait.PYTHON | Trait.BROADCAST_STATE | Trait.STATEFUL,
}
_HIDDEN_ONLY = ("key_by", "window_all", "partition_custom", "union", "get_side_output")
_REDUCERS = ("reduce", "sum", "min", "max", "min_by", "max_by")
_TOLD_BY_NAME = Trait.SINK | Trait.INTERNAL | Trait.WINDOW | Trait.AGGREGATE | Trait.STATEFUL


def node_traits(node: NodeFacts, planned: bool) -> Trait:
    traits = _operator_traits(node["operator"], keyed=any(key is not None for key in node["keys"]))
    for trait, holds in (
        (Trait.SOURCE, not node["inputs"]),
        (Trait.INPUT_FORMAT, node["input_format"] is not None),
        (Trait.OUTPUT_FORMAT, node["output_format"] is not None),
        (Trait.SINGLE_ATTEMPT, not node["concurrent_attempts"]),
        (Trait.OUTPUT_AT_END, node["output_at_end"] or node["no_output_until_end"]),
    ):
        if holds:
            traits |= trait
    if planned:
        told = traits_of(node["name"], has_inputs=True) & _TOLD_BY_NAME
        traits |= Trait.PLANNED | told
    return traits


def step_traits(step: TransformationFacts, call: CallFacts) -> Trait:
    traits = _operator_traits(step["operator"], keyed=step["keys"] is not None)
    for name in _BY_TRANSFORMATION.keys() & set(step["types"]):
        traits |= _BY_TRANSFORMATION[name]
    if step["boundedness"] == "CONTINUOUS_UNBOUNDED":
        traits |= Trait.UNBOUNDED
    if is_table_call(call):
        return traits | Trait.PLANNED
    return traits | (Trait.HIDDEN if _is_hidden(step, call) else Trait.NONE) | _by_call(step, call)


def _operator_traits(operator: OperatorFacts | None, keyed: bool) -> Trait:
    traits = Trait.KEYED if keyed else Trait.NONE
    if operator is None:
        return traits
    for types in (
        operator["factory_types"],
        operator["operator_types"],
        operator["function_types"],
        operator["sink_types"],
    ):
        for name in _BY_TYPE.keys() & set(types or ()):
            traits |= _BY_TYPE[name]
    if Trait.PRINT in traits:
        return traits & ~Trait.STATEFUL  # what a collect sink keeps is of no use to a later job
    return traits | Trait.STATEFUL if keyed and Trait.SINK not in traits else traits


def _is_hidden(step: TransformationFacts, call: CallFacts) -> bool:
    """Of the operators that one call makes, the last is as a rule the one that it stands for."""
    if call["method"] == "assign_timestamps_and_watermarks":
        return "TimestampsAndWatermarksTransformation" not in step["types"]
    if call["owner"] in ("StreamExecutionEnvironment", "DataStream") and call["subject"] is None:
        return False
    return call["method"] in _HIDDEN_ONLY or step["id"] != max(call["made"], default=step["id"])


def _by_call(step: TransformationFacts, call: CallFacts) -> Trait:
    owner, method, marks = call["owner"], call["method"], call["marks"]
    traits = Trait.EVENT_TIME if "event_time" in marks and method == "process" else Trait.NONE
    if method == "window_all" or "constant" in marks:
        return Trait.CONSTANT_KEY
    if owner.endswith("WindowedStream"):
        return traits | Trait.WINDOW | Trait.AGGREGATE
    if owner == "KeyedStream" and method in _REDUCERS:
        return Trait.VOLATILE_STATE
    if "TimestampsAndWatermarksTransformation" in step["types"] and len(call["made"]) > 1:
        return Trait.ASSIGNS_TIMESTAMPS
    return traits
