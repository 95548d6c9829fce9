"""The imports and definitions that random jobs draw on. A script gets only those it names."""

import re
from collections.abc import Sequence

_IMPORTS = {
    "common": "Configuration Duration Encoder Time Types WatermarkStrategy",
    "common.watermark_strategy": "TimestampAssigner",
    "datastream": (
        "CheckpointingMode ExternalizedCheckpointCleanup ExternalizedCheckpointRetention "
        "MemorySize OutputTag RuntimeExecutionMode SlotSharingGroup StreamExecutionEnvironment"
    ),
    "datastream.async_data_stream": "AsyncDataStream",
    "datastream.connectors.file_system": (
        "FileCompactor FileCompactStrategy FileSink FileSource StreamFormat StreamingFileSink"
    ),
    "datastream.connectors.hybrid_source": "HybridSource",
    "datastream.connectors.number_seq": "NumberSequenceSource",
    "datastream.formats.csv": "CsvBulkWriters CsvSchema",
    "datastream.functions": (
        "AggregateFunction AllWindowFunction AsyncFunction BroadcastProcessFunction "
        "CoFlatMapFunction CoMapFunction CoProcessFunction KeyedBroadcastProcessFunction "
        "KeyedCoProcessFunction KeyedProcessFunction ProcessAllWindowFunction ProcessFunction "
        "ProcessWindowFunction SinkFunction WindowFunction"
    ),
    "datastream.state": "MapStateDescriptor",
    "datastream.window": (
        "CountTrigger EventTimeSessionWindows GlobalWindows ProcessingTimeSessionWindows "
        "SessionWindowTimeGapExtractor SlidingEventTimeWindows SlidingProcessingTimeWindows "
        "TumblingEventTimeWindows TumblingProcessingTimeWindows"
    ),
    "table": "DataTypes",
}
# Each user function: its base class and the methods that this leaves abstract.
_FUNCTIONS = {
    "Step": "ProcessFunction process_element",
    "KeyedStep": "KeyedProcessFunction process_element",
    "Pair": "CoMapFunction map1 map2",
    "FlatPair": "CoFlatMapFunction flat_map1 flat_map2",
    "Join": "CoProcessFunction process_element1 process_element2",
    "KeyedJoin": "KeyedCoProcessFunction process_element1 process_element2",
    "Rules": "BroadcastProcessFunction process_element process_broadcast_element",
    "KeyedRules": "KeyedBroadcastProcessFunction process_element process_broadcast_element",
    "Mean": "AggregateFunction create_accumulator add get_result merge",
    "Pane": "WindowFunction apply",
    "RichPane": "ProcessWindowFunction process",
    "AllPane": "AllWindowFunction apply",
    "RichAllPane": "ProcessAllWindowFunction process",
    "Gap": "SessionWindowTimeGapExtractor extract",
    "EventTime": "TimestampAssigner extract_timestamp",
    "Lookup": "AsyncFunction async_invoke",
}
_CONSTANTS = {
    "PAIR": "Types.TUPLE([Types.LONG(), Types.LONG()])",
    "ROW": 'Types.ROW_NAMED(["id"], [Types.LONG()])',
    "RULES": 'MapStateDescriptor("rules", Types.STRING(), Types.LONG())',
    "LATE": 'OutputTag("late", Types.LONG())',
    "ODD": 'OutputTag("odd")',
    "LINES": "StreamFormat.text_line_format()",
    "TEXT": "Encoder.simple_string_encoder()",
    "CSV": 'CsvSchema.builder().add_number_column("id", DataTypes.BIGINT()).build()',
    "HOURLY": "FileCompactStrategy.builder().enable_compaction_on_checkpoint(60).build()",
}


def script_with(statements: Sequence[str]) -> str:
    body = "\n".join(statements)
    used = _names_in(body)
    classes = [_class(name, *words.split()) for name, words in _FUNCTIONS.items() if name in used]
    constants = "\n".join(f"{name} = {value}" for name, value in _CONSTANTS.items() if name in used)
    used |= _names_in(" ".join([*classes, constants]))
    imports = [
        f"from pyflink.{module} import {', '.join(wanted)}"
        for module, names in _IMPORTS.items()
        if (wanted := [name for name in names.split() if name in used])
    ]
    return "\n\n".join(filter(None, ["\n".join(imports), *classes, constants, body])) + "\n"


def _names_in(code: str) -> set[str]:
    return set(re.findall(r"\w+", code))


def _class(name: str, base: str, *methods: str) -> str:
    keyword = "async def" if base == "AsyncFunction" else "def"
    return "\n".join(
        [
            f"class {name}({base}):",
            *(f"    {keyword} {method}(self, *_): ..." for method in methods),
        ]
    )
