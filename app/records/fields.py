"""Finds each field of an article in a record, in whichever shape a tool put it there."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from app.errors import InputError
from app.records.addresses import host_of, is_url
from app.records.asides import is_aside
from app.records.dates import Published, parse_published
from app.records.languages import language_code
from app.records.names import ID_FIELDS, SUMMARIES, TEXT_FIELDS, TITLE_FIELDS, Columns, Field, columns_of
from app.records.warnings import MAX_METADATA_BYTES, MAX_SOURCE_CHARS, RecordWarning

MAX_ID_BYTES = 2048

# Where tools that wrap a value in an object keep it.
WRAPPED = (
    "value", "content", "rendered", "main", "text", "html", "#text", "_", "$t", "__cdata", "$date", "$oid",
    "$numberLong",
)  # fmt: skip
_NAMED = ("name", "title", "displayName", "domain", "uri", "id", "href", "url", *WRAPPED)
# Elasticsearch, the Guardian, Reddit and JSON:API keep some or all of the fields one level down.
_ENVELOPES = ("_source", "fields", "data", "attributes")
# feedparser and JSON Feed call a feed's guid `id`. These fields give their entries away.
_FEED_ENTRY = ("guidislink", "title_detail", "summary_detail", "content_html", "content_text")
_DEEPEST_VALUE = 20

_Value = TypeVar("_Value")


class Fields:
    """Notes in `taken` which name each field came from, and in `warnings` what could not be used."""

    def __init__(
        self, record: Mapping[str, Any], columns: Columns | None = None, day_first: bool | None = None
    ) -> None:
        if columns is None:
            record = without_envelope(record)
            # An id is a stored key, so a name that a later release learns must never change it.
            columns = {**columns_of(record), "id": ID_FIELDS}
        self._record, self._columns, self._day_first = record, columns, day_first
        self.taken: dict[Field, str] = {}
        self.warnings: list[RecordWarning] = []

    def titles(self, max_chars: int) -> tuple[str, ...]:
        return self._take("title", self._candidates("title", TITLE_FIELDS, max_chars))

    def texts(self, title: str, max_chars: int) -> tuple[str, ...]:
        found = self._candidates("text", TEXT_FIELDS, max_chars)
        if len(found) > 1 and (first := next(iter(found))).lower() == "content":
            summary = next((name for name in found if name.lower() in SUMMARIES), None)
            if summary and is_aside(found[first], found[summary], title, self._record):
                found = {summary: found[summary]} | found
        return self._take("text", found)

    def id(self) -> str | None:
        """Raises InputError."""
        for name, given in self._filled("id"):
            value = _unwrapped(given)
            if isinstance(value, bool) or not isinstance(value, str | int):
                raise InputError("invalid_id", f"`{name}` must be a string or an integer")
            if not _is_storable(str(value)):
                raise InputError(
                    "invalid_id",
                    f"`{name}` must be valid Unicode without NUL, at most {MAX_ID_BYTES:,} bytes",
                )
            self.taken["id"] = name
            return str(value)
        return None

    def is_guid(self, id_: str | None) -> bool:
        name = self.taken.get("id", "").lower()
        if name == "id":
            return self._record.get("guid") == id_ or any(key in self._record for key in _FEED_ENTRY)
        return name == "guid"

    def url(self) -> str | None:
        for name, value in self._filled("url"):
            if isinstance(value, dict) and name.lower() == "source":
                continue  # the publisher's home page
            for link in _links(value):
                if _is_storable(link) and (name.lower() in ("url", "link") or is_url(link)):
                    self.taken["url"] = name
                    return link
        return None

    def dates(self) -> tuple[Published | None, Published | None]:
        """When it was published and updated. An entry with only the latter was published then."""
        published = self._first("published", self._date, "bad_date")
        is_undated = published is None and "bad_date" not in self.warnings
        updated = self._first("updated", self._date, "bad_date")
        if is_undated and updated:
            self.taken["published"] = self.taken["updated"]
            return updated, updated
        return published, updated

    def source(self) -> str | None:
        source = self._first("source", _source_name)
        if source is None and _is_filled(self._record.get("source")):
            self.warnings.append("bad_source")
        return source

    def language(self) -> str | None:
        return self._first("language", _language, "bad_language")

    def metadata(self) -> dict[str, Any] | None:
        return self._first("metadata", _metadata, "bad_metadata")

    def _date(self, value: object) -> Published | None:
        return parse_published(_unwrapped(value), self._day_first)

    def _filled(self, field: Field) -> Iterator[tuple[str, Any]]:
        for name in self._columns[field]:
            if not _is_blank(value := self._record.get(name)):
                yield name, value

    def _first(
        self, field: Field, read: Callable[[Any], _Value | None], warning: RecordWarning | None = None
    ) -> _Value | None:
        is_given = False
        for name, value in self._filled(field):
            if (result := read(value)) is not None:
                self.taken[field] = name
                return result
            is_given = True
        if is_given and warning and warning not in self.warnings:
            self.warnings.append(warning)
        return None

    def _candidates(self, field: Field, usual: tuple[str, ...], max_chars: int) -> dict[str, str]:
        """Only a usual name can fail a record: `html` may be a whole page, and `article` a number."""
        found: dict[str, str] = {}
        oversized: dict[str, str] = {}
        for name, value in self._filled(field):
            if text := "\n".join(_strings(value, name if name in usual else None)):
                (found if name in usual or len(text) <= max_chars else oversized)[name] = text
        return found or oversized

    def _take(self, field: Field, found: dict[str, str]) -> tuple[str, ...]:
        if found:
            self.taken[field] = next(iter(found))
        return tuple(found.values())


def without_envelope(record: Mapping[str, Any]) -> Mapping[str, Any]:
    for name in _ENVELOPES:
        if isinstance(inner := record.get(name), dict) and not any(map(record.get, TEXT_FIELDS)):
            record = {**inner, **{key: value for key, value in record.items() if key != name}}
    return record


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def _is_filled(value: object) -> bool:
    if isinstance(value, dict | list):
        return not all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return not _is_blank(value)


def _is_storable(value: str) -> bool:
    try:
        return len(value.encode()) <= MAX_ID_BYTES and "\0" not in value
    except UnicodeEncodeError:
        return False


def _inner(value: Mapping[str, Any], keys: tuple[str, ...] = WRAPPED) -> Any:
    return next((value[key] for key in keys if not _is_blank(value.get(key))), None)


def _unwrapped(value: object) -> object:
    for _ in range(2):  # MongoDB wraps a date twice
        if isinstance(value, dict):
            value = _inner(value)
    return value


def _strings(value: object, strict_name: str | None, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list) and depth < _DEEPEST_VALUE:
        if isinstance(value, dict) and _inner(value, ("value", "content")) is None:
            strict_name = None
        for item in value if isinstance(value, list) else [_inner(value)]:
            yield from _strings(item, strict_name, depth + 1)
    elif value is not None and strict_name:
        raise InputError(
            "invalid_article",
            f"`{strict_name}` must be a string, an object with `value` or `content`, or a list",
        )


def _links(value: object) -> Iterator[str]:
    for link in value if isinstance(value, list) else [value]:
        if isinstance(link, dict) and link.get("rel") in (None, "alternate", "canonical"):
            link = _inner(link, ("href", "url", "@href", *WRAPPED))
        if isinstance(link, str) and link:
            yield link


def _source_name(value: object) -> str | None:
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = _inner(value, _NAMED)
    if not isinstance(value, str):
        return None
    if is_url(value):
        return host_of(value)
    name = " ".join(value[: MAX_SOURCE_CHARS * 2].split())
    if not 0 < len(name) <= MAX_SOURCE_CHARS or not _is_storable(name):
        return None
    return name.removeprefix("www.")


def _language(value: object) -> str | None:
    if isinstance(value, dict):
        value = _inner(value, ("code", *_NAMED))
    return language_code(value) if isinstance(value, str) else None


def _metadata(value: object) -> dict[str, Any] | None:
    if not isinstance(value, dict):
        return None
    try:
        size = len(json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode())
    except (TypeError, ValueError, RecursionError):
        return None
    return value if size <= MAX_METADATA_BYTES else None
