"""RSS, Atom and news sitemaps."""

import html
import io
import re
from collections.abc import Iterator, Mapping
from html.entities import html5
from typing import Any
from xml.etree.ElementTree import ParseError

import feedparser

from samestory.errors import InputError
from samestory.files.formats.sitemaps import sitemap_entries
from samestory.files.record import Record
from samestory.files.source import Source

_ASIDE = r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
_ENTRY = re.compile(rf"{_ASIDE}|<(item|entry)[\s>/]", re.DOTALL)
_SITEMAP = re.compile(r"(?:<[?!][^>]*+>|\s)*+<urlset[\s>]")
_SITEMAP_ENTRY = re.compile(rf"{_ASIDE}|<(url)[\s>/]", re.DOTALL)
_AMPERSAND = re.compile(
    rf"{_ASIDE}|(?P<numbers>(?:&#(?:\d{{1,10}}|[xX][0-9a-fA-F]{{1,8}});)++)|&(?P<name>\w{{1,32}};)?",
    re.DOTALL,
)
# feedparser takes it for the item's own description, if it comes first, or else for its content.
_CAPTION = re.compile(rf"{_ASIDE}|<(?P<slash>/?)media:description\b[^<>]*?(?P<empty>/?)>", re.DOTALL)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_WINDOWS_1252 = {code: html.unescape(f"&#{code};") for code in range(0x80, 0xA0)}  # as browsers read them
_XML_ENTITIES = frozenset({"amp;", "lt;", "gt;", "quot;", "apos;"})
_PARSER_FIELDS = ("_detail", "_parsed", "guidislink")


def feed_records(text: str, source: Source) -> Iterator[Record]:
    if text.count("<") + text.count("&") // 4 > source.limits.values:
        raise source.too_large("the feed", source.limits.values, "tags")
    xml = repaired(text)
    if _SITEMAP.match(xml):
        return _sitemap_records(text, xml, source)
    return _entry_records(text, _CAPTION.sub(_renamed_caption, xml), source)


def repaired(text: str) -> str:
    """Without the faults that most XML on the web has, and without leading blank lines."""
    return _AMPERSAND.sub(_well_formed, _NOT_XML.sub(" ", text)).lstrip()


def _sitemap_records(text: str, xml: str, source: Source) -> Iterator[Record]:
    try:
        entries = list(sitemap_entries(xml))
    except ParseError as error:
        line = error.position[0] + text.count("\n") - xml.count("\n")
        raise source.error("unknown_format", "the sitemap is not well-formed XML", line) from None
    if entries and not any("title" in entry for entry in entries):
        raise source.error("unknown_format", "the sitemap has addresses but no titles; use a news sitemap")
    lines = _entry_lines(text, _SITEMAP_ENTRY)
    yield from (Record(next(lines, 1), entry) for entry in entries)


def _entry_records(text: str, xml: str, source: Source) -> Iterator[Record]:
    # Given a stream, feedparser never mistakes the content for an address to fetch.
    try:
        feed = feedparser.parse(
            io.BytesIO(xml.encode()),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    # feedparser lets through whatever its handlers raise on odd markup.
    except Exception as error:
        raise InputError("unknown_format", f"{source.name} is not a readable RSS or Atom feed") from error
    if not feed.entries and not feed.get("version"):
        raise InputError("unknown_format", f"{source.name} is XML or HTML, but not an RSS or Atom feed")
    if hasattr(fault := feed.get("bozo_exception"), "getLineNumber"):
        # The parser does not see leading blank lines, and adds a declaration where there is none.
        line = fault.getLineNumber() + text.count("\n") - xml.count("\n") - (not xml.startswith("<?xml"))
        source.note(f"the XML is malformed ({fault.getMessage()}); reading on", line)
    lines = list(_entry_lines(text, _ENTRY))
    about = {"source": feed.feed.get("title"), "language": feed.feed.get("language")}
    for index, entry in enumerate(feed.entries):
        fields = _fields(entry)
        if fields.get("media_caption") and not fields.get("summary"):  # a video has no other text
            fields["summary"] = fields.pop("media_caption")
        yield Record(lines[index] if index < len(lines) else 1, fields, feed=about)
    for line in lines[len(feed.entries) :]:
        yield Record(line, {}, "the entry is not readable XML")


def _well_formed(match: re.Match[str]) -> str:
    """Feeds write ampersands as HTML allows. One such would send the whole feed to a sloppier parser."""
    # A feed's own entities stay as text, since they could expand a small file to any size.
    if match[0].startswith("<") or match["name"] in _XML_ENTITIES:
        return match[0]
    if match["numbers"]:
        codes = (int(each.lstrip("xX"), 10 if each.isdigit() else 16) for each in match[0][2:-1].split(";&#"))
        halves = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        characters = (
            halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_WINDOWS_1252)
        )
    elif not (characters := html5.get(match["name"] or "", "")):
        return f"&amp;{match['name'] or ''}"
    return "".join(f"&#{ord(each)};" for each in _NOT_XML.sub(" ", characters))


def _renamed_caption(match: re.Match[str]) -> str:
    return match[0] if match["slash"] is None else f"<{match['slash']}media:caption{match['empty']}>"


def _entry_lines(text: str, entry: re.Pattern[str]) -> Iterator[int]:
    line, position = 1, 0
    for match in entry.finditer(text):
        if match[1]:
            line += text.count("\n", position, match.start())
            position = match.start()
            yield line


def _fields(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _plain(value) for name, value in entry.items() if not name.endswith(_PARSER_FIELDS)}


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return _fields(value)
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value
