"""Which model stands for which of PyFlink's names. Each module loads when it is first needed.

A name is found whichever PyFlink module it is imported from, since many have moved or are
re-exported. Names that are not listed, such as the base classes of functions, stay external.
"""

from collections.abc import Iterator
from importlib import import_module

from flinklint.frontend.pyflink.functions import BASE_CLASSES
from flinklint.interpreter.host import ABSENT

_NAMES_BY_MODULE = {
    "environment": "StreamExecutionEnvironment",
    "environment_settings": "RuntimeExecutionMode CheckpointingMode CheckpointConfig "
    "ExecutionConfig ExternalizedCheckpointCleanup ExternalizedCheckpointRetention",
    "configuration": "Configuration get_j_env_configuration",
    "stream": "DataStream CachedDataStream",
    "sinks": "DataStreamSink",
    "keyed": "KeyedStream",
    "connected": "ConnectedStreams BroadcastStream BroadcastConnectedStream",
    "windows": "WindowedStream AllWindowedStream",
    "window_assigners": "TumblingEventTimeWindows TumblingProcessingTimeWindows "
    "SlidingEventTimeWindows SlidingProcessingTimeWindows EventTimeSessionWindows "
    "ProcessingTimeSessionWindows DynamicEventTimeSessionWindows GlobalWindows "
    "DynamicProcessingTimeSessionWindows CountTumblingWindowAssigner CountSlidingWindowAssigner",
    "side_outputs": "OutputTag",
    "async_io": "AsyncDataStream",
    "slot_groups": "SlotSharingGroup MemorySize",
    "time": "Time Duration",
    "types": "Types TypeInformation",
    "watermarks": "WatermarkStrategy",
    "connectors.base": "Source Sink SourceFunction SinkFunction DeliveryGuarantee",
    "connectors.kafka": "KafkaSource KafkaSourceBuilder DynamicKafkaSource KafkaSink "
    "KafkaSinkBuilder KafkaRecordSerializationSchema KafkaRecordSerializationSchemaBuilder "
    "FlinkKafkaConsumer FlinkKafkaProducer",
    "connectors.files": "FileSource FileSink StreamingFileSink",
    "connectors.composite": "NumberSequenceSource HybridSource",
    "connectors.databases": "JdbcSink Elasticsearch6SinkBuilder Elasticsearch7SinkBuilder "
    "CassandraSink",
    "connectors.queues": "FlinkKinesisConsumer KinesisStreamsSink KinesisFirehoseSink "
    "PulsarSource PulsarSourceBuilder PulsarSink RMQSource RMQSink",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

# What `import *` binds besides the models of the same area.
_COMMON = """
    Configuration Time Duration Types TypeInformation WatermarkStrategy ExecutionConfig Row RowKind
    SimpleStringSchema Encoder RestartStrategies Instant TimestampAssigner RowTypeInfo TupleTypeInfo
    JsonRowDeserializationSchema JsonRowSerializationSchema SerializationSchema
    DeserializationSchema
"""
_CONNECTORS = """
    KafkaOffsetsInitializer KafkaOffsetResetStrategy KafkaTopicPartition KafkaTopicSelector Semantic
    StreamFormat OutputFileConfig RollingPolicy BucketAssigner FileCompactStrategy FileCompactor
    JdbcConnectionOptions JdbcExecutionOptions ElasticsearchEmitter FlushBackoffType
    PartitionKeyGenerator StartCursor StopCursor RMQConnectionConfig
"""
_FORMATS = """
    JsonRowDeserializationSchema JsonRowSerializationSchema CsvRowDeserializationSchema
    CsvRowSerializationSchema CsvSchema CsvReaderFormat CsvBulkWriters AvroSchema AvroInputFormat
    AvroRowDeserializationSchema AvroRowSerializationSchema AvroBulkWriters
"""
_DATASTREAM = """
    RuntimeContext TimeCharacteristic TimeDomain TimerService Window TimeWindow CountWindow
    GlobalWindow WindowAssigner MergingWindowAssigner Trigger TriggerResult CountTrigger
    EventTimeTrigger ProcessingTimeTrigger PurgingTrigger ContinuousEventTimeTrigger
    ContinuousProcessingTimeTrigger SessionWindowTimeGapExtractor HashMapStateBackend
    EmbeddedRocksDBStateBackend FsStateBackend RocksDBStateBackend MemoryStateBackend
    FileSystemCheckpointStorage JobManagerCheckpointStorage ValueStateDescriptor ListStateDescriptor
    MapStateDescriptor ReducingStateDescriptor AggregatingStateDescriptor StateTtlConfig ValueState
    ListState MapState SourceFunction SinkFunction
"""


def model_named(name: str) -> object:
    if name not in _MODULES:
        return ABSENT
    return getattr(import_module(f"{__package__}.{_MODULES[name]}"), name)


def star_names(module: str) -> Iterator[str]:
    common = _COMMON.split()
    if module.startswith("pyflink.common"):
        yield from common
    elif module.startswith("pyflink.datastream.formats"):
        yield from _FORMATS.split()
    elif module.startswith("pyflink.datastream.connectors"):
        yield from _CONNECTORS.split()
        yield from (name for name, home in _MODULES.items() if home.startswith("connectors"))
    elif module.startswith("pyflink.datastream"):
        yield from (*_DATASTREAM.split(), *BASE_CLASSES)
        for name, home in _MODULES.items():
            if not home.startswith("connectors") and name not in common:
                yield name
