"""Random sources and sinks: those that need no extra jar."""

from conformance.random_jobs.settings import sink_settings
from conformance.random_jobs.streams import LONG, PICKLED, STRING, Draft, Kind, Stream

_FILES = 'FileSource.for_record_stream_format(LINES, "/data/in")'
_ROW_FILES = 'FileSink.for_row_format("/data/out", TEXT)'
_CONCATENATED = "enable_compact(HOURLY, FileCompactor.concat_file_compactor())"


def add_source(draft: Draft) -> None:
    dice = draft.dice
    watermarks = f"WatermarkStrategy.{dice.one_of('no_watermarks', 'for_monotonous_timestamps')}()"

    def from_source(source: str, element: str) -> tuple[str, str, Kind]:
        call = f'from_source({source}, {watermarks}, "{dice.fresh("in")}", {element})'
        return call, element, Kind.OPERATOR

    endless = f"{_FILES}.monitor_continuously(Duration.of_seconds(9)).build()"
    hybrid = f"HybridSource.builder({_FILES}.build()).add_source({_FILES}.build()).build()"
    call, element, kind = dice.weighted(
        {
            from_source("NumberSequenceSource(1, 99)", LONG): 8,
            from_source(f"{_FILES}.build()", STRING): 1,
            from_source(endless, STRING): 0.1 if draft.batch else 1,
            from_source(hybrid, STRING): 0.3,
            (f"from_collection([1, 2], {LONG})", LONG, Kind.NON_PARALLEL_SOURCE): 2,
            ("from_collection([1, 2])", PICKLED, Kind.NON_PARALLEL_SOURCE): 1.5,
            ("from_collection([(1, 2)], PAIR)", "PAIR", Kind.NON_PARALLEL_SOURCE): 0.5,
            ('read_text_file("/data/in")', STRING, Kind.OPERATOR): 0.7 * (dice.version < (2, 0)),
        }
    )
    draft.add(f"env.{call}", element, kind)


def add_sink(draft: Draft, stream: Stream) -> None:
    dice = draft.dice
    package = "org.apache.flink.streaming.api.functions.sink" + ".legacy" * (dice.version >= (2, 0))
    bulk = 'FileSink.for_bulk_format("/data/out", CsvBulkWriters.for_schema(CSV))'
    call = dice.weighted(
        {
            "print()": 8,
            'print("tag")': 1,
            f'add_sink(SinkFunction("{package}.DiscardingSink"))': 1,
            'add_sink(StreamingFileSink.for_row_format("/data/out", TEXT).build())': 0.5,
            f"sink_to({_ROW_FILES}.build())": 3,
            f"sink_to({_ROW_FILES}.{_CONCATENATED}.build())": 0.8,
            f"sink_to({_ROW_FILES}.disable_compact().build())": 0.4,
            f"sink_to({bulk}.build())": 4 * (stream.element == "ROW" and not stream.keyed),
        }
    )
    sink = dice.fresh("out")
    settings = list(sink_settings(dice, hashable=not call.startswith("sink_to")))
    if "compact" in call and dice.chance(0.97):
        settings.append(f'uid("{dice.fresh("files")}")')
    draft.statements.append(f"{sink} = {draft.use(stream)}.{call}")
    draft.statements += (f"{sink}.{setting}" for setting in settings)
