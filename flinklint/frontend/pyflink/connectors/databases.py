"""JDBC, Elasticsearch and Cassandra."""

from flinklint.frontend.pyflink import sinks
from flinklint.frontend.pyflink.api import ApiObject
from flinklint.frontend.pyflink.connectors.base import Builder, Facts, Sink, SinkFunction
from flinklint.frontend.pyflink.stream import as_stream


class JdbcSink(SinkFunction):
    @staticmethod
    def sink(
        sql: object,
        type_info: object,
        jdbc_connection_options: object,
        jdbc_execution_options: object = None,
    ) -> "JdbcSink":
        return JdbcSink._of(Facts())


class ElasticsearchSink(Sink):
    pass


class Elasticsearch7SinkBuilder(Builder):
    def __init__(self) -> None:
        super().__init__(lambda given: ElasticsearchSink._of(Facts()))


Elasticsearch6SinkBuilder = Elasticsearch7SinkBuilder


class CassandraSink(ApiObject):
    """It is not added to a stream: it takes the stream, and adds itself when it is built."""

    @staticmethod
    def add_sink(input: object) -> Builder:
        flow = as_stream(input)._flow

        def build(given: object) -> sinks.DataStreamSink:
            return sinks.add_sink_function(flow, SinkFunction._of(Facts())).name("Cassandra Sink")

        return Builder(build)
