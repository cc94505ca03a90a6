"""An article as a caller sent it."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

from samestory.errors import InputError
from samestory.records.addresses import host_of
from samestory.records.dates import Published
from samestory.records.fields import MAX_ID_BYTES, Fields
from samestory.records.warnings import RecordWarning

__all__ = ["MAX_ARTICLE_CHARS", "MAX_ID_BYTES", "Article", "record_id"]

MAX_ARTICLE_CHARS = 500_000


@dataclass(frozen=True, slots=True)
class Article:
    """Holds every candidate title and text uncleaned, so that a cache hit costs no cleaning."""

    titles: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    id: str | None = None
    url: str | None = None
    published: Published | None = None
    updated: Published | None = None
    source: str | None = None
    language: str | None = None  # the record's own, in ISO 639-1
    metadata: dict[str, Any] | None = field(default=None, hash=False)
    id_is_guid: bool = False  # a feed chose the id, so another feed may use it too
    source_is_host: bool = False  # the record named no source, so `source` is its URL's host
    warnings: tuple[RecordWarning, ...] = ()
    # What earlier releases made of the record, if they left part of it unread. A collection may hold that.
    earlier: "Article | None" = field(default=None, compare=False)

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
        return cls.from_fields(Fields(record), max_chars)

    @classmethod
    def from_fields(cls, fields: Fields, max_chars: int = MAX_ARTICLE_CHARS) -> "Article":
        """Raises InputError."""
        article = cls._read(fields, max_chars)
        earlier = (earlier_fields := fields.earlier()) and cls._read(earlier_fields, max_chars)
        return replace(article, earlier=earlier) if earlier and (earlier.titles or earlier.texts) else article

    @classmethod
    def _read(cls, fields: Fields, max_chars: int) -> "Article":
        titles = fields.titles(max_chars)
        texts = fields.texts(titles[0] if titles else "", max_chars)
        # Feeds repeat one text in several fields, so only the longest of each kind counts.
        size = max(map(len, titles), default=0) + max(map(len, texts), default=0)
        if size > max_chars:
            raise InputError(
                "article_too_long", f"the article has {size:,} characters; the limit is {max_chars:,}"
            )
        id_, url, (published, updated), source = fields.id(), fields.url(), fields.dates(), fields.source()
        host = host_of(url) if url and not source else None
        return cls(
            titles,
            texts,
            id_,
            url,
            published,
            updated,
            source=source or host,
            language=fields.language(),
            metadata=fields.metadata(),
            id_is_guid=fields.is_guid(id_),
            source_is_host=host is not None,
            warnings=tuple(fields.warnings),
        )

    def digest(self) -> bytes:
        """Identifies the titles and texts as they were sent."""
        digest = hashlib.sha256(b"%d" % len(self.titles))
        for part in self.titles + self.texts:
            digest.update(b":%d:" % len(part))
            digest.update(part.encode(errors="surrogatepass"))
        return digest.digest()


def record_id(record: object) -> str | None:
    """The record's id as a string, or None when it has none. Raises InputError."""
    return Fields(record).id() if isinstance(record, dict) else None
