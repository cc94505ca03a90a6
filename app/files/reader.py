"""Picks a file's format from its content, because names are often wrong."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from app.files.articles import ARTICLE_COLUMNS
from app.files.decoding import decode, read_bytes
from app.files.delimited import delimited_records
from app.files.json_records import json_records
from app.files.record import Record, column_keys

_ZIP = b"PK\x03\x04"
_XML = re.compile(r"\s*<[?!a-zA-Z]")
_JSON = re.compile(r'\s*(\{|\[\s*([\[\]{"]|\Z))')
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_OPENING_FENCE = re.compile(r"\s*```\w*(?=\n)")

log = logging.getLogger(__name__)


def read_records(path: Path, columns: Iterable[str] = ARTICLE_COLUMNS) -> Iterator[Record]:
    """Every row of the file. A faulty row has `error` set; a faulty file raises InputError.

    `columns` are the names that the caller can use. They tell a header from a title above it,
    and a record from the page around it.
    """
    data, expected = read_bytes(path), column_keys(columns)
    # The workbook and feed libraries are slow to import, and the server has no use for them.
    if data.startswith(_ZIP):
        from app.files.workbooks import workbook_records

        return workbook_records(data, expected, path)
    if data.startswith(b"<?xml"):
        from app.files.feeds import declares_legacy_encoding, feed_records

        if declares_legacy_encoding(data):
            return feed_records(data, path)
    text = _without_fence(decode(data, path))
    if not text.strip():
        log.warning("%s is empty", path)
    if _XML.match(text):
        from app.files.feeds import feed_records

        return feed_records(text.encode(), path)
    if _JSON.match(text) or Path(path.name.lower().removesuffix(".gz")).suffix in _JSON_SUFFIXES:
        return json_records(text, expected, path)
    return delimited_records(text, expected, path)


def _without_fence(text: str) -> str:
    """Data pasted from a chat keeps its Markdown fence. Line numbers stay as they are."""
    if fence := _OPENING_FENCE.match(text):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text
