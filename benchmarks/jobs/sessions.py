"""A typical DataStream job. It ends in its plan, so that real PyFlink can run it to that point."""

import json
import logging
import os

from pyflink.common import Duration, Encoder, Time, Types, WatermarkStrategy
from pyflink.common.watermark_strategy import TimestampAssigner
from pyflink.datastream import (
    KeyedProcessFunction,
    ProcessWindowFunction,
    StreamExecutionEnvironment,
)
from pyflink.datastream.connectors.file_system import FileSink, FileSource, StreamFormat
from pyflink.datastream.state import ValueStateDescriptor
from pyflink.datastream.window import TumblingEventTimeWindows

CLICKS = os.getenv("CLICKS", "/data/clicks")
OUTPUT = os.getenv("OUTPUT", "/data/sessions")
PARALLELISM = int(os.getenv("PARALLELISM", "4"))
COUNTING_PARALLELISM = os.getenv("COUNTING_PARALLELISM", "")

log = logging.getLogger(__name__)


class ClickTime(TimestampAssigner):
    def extract_timestamp(self, value, record_timestamp):
        return value["time"]


class Deduplicate(KeyedProcessFunction):
    def open(self, context):
        self.seen = context.get_state(ValueStateDescriptor("seen", Types.BOOLEAN()))

    def process_element(self, click, ctx):
        if not self.seen.value():
            self.seen.update(True)
            ctx.timer_service().register_event_time_timer(ctx.timestamp() + 60_000)
            yield click

    def on_timer(self, timestamp, ctx):
        self.seen.clear()


class CountPages(ProcessWindowFunction):
    def process(self, key, context, elements):
        pages = {click["page"] for click in elements}
        yield {"user": key, "end": context.window().end, "pages": len(pages)}


def parse(line):
    try:
        yield json.loads(line)
    except ValueError:
        log.warning("not JSON: %s", line)


def is_human(click):
    return "bot" not in click.get("agent", "")


def read_clicks(env):
    files = FileSource.for_record_stream_format(StreamFormat.text_line_format(), CLICKS)
    source = files.monitor_continuously(Duration.of_seconds(10)).build()
    watermarks = WatermarkStrategy.for_bounded_out_of_orderness(Duration.of_seconds(5))
    return (
        env.from_source(source, WatermarkStrategy.no_watermarks(), "clicks")
        .uid("clicks")
        .flat_map(parse)
        .filter(is_human)
        .assign_timestamps_and_watermarks(watermarks.with_timestamp_assigner(ClickTime()))
    )


def main():
    env = StreamExecutionEnvironment.get_execution_environment()
    env.set_parallelism(PARALLELISM)
    env.enable_checkpointing(60_000)

    unique = read_clicks(env).key_by(lambda click: click["id"]).process(Deduplicate()).uid("unique")
    sessions = (
        unique.key_by(lambda click: click["user"])
        .window(TumblingEventTimeWindows.of(Time.minutes(30)))
        .process(CountPages())
        .name("count pages")
        .uid("pages")
    )
    if COUNTING_PARALLELISM:
        sessions.set_parallelism(int(COUNTING_PARALLELISM))

    sink = FileSink.for_row_format(OUTPUT, Encoder.simple_string_encoder()).build()
    sessions.map(json.dumps, Types.STRING()).sink_to(sink).name("sessions").uid("sessions")
    print(env.get_execution_plan())


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO)
    main()
