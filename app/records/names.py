"""The names under which feeds, tools and people keep each field of an article."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

Field = Literal["title", "text", "id", "url", "published", "updated", "source", "language", "metadata"]
Columns = Mapping[Field, tuple[str, ...]]  # a record's own names for each field, best first

TITLE_FIELDS = ("title", "headline")
TEXT_FIELDS = (
    "text", "body", "content", "maintext", "content_text", "content_html", "description", "summary",
)  # fmt: skip
ID_FIELDS = ("id", "guid", "url", "link")
SUMMARIES = (
    "description", "summary", "short_description", "abstract", "lead_paragraph", "content_snippet", "snippet",
    "excerpt", "teaser", "standfirst", "trail_text", "lead", "lede",
)  # fmt: skip
NAMES: dict[Field, tuple[str, ...]] = {
    "title": (
        *TITLE_FIELDS, "article_title", "heading", "web_title", "news_title", "post_title", "story_title",
        "item_title", "article_headline", "headline_text", "headlines",
    ),
    "text": (
        "text", "body", "content:encoded", "content", "maintext", "content_text", "content_html", "article",
        "article_text", "full_text", "body_text", "article_body", "article_content", "full_content",
        "text_content", "post_content", "story_text", "news_text", "selftext", "plain_text", "raw_text",
        "body_html", "html", *SUMMARIES,
    ),
    "id": (*ID_FIELDS, "article_id"),
    "url": (
        "url", "link", "canonical", "canonical_url", "canonical_link", "web_url", "article_url", "story_url",
        "permalink", "alternate", "links", "external_url", "href", "uri", "source", "guid",
    ),
    "published": (
        "published", "published_at", "date_published", "date_publish", "date_gmt", "date_time_pub", "date",
        "pub_date", "iso_date", "publish_date", "published_date", "publication_date", "published_on",
        "web_publication_date", "first_published", "published_time", "publish_time", "time_published",
        "published_utc", "date_posted", "posted_at", "posted_on", "posted_date", "post_date_gmt", "post_date",
        "posted", "article_date", "dc:date", "issued", "timestamp", "datetime", "created_at", "created_utc",
        "created_on_time", "date_created", "created", "seendate", "time",
    ),
    "updated": (
        "updated", "updated_at", "date_modified", "date_modify", "date_updated", "modified_gmt", "modified",
        "last_modified", "last_updated",
    ),
    "source": (
        "source", "source_name", "source_title", "publisher", "publisher_name", "publication", "outlet",
        "media_name", "site_name", "news_site", "provider", "feed_title", "feed_name", "feed", "origin",
        "source_domain", "domain", "hostname", "site",
    ),
    "language": ("language", "lang", "language_code", "in_language", "meta_lang", "dc:language"),
    "metadata": ("metadata",),
}  # fmt: skip

_SEPARATORS = re.compile(r"[\W_]+")
_LONGEST_NAME = 100
_MOST_CACHED_CHARS = 2000


def column_key(name: str) -> str:
    """What ` Text A`, `text_a` and `textA` have in common."""
    return _key(name) if len(name) <= _LONGEST_NAME else _key.__wrapped__(name)


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return _SEPARATORS.sub("", name).casefold()


def column_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(map(column_key, names)) - {""}


_RANKS = {field: {column_key(name): rank for rank, name in enumerate(NAMES[field])} for field in NAMES}


def columns_of(names: Iterable[object]) -> Columns:
    """Which of these names may hold each field."""
    short = tuple(name for name in names if isinstance(name, str) and len(name) <= _LONGEST_NAME)
    is_small = len(short) + sum(map(len, short)) <= _MOST_CACHED_CHARS
    return _columns(short) if is_small else _columns.__wrapped__(short)


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...]) -> Columns:
    keys = {name: column_key(name) for name in names}
    columns = {}
    for field, ranks in _RANKS.items():
        # `_id` is a database's own, so it yields to every other name. `id` comes before `ID`.
        found = [name for name, key in keys.items() if key in ranks]
        found.sort(key=lambda name: (name[0] == "_", ranks[keys[name]], name not in NAMES[field]))
        columns[field] = tuple(found)
    return columns
