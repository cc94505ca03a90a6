"""Finds each field of an article in a record, in whichever shape a tool put it there."""

import json
import re
from collections.abc import Callable, Container, Iterator, Mapping
from typing import Any, TypeVar

from samestory.errors import InputError
from samestory.records.addresses import host_of, is_url
from samestory.records.asides import is_aside
from samestory.records.dates import DAY, Published, parse_published
from samestory.records.foreign_dates import is_english
from samestory.records.languages import language_code
from samestory.records.names import (
    ID_FIELDS,
    OTHER_KEYS,
    SUMMARIES,
    TEXT_FIELDS,
    TITLE_FIELDS,
    Columns,
    Field,
    Slot,
    column_key,
    columns_of,
)
from samestory.records.warnings import MAX_METADATA_BYTES, MAX_SOURCE_CHARS, RecordWarning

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
_CLOCK = re.compile(r"\s*\d\d?(?:[:h]\d\d|\.\d\d(?!\d)| ?[ap]\.?m)", re.IGNORECASE)

_Value = TypeVar("_Value")


class Fields:
    """Notes in `taken` which name each field came from, and in `warnings` what could not be used."""

    def __init__(
        self,
        record: Mapping[str, Any],
        columns: Columns | None = None,
        day_first: bool | None = None,
        named: Container[Slot] = (),
    ) -> None:
        """`named` are the fields whose column the user chose."""
        if columns is None:
            record = without_envelope(record)
            # An id is a stored key, so a name that a later release learns must never change it.
            columns = {**columns_of(record), "id": ID_FIELDS}
        self._record, self._columns, self._day_first = record, columns, day_first
        self._named, self._translates, self._has_foreign_date = named, True, False
        self.taken: dict[Slot, str] = {}
        self.warnings: list[RecordWarning] = []

    def earlier(self) -> "Fields | None":
        """Without what earlier releases left unread: `OTHER_NAMES`, foreign dates and a time's own column.

        None if nothing of that was read so far.
        """
        is_other = any(self._is_other(field, name) for field, name in self.taken.items())
        if not (is_other or self._has_foreign_date or "time" in self.taken):
            return None
        columns = {
            field: tuple(name for name in names if not self._is_other(field, name))
            for field, names in self._columns.items()
        }
        fields = Fields(self._record, columns | {"time": ()}, self._day_first, self._named)
        fields._translates = False
        return fields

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
        if published and published.start % DAY == 0:
            published = self._with_time(published)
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
        value = _unwrapped(value)
        published = parse_published(value, self._day_first, self._translates)
        self._has_foreign_date |= published is not None and not is_english(str(value))
        return published

    def _with_time(self, day: Published) -> Published:
        for name, clock in self._filled("time"):
            is_clock = isinstance(clock, str) and _CLOCK.match(clock)
            if is_clock and (moment := self._date(f"{day.isoformat()[:10]} {clock}")):
                self.taken["time"] = name
                return moment
        return day

    def _is_other(self, field: Slot, name: str) -> bool:
        return field not in self._named and column_key(name) in OTHER_KEYS

    def _filled(self, field: Slot) -> Iterator[tuple[str, Any]]:
        for name in self._columns.get(field, ()):
            if not is_blank(value := self._record.get(name)):
                yield name, value

    def _first(
        self, field: Field, read: Callable[[Any], _Value | None], warning: RecordWarning | None = None
    ) -> _Value | None:
        is_given = False
        for name, value in self._filled(field):
            if (result := read(value)) is not None:
                self.taken[field] = name
                return result
            is_given |= not (isinstance(value, dict | list) and self._is_other(field, name))  # such as `data`
        if is_given and warning and warning not in self.warnings:
            self.warnings.append(warning)
        return None

    def _candidates(self, field: Field, usual: tuple[str, ...], max_chars: int) -> dict[str, str]:
        """Only a usual name can fail a record: `html` may be a whole page, and `article` a number."""
        found: dict[str, str] = {}
        oversized: dict[str, str] = {}
        for name, value in self._filled(field):
            if (found or oversized) and self._is_other(field, name):
                break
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


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def _is_filled(value: object) -> bool:
    if isinstance(value, dict | list):
        return not all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return not is_blank(value)


def _is_storable(value: str) -> bool:
    try:
        return len(value.encode()) <= MAX_ID_BYTES and "\0" not in value
    except UnicodeEncodeError:
        return False


def _inner(value: Mapping[str, Any], keys: tuple[str, ...] = WRAPPED) -> Any:
    return next((value[key] for key in keys if not is_blank(value.get(key))), None)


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
