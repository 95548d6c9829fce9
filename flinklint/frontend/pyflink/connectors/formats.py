"""Schemas and file formats. They stay external, and are recognised by their class."""

from flinklint.frontend.pyflink.types import AVRO_RECORD, ROW, ROW_DATA, STRING, TypeInformation
from flinklint.interpreter.host import External, driver

_PRODUCED_TYPES = {
    "SimpleStringSchema": STRING,
    "ByteArraySchema": TypeInformation("PRIMITIVE_ARRAY", [TypeInformation("BYTE")]),
    "JsonRowDeserializationSchema": ROW,
    "CsvRowDeserializationSchema": ROW,
    "AvroRowDeserializationSchema": ROW,
    "text_line_format": STRING,
    "CsvReaderFormat": ROW_DATA,
    "ParquetColumnarRowInputFormat": ROW_DATA,
    "AvroParquetReaders": AVRO_RECORD,
}


def produced_type(schema: object) -> TypeInformation | None:
    return next(
        (_PRODUCED_TYPES[name] for name in names_of(schema) if name in _PRODUCED_TYPES), None
    )


def names_of(schema: object) -> list[str]:
    """Its class and bases, or each step of the `Class.builder().build()` that made it."""
    if isinstance(schema, External):
        return schema.name.split(".") if schema.name.startswith("pyflink.") else []
    return list(driver().class_names(schema))
