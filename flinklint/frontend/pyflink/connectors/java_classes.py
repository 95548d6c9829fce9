"""Java classes of Flink's own that scripts wrap in SourceFunction or SinkFunction."""

from flinklint.frontend.pyflink.connectors.base import Facts
from flinklint.frontend.pyflink.types import LONG, STRING
from flinklint.generator.operators import Trait

_CLASSES = {
    "SocketTextStreamFunction": Facts(Trait.NON_PARALLEL, STRING),
    "StatefulSequenceSource": Facts(Trait.STATEFUL, LONG),
    "FlinkKafkaConsumer": Facts(Trait.STATEFUL),
    "FlinkKafkaProducer": Facts(Trait.STATEFUL),
    "DiscardingSink": Facts(concurrent=True),
    "PrintSinkFunction": Facts(Trait.PRINT, concurrent=True),
    "SocketClientSink": Facts(),
}


def facts_of_class(dotted_name: str) -> Facts | None:
    if "org.apache.flink." not in dotted_name:
        return None
    return _CLASSES.get(dotted_name.rpartition(".")[2])
