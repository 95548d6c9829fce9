"""The file connector."""

from collections.abc import Mapping
from functools import partial

from flinklint.frontend.pyflink.connectors.base import (
    COMMITTER,
    STATEFUL_WRITER,
    Builder,
    Facts,
    Sink,
    SinkFunction,
    Source,
    last_called,
)
from flinklint.frontend.pyflink.connectors.formats import names_of, produced_type
from flinklint.frontend.pyflink.flow import Flow
from flinklint.frontend.pyflink.types import ROW_DATA, TypeInformation
from flinklint.generator.operators import Trait
from flinklint.generator.partitioners import Partitioner
from flinklint.generator.transformations import SinkPart
from flinklint.provenance.origin import Origin

_COORDINATOR, _COMPACTOR = "FileSinkCompactorCoordinator", "FileSinkCompactorOperator"
_PLACEHOLDER = SinkPart(
    "", Trait.STATEFUL, partitioner=Partitioner.FORWARD, copies_parallelism=True
)
_COMPACTION = {
    "enable_compact": (
        SinkPart("CompactorCoordinator", Trait.STATEFUL, _COORDINATOR, Partitioner.REBALANCE, True),
        SinkPart("CompactorOperator", Trait.STATEFUL, _COMPACTOR, copies_parallelism=True),
    ),
    # These drain what a compaction that has been switched off left in a savepoint.
    "disable_compact": (
        _PLACEHOLDER._replace(name="CompactorCoordinatorPlaceHolder", uid=_COORDINATOR),
        _PLACEHOLDER._replace(name="CompactorOperatorPlaceHolder", uid=_COMPACTOR),
    ),
}
_DISCOVERY = ("monitor_continuously", "process_static_file_set")
_ROW_WRITERS = {"CsvBulkWriters", "OrcBulkWriters", "ParquetBulkWriters"}


class FileSource(Source):
    @staticmethod
    def for_record_stream_format(stream_format: object, *paths: object) -> Builder:
        return Builder(partial(_source, produced_type(stream_format)), *_DISCOVERY)

    @staticmethod
    def for_bulk_file_format(bulk_format: object, *paths: object) -> Builder:
        return FileSource.for_record_stream_format(bulk_format)


def _source(produces: TypeInformation | None, given: Mapping[str, object]) -> FileSource:
    continuous = last_called(given, *_DISCOVERY) == "monitor_continuously"
    traits = Trait.STATEFUL | (Trait.UNBOUNDED if continuous else Trait.NONE)
    return FileSource._of(Facts(traits, produces))


class FileSink(Sink):
    @staticmethod
    def for_row_format(base_path: object, encoder: object) -> Builder:
        return Builder(partial(_sink, Facts()), *_COMPACTION)

    @staticmethod
    def for_bulk_format(base_path: object, writer_factory: object) -> Builder:
        names = names_of(writer_factory)
        doubt = "The bulk format is not known; for one that takes rows, PyFlink adds an operator."
        facts = Facts(
            preprocess=_to_row_data if _ROW_WRITERS.intersection(names) else None,
            doubt="" if names else doubt,
        )
        return Builder(partial(_sink, facts), *_COMPACTION)


def _sink(facts: Facts, given: Mapping[str, object]) -> FileSink:
    compaction = _COMPACTION.get(last_called(given, *_COMPACTION) or "", ())
    topology = (STATEFUL_WRITER, *compaction, COMMITTER)
    return FileSink._of(facts._replace(topology=topology, concurrent=True))


def _to_row_data(flow: Flow, origin: Origin) -> Flow:
    if flow.type is ROW_DATA:
        return flow
    return flow.operator("Process", origin, ROW_DATA, Trait.HIDDEN)


class StreamingFileSink(SinkFunction):
    @staticmethod
    def for_row_format(base_path: object, encoder: object) -> Builder:
        return Builder(lambda given: StreamingFileSink._of(Facts(Trait.STATEFUL)))

    @staticmethod
    def for_bulk_format(base_path: object, writer_factory: object) -> Builder:
        return StreamingFileSink.for_row_format(base_path, writer_factory)
