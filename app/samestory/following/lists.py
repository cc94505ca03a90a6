"""Lists of feeds: a feed reader's OPML export, one address a line, or a table."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from samestory.errors import InputError
from samestory.files import read_records, read_text
from samestory.files.formats.cells import filled_cells, first_cell
from samestory.files.formats.feeds import repaired

_URL_COLUMNS = ("feed", "feed_url", "rss", "xmlUrl", "url", "link")
_TOPIC_COLUMNS = ("topic", "category", "section")
# A comma may be part of an address, but hardly after its last slash unless there is a query.
_COMMA_AND_TOPIC = re.compile(r"([^\s?]+?)[,;]([^/?=]*)")
_FEED_SCHEME = re.compile(r"^feed:(//|(?=http))", re.IGNORECASE)


class Listed(NamedTuple):
    line: int
    address: str
    topic: str


def feeds_in(path: Path) -> list[Listed]:
    """In the file's order, with any repeats. Raises InputError."""
    found = [Listed(line, without_feed_scheme(address), topic) for line, address, topic in _listed(path)]
    if line := next((each.line for each in found if "://" in each.topic), None):
        raise InputError("invalid_feed", f"{path}, line {line}: write one address a line")
    return found


def without_feed_scheme(address: str) -> str:
    """Some readers write `feed://host/path` or `feed:https://host/path`."""
    return _FEED_SCHEME.sub(lambda scheme: "http://" * bool(scheme[1]), address.strip())


def _listed(path: Path) -> list[Listed]:
    try:
        text = read_text(path)
    except InputError:
        return list(_table_rows(path))  # a workbook; anything else fails there too, with its cause
    if text.lstrip().startswith("<"):
        return _outlines(text, path)
    lines = list(_plain_lines(text))
    if not lines or "://" in lines[0].address:
        return lines
    try:
        return list(_table_rows(path))
    except InputError as error:
        if error.code != "no_header":
            raise
        return lines


def _plain_lines(text: str) -> Iterator[Listed]:
    for number, written in enumerate(text.split("\n"), start=1):
        line = re.sub(r"(^|\s)#.*", "", written).replace('"', "").strip()
        if both := _COMMA_AND_TOPIC.fullmatch(line):
            yield Listed(number, both[1], both[2])
        elif line.strip(",;"):
            address, *topic = line.split()
            yield Listed(number, address.rstrip(",;"), " ".join(topic))


def _table_rows(path: Path) -> Iterator[Listed]:
    for record in read_records(path, _URL_COLUMNS + _TOPIC_COLUMNS):
        cells = filled_cells(record.fields)
        address = first_cell(cells, _URL_COLUMNS)
        if record.error or address is None:
            cause = record.error or "no address in a column named `url` or `feed`"
            raise InputError("invalid_feed", f"{path}, line {record.line}: {cause}")
        yield Listed(record.line, str(address), str(first_cell(cells, _TOPIC_COLUMNS) or ""))


def _outlines(text: str, path: Path) -> list[Listed]:
    """The folder that a feed is in is its topic. A file that is only half written is refused."""
    xml, parser = repaired(text), expat.ParserCreate("utf-8")
    blank_lines, folders, found = text.count("\n") - xml.count("\n"), [""], []

    def enter(_: str, written: dict[str, str]) -> None:
        attributes = {name.lower(): value for name, value in written.items()}
        if address := attributes.get("xmlurl", "").strip():
            found.append(Listed(parser.CurrentLineNumber + blank_lines, address, folders[-1]))
        folders.append(attributes.get("text", "").replace("://", " "))

    parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: folders.pop()
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        cause = f"line {error.lineno + blank_lines}: not valid OPML ({expat.ErrorString(error.code)})"
        raise InputError("invalid_feed", f"{path}, {cause}") from None
    return found
