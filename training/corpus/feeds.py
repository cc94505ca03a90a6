"""The list of feeds: one address a line, a table, or a feed reader's OPML export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lxml import etree

from app.errors import InputError
from app.files import read_records, read_text
from app.files.cells import filled_cells, first_cell
from app.text.cleaning import plain_text
from training.corpus.fetching import FetchError, web_url

_URL_COLUMNS = ("feed", "feed_url", "rss", "xmlUrl", "url", "link")
_TOPIC_COLUMNS = ("topic", "category", "section")
# A comma may be part of an address, but hardly after its last slash unless there is a query.
_COMMA_AND_TOPIC = re.compile(r"([^\s?]+?)[,;]([^/?=]*)")

_Listed = tuple[int, str, str]  # line, address, topic


@dataclass(frozen=True)
class Feed:
    url: str
    topic: str | None = None


def read_feeds(path: Path) -> list[Feed]:
    """Each feed once, in the file's order. Raises InputError."""
    feeds: dict[str, tuple[int, Feed]] = {}
    for line, address, topic in _listed(path):
        try:
            web_url(address)
        except FetchError as error:
            raise InputError("invalid_feed", f"{path}, line {line}: `{address[:80]}` is {error}") from None
        if "://" in topic:
            raise InputError("invalid_feed", f"{path}, line {line}: write one address a line")
        feed = Feed(address, " ".join(plain_text(topic).lower().split()) or None)
        first_line, first = feeds.setdefault(address, (line, feed))
        if first != feed:
            raise InputError(
                "invalid_feed", f"{path}, line {line}: line {first_line} has the same feed with another topic"
            )
    if not feeds:
        raise InputError("no_feeds", f"{path} lists no feed; write one address a line")
    return [feed for _, feed in feeds.values()]


def _listed(path: Path) -> list[_Listed]:
    try:
        text = read_text(path)
    except InputError:
        return list(_table_rows(path))  # a workbook; anything else fails there too, with its cause
    if text.lstrip().startswith("<"):
        return list(_outlines(text, path))
    lines = list(_plain_lines(text))
    if not lines or "://" in lines[0][1]:
        return lines
    try:
        return list(_table_rows(path))
    except InputError as error:
        if error.code != "no_header":
            raise
        return lines


def _plain_lines(text: str) -> Iterator[_Listed]:
    for number, written in enumerate(text.split("\n"), start=1):
        line = re.sub(r"(^|\s)#.*", "", written).replace('"', "").strip()
        if both := _COMMA_AND_TOPIC.fullmatch(line):
            yield number, both[1], both[2]
        elif line.strip(",;"):
            address, *topic = line.split()
            yield number, address.rstrip(",;"), " ".join(topic)


def _table_rows(path: Path) -> Iterator[_Listed]:
    for record in read_records(path, _URL_COLUMNS + _TOPIC_COLUMNS):
        cells = filled_cells(record.fields)
        address = first_cell(cells, _URL_COLUMNS)
        if record.error or address is None:
            cause = record.error or "no address in a column named `url` or `feed`"
            raise InputError("invalid_feed", f"{path}, line {record.line}: {cause}")
        yield record.line, str(address).strip(), str(first_cell(cells, _TOPIC_COLUMNS) or "")


def _outlines(text: str, path: Path) -> Iterator[_Listed]:
    """The folder that a feed is in is its topic."""
    try:
        root = etree.fromstring(
            text.strip().encode(), etree.XMLParser(encoding="utf-8", resolve_entities=False)
        )
    except etree.XMLSyntaxError as error:
        raise InputError("invalid_feed", f"{path} is not valid OPML: {error.msg}") from None
    for outline in root.iterfind(".//outline[@xmlUrl]"):
        yield outline.sourceline, outline.get("xmlUrl").strip(), outline.getparent().get("text", "")
