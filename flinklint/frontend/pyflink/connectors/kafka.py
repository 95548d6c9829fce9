"""The Kafka connector."""

from collections.abc import Mapping

from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.pyflink.connectors.base import (
    COMMITTER,
    STATEFUL_WRITER,
    Builder,
    DeliveryGuarantee,
    Facts,
    Sink,
    SinkFunction,
    Source,
    SourceFunction,
    last_called,
)
from flinklint.frontend.pyflink.connectors.formats import produced_type
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.program import program
from flinklint.frontend.pyflink.types import STRING, TypeInformation
from flinklint.generator import versions
from flinklint.generator.operators import Trait
from flinklint.provenance.origin import Origin
from flinklint.provenance.unknown import Unknown

_STOPPING = ("set_bounded", "set_unbounded")
_PREFIX = "set_transactional_id_prefix"
_DESERIALIZER = "set_value_only_deserializer"


class KafkaSourceBuilder(Builder):
    def __init__(self) -> None:
        super().__init__(_source, *_STOPPING, _DESERIALIZER)


class KafkaSource(Source):
    builder = KafkaSourceBuilder


DynamicKafkaSource = KafkaSource


def _source(given: Mapping[str, object]) -> KafkaSource:
    bounded = last_called(given, *_STOPPING) == "set_bounded"
    traits = Trait.STATEFUL | (Trait.NONE if bounded else Trait.UNBOUNDED)
    return KafkaSource._of(Facts(traits, produced_type(given.get(_DESERIALIZER))))


class KafkaRecordSerializationSchemaBuilder(Builder):
    def __init__(self) -> None:
        super().__init__(KafkaRecordSerializationSchema, "set_topic_selector")


class KafkaRecordSerializationSchema(ApiObject):
    builder = KafkaRecordSerializationSchemaBuilder
    _selects_topic = False

    def __init__(self, given: object = None, topic_selector: object = None) -> None:
        self._selects_topic = isinstance(given, dict) and "set_topic_selector" in given


class KafkaSinkBuilder(Builder):
    def __init__(self) -> None:
        super().__init__(_sink, "set_record_serializer", "set_delivery_guarantee", _PREFIX)


class KafkaSink(Sink):
    builder = KafkaSinkBuilder


def _sink(given: Mapping[str, object]) -> KafkaSink:
    serializer = given.get("set_record_serializer")
    facts = Facts(topology=(STATEFUL_WRITER, COMMITTER))
    if isinstance(serializer, KafkaRecordSerializationSchema) and serializer._selects_topic:
        facts = facts._replace(preprocess=_select_topic)
    if isinstance(serializer, Unknown):
        facts = facts._replace(
            doubt=f"The record serializer depends on {serializer.cause}; "
            "a topic selector in it would add an operator."
        )
    exactly_once = given.get("set_delivery_guarantee") is DeliveryGuarantee.EXACTLY_ONCE
    if exactly_once and program().version.has(versions.KAFKA_CO_LOCATES_ITS_COMMITTER):
        prefix = given.get(_PREFIX, "kafka-sink")
        key = prefix if isinstance(prefix, str) else f"unknown prefix {id(prefix)}"
        parts = tuple(part._replace(co_location_group=key) for part in facts.topology)
        facts = facts._replace(topology=parts)
    return KafkaSink._of(facts)


def _select_topic(flow: Flow, origin: Origin) -> Flow:
    return flow.hidden("Map", origin, TypeInformation("ROW", [STRING, flow.type]))


class FlinkKafkaConsumer(SourceFunction):
    def __init__(self, topics: object, deserialization_schema: object, properties: object) -> None:
        self._facts = Facts(Trait.STATEFUL, produced_type(deserialization_schema))


class FlinkKafkaProducer(SinkFunction):
    _facts = Facts(Trait.STATEFUL)

    def __init__(
        self,
        topic: object,
        serialization_schema: object,
        producer_config: object,
        kafka_producer_pool_size: object = 5,
        semantic: object = None,
    ) -> None:
        pass
