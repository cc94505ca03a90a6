"""An article as a caller sent it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from app.errors import InputError
from app.records.dates import Published, parse_published

TITLE_FIELDS = ("title", "headline")
TEXT_FIELDS = (
    "text", "body", "content", "maintext", "content_text", "content_html", "description", "summary",
)  # fmt: skip
ID_FIELDS = ("id", "guid", "url", "link")
DATE_FIELDS = ("published", "published_at", "publishedAt", "date_published", "date_publish", "date")
MAX_ID_BYTES = 2048
MAX_ARTICLE_CHARS = 500_000


@dataclass(frozen=True, slots=True)
class Article:
    """Holds every candidate title and text uncleaned, so that a cache hit costs no cleaning."""

    titles: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    id: str | None = None
    url: str | None = None
    published: Published | None = None
    has_bad_date: bool = False

    @classmethod
    def of(cls, title: str = "", text: str = "", published: Published | None = None) -> "Article":
        return cls((title,) if title else (), (text,) if text else (), published=published)

    @classmethod
    def from_record(cls, record: object, max_chars: int = MAX_ARTICLE_CHARS) -> "Article":
        """Read a string or a feed record. Raises InputError."""
        if isinstance(record, str):
            record = {"text": record}
        if not isinstance(record, dict):
            raise InputError("invalid_article", "an article must be a string or an object")
        titles, texts = _candidates(record, TITLE_FIELDS), _candidates(record, TEXT_FIELDS)
        # Feeds repeat one text in several fields, so only the longest of each kind counts.
        size = max(map(len, titles), default=0) + max(map(len, texts), default=0)
        if size > max_chars:
            raise InputError(
                "article_too_long", f"the article has {size:,} characters; the limit is {max_chars:,}"
            )
        dates = [record[name] for name in DATE_FIELDS if not _is_blank(record.get(name))]
        published = next(filter(None, map(parse_published, dates)), None)
        return cls(titles, texts, record_id(record), _url(record), published, bool(dates) and not published)

    def digest(self) -> bytes:
        """Identifies the titles and texts as they were sent."""
        digest = hashlib.sha256(b"%d" % len(self.titles))
        for part in self.titles + self.texts:
            digest.update(b":%d:" % len(part))
            digest.update(part.encode(errors="surrogatepass"))
        return digest.digest()


def record_id(record: object) -> str | None:
    """The record's id as a string, or None when it has none. Raises InputError."""
    if not isinstance(record, dict):
        return None
    for name in ID_FIELDS:
        value = record.get(name)
        if _is_blank(value):
            continue
        if isinstance(value, bool) or not isinstance(value, str | int):
            raise InputError("invalid_id", f"`{name}` must be a string or an integer")
        if not _is_storable(str(value)):
            raise InputError(
                "invalid_id", f"`{name}` must be valid Unicode without NUL, at most {MAX_ID_BYTES:,} bytes"
            )
        return str(value)
    return None


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _is_storable(value: str) -> bool:
    try:
        return len(value.encode()) <= MAX_ID_BYTES and "\0" not in value
    except UnicodeEncodeError:
        return False


def _url(record: Mapping[str, Any]) -> str | None:
    links = (record.get("url"), record.get("link"))
    return next((link for link in links if isinstance(link, str) and link and _is_storable(link)), None)


def _candidates(record: Mapping[str, Any], names: Sequence[str]) -> tuple[str, ...]:
    return tuple(
        text for name in names if name in record and (text := "\n".join(_strings(record[name], name)))
    )


def _strings(value: object, name: str) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        inner = value.get("value")
        yield from _strings(value.get("content") if _is_blank(inner) else inner, name)
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item, name)
    elif value is not None:
        raise InputError(
            "invalid_article", f"`{name}` must be a string, an object with `value` or `content`, or a list"
        )
