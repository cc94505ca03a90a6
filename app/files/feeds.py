"""RSS and Atom."""

import io
import logging
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import feedparser

from app.errors import InputError
from app.files.record import Record

_ENTRY_OR_ASIDE = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<(item|entry)[\s>/]", re.DOTALL)
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"'](?!utf|us-ascii|iso-8859-1\b)", re.IGNORECASE)
_PARSER_FIELDS = ("_detail", "_parsed", "guidislink")

log = logging.getLogger(__name__)


def declares_legacy_encoding(data: bytes) -> bool:
    """Such XML is decoded by the feed parser, which knows every encoding by name."""
    return _DECLARED_ENCODING.match(data) is not None


def feed_records(data: bytes, path: Path) -> Iterator[Record]:
    """`data` is UTF-8 unless it `declares_legacy_encoding`."""
    headers = {} if declares_legacy_encoding(data) else {"content-type": "application/xml; charset=utf-8"}
    xml = data.lstrip()
    # Given a stream, feedparser never mistakes the content for an address to fetch.
    feed = feedparser.parse(
        io.BytesIO(xml), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not feed.entries and not feed.get("version"):
        raise InputError("unknown_format", f"{path} is XML or HTML, but not an RSS or Atom feed")
    if hasattr(fault := feed.get("bozo_exception"), "getLineNumber"):
        # The parser does not see leading blank lines, and adds a declaration where there is none.
        line = fault.getLineNumber() + data.count(b"\n") - xml.count(b"\n") - (not xml.startswith(b"<?xml"))
        log.warning("%s, line %d: the XML is malformed (%s); reading on", path, line, fault.getMessage())
    lines = list(_entry_lines(data))
    for index, entry in enumerate(feed.entries):
        yield Record(lines[index] if index < len(lines) else 1, _fields(entry))
    for line in lines[len(feed.entries) :]:
        yield Record(line, {}, "the entry is not readable XML")


def _entry_lines(data: bytes) -> Iterator[int]:
    line, position = 1, 0
    for match in _ENTRY_OR_ASIDE.finditer(data):
        if match[1]:
            line += data.count(b"\n", position, match.start())
            position = match.start()
            yield line


def _fields(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _plain(value) for name, value in entry.items() if not name.endswith(_PARSER_FIELDS)}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return _fields(value)
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
