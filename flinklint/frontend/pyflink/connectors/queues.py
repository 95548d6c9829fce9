"""Kinesis, Pulsar and RabbitMQ."""

from collections.abc import Mapping

from flinklint.frontend.pyflink.connectors.base import (
    COMMITTER,
    STATEFUL_WRITER,
    WRITER,
    Builder,
    Facts,
    Sink,
    SinkFunction,
    Source,
    SourceFunction,
    last_called,
)
from flinklint.frontend.pyflink.connectors.formats import produced_type
from flinklint.generator.operators import Trait

_STOPPING = ("set_bounded_stop_cursor", "set_unbounded_stop_cursor")
_DESERIALIZER = "set_deserialization_schema"


class FlinkKinesisConsumer(SourceFunction):
    def __init__(self, streams: object, deserializer: object, config_props: object) -> None:
        self._facts = Facts(Trait.STATEFUL, produced_type(deserializer))


class KinesisStreamsSink(Sink):
    @classmethod
    def builder(cls) -> Builder:
        return Builder(lambda given: cls._of(Facts(topology=(STATEFUL_WRITER,))))


class KinesisFirehoseSink(KinesisStreamsSink):
    pass


class PulsarSourceBuilder(Builder):
    def __init__(self) -> None:
        super().__init__(_pulsar_source, *_STOPPING, _DESERIALIZER)


class PulsarSource(Source):
    builder = PulsarSourceBuilder


def _pulsar_source(given: Mapping[str, object]) -> PulsarSource:
    bounded = last_called(given, *_STOPPING) == "set_bounded_stop_cursor"
    traits = Trait.STATEFUL | (Trait.NONE if bounded else Trait.UNBOUNDED)
    return PulsarSource._of(Facts(traits, produced_type(given.get(_DESERIALIZER))))


class PulsarSink(Sink):
    @classmethod
    def builder(cls) -> Builder:
        return Builder(lambda given: cls._of(Facts(topology=(WRITER, COMMITTER))))


class RMQSource(SourceFunction):
    def __init__(
        self,
        connection_config: object,
        queue_name: object,
        use_correlation_id: object,
        deserialization_schema: object,
    ) -> None:
        traits = Trait.STATEFUL | Trait.NON_PARALLEL
        self._facts = Facts(traits, produced_type(deserialization_schema))


class RMQSink(SinkFunction):
    _facts = Facts()

    def __init__(
        self, connection_config: object, queue_name: object, serialization_schema: object
    ) -> None:
        pass
