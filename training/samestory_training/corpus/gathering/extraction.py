"""Entries from a feed, and an article from an entry's page."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import trafilatura
from trafilatura.settings import Document

from samestory.following.fetching import FetchError, Page
from samestory.following.items import absolute, rows_of
from samestory.records.article import Article
from samestory.records.dates import parse_published
from samestory.text.cleaning import has_words, plain_text

_TRACKING_PREFIXES = ("utm_", "fbclid", "gclid", "mc_cid", "mc_eid", "at_medium", "at_campaign")
# A menu that is longer than the article would be taken for it.
_NAVIGATION = ["//nav", "//*[@role='navigation']"]


@dataclass(frozen=True)
class Entry:
    link: str
    guid: str | None
    title: str
    text: str
    published: str | None
    images: tuple[str, ...]


def without_tracking(link: str) -> str:
    """One address for a page, whichever feed or campaign links to it."""
    address, _, query = link.partition("#")[0].partition("?")
    kept = [part for part in query.split("&") if part and not part.lower().startswith(_TRACKING_PREFIXES)]
    return f"{address}?{'&'.join(kept)}" if kept else address


def entries_of(feed: Page) -> list[Entry]:
    return [_entry(row.article, row.fields) for row in rows_of(feed) if row.article]


def article_of(entry: Entry, page: Page) -> dict[str, Any]:
    """The feed knows the title and the hour best, and the page has the body. Raises FetchError."""
    if "html" not in page.headers.get("Content-Type", "text/html").lower():
        raise FetchError("not a web page", lasting=True)
    url = page.url.with_user(None)
    found = trafilatura.bare_extraction(
        page.text(), url=str(url), with_metadata=True, include_comments=False, prune_xpath=_NAVIGATION
    )
    found = found if isinstance(found, Document) else Document()
    text = plain_text(found.text or "") or plain_text(entry.text)
    if not has_words(text):
        raise FetchError("no article text on the page or in the feed", lasting=True)
    images = (absolute(str(url), link) for link in (found.image, *entry.images) if link)
    collected = datetime.now(UTC).isoformat(timespec="seconds")
    return {
        "id": without_tracking(str(url)),
        "title": plain_text(entry.title) or plain_text(found.title or ""),
        "text": text,
        "published": entry.published or _iso_date(found.date) or collected,
        "collected": collected,
        "source": url.raw_authority,
        "images": list(dict.fromkeys(filter(None, images))),
    }


def _entry(article: Article, fields: dict[str, Any]) -> Entry:
    media = [each for each in fields.get("media_content", []) if each.get("medium", "image") == "image"]
    enclosed = [each for each in fields.get("links", []) if each.get("type", "").startswith("image/")]
    images = (*media, *fields.get("media_thumbnail", []), *enclosed)
    return Entry(
        link=article.url or "",
        guid=fields.get("id"),
        title=next(iter(article.titles), ""),
        text=next(iter(article.texts), ""),
        published=article.published.isoformat() if article.published else None,
        images=tuple(each.get("url") or each.get("href", "") for each in images),
    )


def _iso_date(value: object) -> str | None:
    published = parse_published(value)
    return published.isoformat() if published else None
