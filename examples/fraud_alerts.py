"""Flags cards that are used more than five times within a minute."""

import json
import os

from pyflink.common import Duration, SimpleStringSchema, Types, WatermarkStrategy
from pyflink.datastream import KeyedProcessFunction, StreamExecutionEnvironment
from pyflink.datastream.connectors.kafka import (
    KafkaRecordSerializationSchema,
    KafkaSink,
    KafkaSource,
)
from pyflink.datastream.state import ValueStateDescriptor

BROKERS = os.getenv("KAFKA_BROKERS", "localhost:9092")


class Velocity(KeyedProcessFunction):
    def open(self, context):
        self.recent = context.get_state(ValueStateDescriptor("recent", Types.LIST(Types.LONG())))

    def process_element(self, payment, ctx):
        now = ctx.timestamp()
        recent = [time for time in self.recent.value() or [] if time > now - 60_000]
        self.recent.update([*recent, now])
        if len(recent) >= 5:
            yield json.dumps(payment)


def add_country(payment):
    return payment | {"country": payment["iban"][:2]}


def kafka_source(topic):
    builder = KafkaSource.builder().set_bootstrap_servers(BROKERS).set_topics(topic)
    return builder.set_value_only_deserializer(SimpleStringSchema()).build()


def kafka_sink(topic):
    schema = KafkaRecordSerializationSchema.builder().set_topic(topic)
    serializer = schema.set_value_serialization_schema(SimpleStringSchema()).build()
    builder = KafkaSink.builder().set_bootstrap_servers(BROKERS)
    return builder.set_record_serializer(serializer).build()


def main():
    env = StreamExecutionEnvironment.get_execution_environment()
    env.set_parallelism(8)
    env.enable_checkpointing(30_000)

    watermarks = WatermarkStrategy.for_bounded_out_of_orderness(Duration.of_seconds(5))
    payments = env.from_source(kafka_source("payments"), watermarks, "payments").uid("payments")
    parsed = payments.map(json.loads).name("parse")
    located = parsed.map(add_country).name("add country").set_parallelism(4)
    large = located.filter(lambda payment: payment["amount"] > 50).name("large")

    by_card = large.key_by(lambda payment: payment["card"], Types.STRING())
    alerts = by_card.process(Velocity(), Types.STRING()).name("velocity").uid("velocity")
    alerts.sink_to(kafka_sink("alerts")).name("alerts").uid("alerts").slot_sharing_group("output")
    env.execute("Fraud alerts")


if __name__ == "__main__":
    main()
