"""Picks a file's format from its content, because names are often wrong."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from samestory.errors import InputError
from samestory.files.decoding import lines_of, pieces_of, whole_text
from samestory.files.formats.delimited import delimited_records
from samestory.files.formats.json_records import document_records, is_one_value_a_line, line_records
from samestory.files.record import Record
from samestory.files.source import MEBIBYTE, Source, first_bytes, name_of, rereadable
from samestory.records.names import ARTICLE_KEYS, column_keys

_ZIP, _PARQUET = b"PK\x03\x04", b"PAR1"
_XML = re.compile(r"\s*<[?!a-zA-Z]")
_JSON = re.compile(r'\s*(\{|\[\s*([\[\]{"]|\Z))')
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENING_FENCE = re.compile(r"\s*```\w*\n")
_HEAD_LINES = 100
_HEAD_CHARS = 2 * MEBIBYTE
_DEEPEST_VALUE = 64
_MOST_NULS = 8  # in the first 4,096 characters


def read_records(path: Path, columns: Iterable[str] = ARTICLE_KEYS) -> Iterator[Record]:
    """Every row of the file. A faulty row has `error` set; a faulty file raises InputError.

    `columns` are the names that the caller can use. They tell a header from a title above it,
    and a record from the page around it.
    """
    with rereadable(path) as content:
        yield from records_of(Source(name_of(path), content), column_keys(columns))


def unpacked_size(source: Source, limit: int) -> int:
    """What reading it may take, up to `limit`. Raises InputError.

    A gzip is unpacked to be counted, since the size that it states may be false. A workbook or Parquet
    counts as `limit`, because a value that it stores once may stand in every row.
    """
    with source.open() as stream:
        if first_bytes(stream, 4) in (_ZIP, _PARQUET):
            return limit
        while stream.tell() < limit and stream.read(MEBIBYTE):
            pass
        return min(stream.tell(), limit)


def records_of(source: Source, expected: frozenset[str]) -> Iterator[Record]:
    records = _records(source, expected)
    return _within(records, source.limits.file_chars, source) if source.limits.file_chars else records


def _within(records: Iterable[Record], most_chars: int, source: Source) -> Iterator[Record]:
    """A name or a cell that a file stores once may stand in every row."""
    values = size = 0
    for record in records:
        unseen: list[tuple[object, int]] = [(record.fields, 0)]
        while unseen:
            value, depth = unseen.pop()
            if isinstance(value, str | dict):
                size += len(value) if isinstance(value, str) else sum(map(len, value))
            if isinstance(value, dict | list):
                inner = value.values() if isinstance(value, dict) else value
                unseen += ((each, depth + 1) for each in inner)
            if (values := values + 1) > source.limits.values:
                raise source.too_large("the file", source.limits.values, "values")
            if depth > _DEEPEST_VALUE:
                raise source.too_large("the nesting", _DEEPEST_VALUE, "levels", record.line)
        if size > most_chars:
            raise source.too_large("the text of the rows", most_chars, "characters")
        yield record


def _records(source: Source, expected: frozenset[str]) -> Iterator[Record]:
    # The libraries for workbooks, Parquet and feeds are slow to import, and most runs need none.
    with source.open() as stream:
        signature = first_bytes(stream, 4)
        if signature == _ZIP:
            from samestory.files.formats.workbooks import workbook_records

            yield from workbook_records(stream, expected, source)
        elif signature == _PARQUET:
            from samestory.files.formats.parquet import parquet_records

            yield from parquet_records(stream, source)
        else:
            yield from _text_records(_without_fence(pieces_of(stream, source)), expected, source)


def _text_records(rest: Iterator[str], expected: frozenset[str], source: Source) -> Iterator[Record]:
    first = _head(rest)
    head, pieces = "".join(first), chain(first, rest)
    if head.count("\0", 0, 4096) > _MOST_NULS:
        raise InputError("unknown_format", f"{source.name} is not a text file")
    if not head.strip() and len(head) < _HEAD_CHARS:
        source.notes(f"{source.name} is empty")
    if _XML.match(head):
        from samestory.files.formats.feeds import feed_records

        return feed_records(whole_text(pieces, source), source)
    if not (_JSON.match(head) or source.name.lower().removesuffix(".gz").endswith(_JSON_SUFFIXES)):
        return delimited_records(lines_of(pieces, source.limits.row_chars, source), expected, source)
    if is_one_value_a_line(head):
        return line_records(lines_of(pieces, source.limits.whole_chars, source), expected, source)
    return document_records(pieces, expected, source)


def _head(pieces: Iterator[str]) -> list[str]:
    head, filled, size = [], 0, 0
    for piece in pieces:
        head.append(piece)
        filled, size = filled + (not piece.isspace()), size + len(piece)
        if filled >= _HEAD_LINES or size >= _HEAD_CHARS:
            break
    return head


def _without_fence(pieces: Iterator[str]) -> Iterator[str]:
    """Data pasted from a chat keeps its Markdown fence. Line numbers stay as they are."""
    for piece in pieces:
        if _OPENING_FENCE.fullmatch(piece):
            yield "\n"
            yield from ("\n" if inner.strip() == "```" else inner for inner in pieces)
            return
        yield piece
        if piece.strip():
            break
    yield from pieces
