"""Parquet, in batches of rows. Nested values are written as JSON text, in columns that say so."""

import base64
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from typing import Any, BinaryIO

from app.errors import InputError
from app.files.cells import json_in
from app.files.record import Record
from app.files.source import MEBIBYTE, Source, seekable

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError:
    raise InputError("unknown_format", "Parquet needs pyarrow: pip install 'samestory[parquet]'") from None

_JSON_COLUMN = {b"samestory": b"json"}
_READ_ROWS = 64
_WRITTEN_BYTES = 8 * MEBIBYTE  # in one row group
_TYPES = {
    frozenset({bool}): pa.bool_(),
    frozenset({int}): pa.int64(),
    frozenset({float}): pa.float64(),
    frozenset({int, float}): pa.float64(),
    frozenset({str}): pa.string(),
    frozenset(): pa.string(),
}


def parquet_records(stream: BinaryIO, source: Source) -> Iterator[Record]:
    with seekable(stream, source) as content:
        try:
            file = pq.ParquetFile(content, buffer_size=MEBIBYTE, pre_buffer=False)
            _check_size(file.metadata, source)
            nested = [field.name for field in file.schema_arrow if field.metadata == _JSON_COLUMN]
            batches = file.iter_batches(_READ_ROWS, use_threads=False)
            for number, row in enumerate((row for batch in batches for row in _rows(batch)), 1):
                yield Record(number, _json_value(row) | {name: json_in(row[name]) for name in nested})
        except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
            raise InputError("unknown_format", f"{source.name} is not a readable Parquet file") from error


def write_parquet(stream: BinaryIO, rows: Iterable[dict[str, Any]], kinds: Mapping[str, set[type]]) -> None:
    """`kinds` holds the types of each column's values."""
    types = {name: _TYPES.get(frozenset(kind)) for name, kind in kinds.items()}
    schema = pa.schema(
        pa.field(_valid(name), kind or pa.string(), metadata=None if kind else _JSON_COLUMN)
        for name, kind in types.items()
    )
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        batch, size = [], 0
        for row in rows:
            batch.append({_valid(name): _cell(value, types[name]) for name, value in row.items()})
            size += sum(100 + (len(cell) if isinstance(cell, str) else 0) for cell in batch[-1].values())
            if size > _WRITTEN_BYTES:
                writer.write_table(pa.Table.from_pylist(batch, schema))
                batch, size = [], 0
        writer.write_table(pa.Table.from_pylist(batch, schema))


def _check_size(metadata: Any, source: Source) -> None:
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    limits = source.limits
    if limits.file_chars:
        if sum(group.total_byte_size for group in groups) > limits.file_chars:
            raise source.too_large("the unpacked file", limits.file_chars, "bytes")
        columns = (group.column(index) for group in groups for index in range(group.num_columns))
        if sum(column.num_values for column in columns) > limits.values:
            raise source.too_large("the file", limits.values, "values")
    if any(
        group.total_byte_size > limits.unpacked_bytes * max(group.num_rows / _READ_ROWS, 1)
        for group in groups
    ):
        raise source.too_large(f"a batch of {_READ_ROWS} rows", limits.unpacked_bytes, "bytes")


def _rows(batch: Any) -> Iterator[dict[str, Any]]:
    # Python's datetime has no nanoseconds, which pandas writes.
    schema = pa.schema(
        field.with_type(pa.timestamp("us", field.type.tz)) if pa.types.is_timestamp(field.type) else field
        for field in batch.schema
    )
    yield from (batch if schema == batch.schema else batch.cast(schema, safe=False)).to_pylist(
        maps_as_pydicts="lossy"
    )


def _json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): _json_value(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_json_value, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        try:
            return value.decode()  # older writers store text without saying that it is
        except UnicodeDecodeError:
            return base64.b64encode(value).decode()
    return value if value is None or isinstance(value, str | int) else str(value)


def _cell(value: Any, kind: object) -> Any:
    if value is not None and kind is None:
        value = json.dumps(value, ensure_ascii=False)
    return _valid(value) if isinstance(value, str) else value


def _valid(text: str) -> str:
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
