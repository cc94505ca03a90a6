"""Parquet, in batches of rows. Nested values are written as JSON text, in columns that say so."""

import base64
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from typing import Any, BinaryIO

from samestory.errors import InputError
from samestory.files.formats.cells import json_in
from samestory.files.record import Record
from samestory.files.source import MEBIBYTE, Source, seekable

try:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq
except ImportError:
    raise InputError("unknown_format", "Parquet needs pyarrow: pip install 'samestory[parquet]'") from None

_JSON_COLUMN = {b"samestory": b"json"}
_READ_ROWS = 64
_MOST_PACKING = 1000  # gzip's best; a small file may hold more, up to the limits
_MEASURED_BYTES = 64 * MEBIBYTE  # of one column in one row group
_UNHELD = object()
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
            nested = [field.name for field in file.schema_arrow if field.metadata == _JSON_COLUMN]
            batches = (
                batch
                for group, rows in enumerate(_batch_rows(file, content, source))
                for batch in file.iter_batches(rows, [group], use_threads=False)
            )
            for number, row in enumerate((row for batch in batches for row in _rows(batch)), 1):
                unheld = [name for name, value in row.items() if value is _UNHELD]
                row |= dict.fromkeys(unheld)
                fault = f"the value of `{unheld[0]}` is out of range or damaged" if unheld else None
                yield Record(number, _json_value(row) | {name: json_in(row[name]) for name in nested}, fault)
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


def _batch_rows(file: Any, content: BinaryIO, source: Source) -> list[int]:
    """How many rows of each row group to read at once. Raises InputError, before any row is unpacked."""
    groups, limits = list(map(file.metadata.row_group, range(file.num_row_groups))), source.limits
    chunks = [list(map(group.column, range(group.num_columns))) for group in groups]
    allowance = 0 if limits.file_chars else _MOST_PACKING * content.seek(0, os.SEEK_END)
    if sum(chunk.num_values for each in chunks for chunk in each) > (most := max(limits.values, allowance)):
        raise source.too_large("the file", most, "values")
    paths = [column.path for column in file.schema]
    packed = pq.ParquetFile(content, metadata=file.metadata, read_dictionary=paths, pre_buffer=False)
    batch_rows, total, most = [], 0, max(limits.unpacked_bytes, allowance)
    for number, group in enumerate(groups):
        size, is_known = 0, True
        for chunk, column in zip(chunks[number], file.schema, strict=True):
            stored = chunk.total_uncompressed_size
            shared = _shared_bytes(packed, number, chunk, column) if stored <= most else 0
            if shared is None and column.max_repetition_level and limits.file_chars:
                shared = stored * chunk.num_values  # one row may hold the whole list
            size += max(stored, shared or 0)
            is_known &= shared is not None
            if total + size > most:
                raise source.too_large("the unpacked file", most, "bytes")
        if size > limits.row_chars * max(group.num_rows, 1) and group.num_rows:
            raise source.too_large("a row", limits.row_chars, "bytes")
        total += size
        # No value is longer than its column, so that is what a row of unknown size may take.
        fitting = limits.row_chars * group.num_rows if is_known else limits.unpacked_bytes
        batch_rows.append(min(max(fitting // max(size, 1), 1), _READ_ROWS))
    return batch_rows


def _shared_bytes(packed: Any, group: int, chunk: Any, column: Any) -> int | None:
    """What a column takes once every row has its own copy of the values that they share. None if unknown."""
    if column.physical_type != "BYTE_ARRAY":
        return int(max(column.length, 0) * chunk.num_values)
    if "DELTA_BYTE_ARRAY" in chunk.encodings:
        return None
    if not any("DICTIONARY" in encoding for encoding in chunk.encodings):
        return 0
    if chunk.total_uncompressed_size > _MEASURED_BYTES:
        return None
    return sum(map(_text_bytes, packed.read_row_group(group, [column.path], use_threads=False)[0].chunks))


def _text_bytes(array: Any) -> int:
    if isinstance(array, pa.ExtensionArray):
        return _text_bytes(array.storage)
    if isinstance(array, pa.DictionaryArray):
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices), min_count=0).as_py())
    if isinstance(array, pa.StructArray):
        return sum(map(_text_bytes, array.flatten()))
    return _text_bytes(array.values) if pa.types.is_nested(array.type) else int(array.nbytes)


def _rows(batch: Any) -> Iterator[dict[str, Any]]:
    for cells in zip(*map(_cells, batch.columns), strict=True):
        yield dict(zip(batch.schema.names, cells, strict=True))


def _cells(column: Any) -> list[Any]:
    if pa.types.is_timestamp(column.type) and column.type.unit == "ns":  # which Python's datetime lacks
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    try:
        return list(column.to_pylist(maps_as_pydicts="lossy"))
    except (ValueError, OverflowError):
        return (
            [_UNHELD]
            if len(column) == 1
            else [_cells(column[row : row + 1])[0] for row in range(len(column))]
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
