"""Entries from a feed, and an article from an entry's page."""

import calendar
import io
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import Message
from typing import Any
from urllib.parse import urlsplit

import feedparser
import httpx
import trafilatura
from trafilatura.settings import Document

from app.records.dates import parse_published
from app.text.cleaning import has_words, plain_text
from training.corpus.fetching import FetchError, Page, web_url

_TRACKING_PREFIXES = ("utm_", "fbclid", "gclid", "mc_cid", "mc_eid", "at_medium", "at_campaign")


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
    headers = {"content-location": feed.url, "content-type": feed.headers.get("Content-Type", "text/xml")}
    # A stream, because feedparser would take plain bytes for a file name.
    parsed = feedparser.parse(io.BytesIO(feed.body), response_headers=headers)
    if not parsed.get("version") and not parsed.entries:
        raise FetchError("not an RSS or Atom feed", lasting=True)
    return [_entry(item) for item in parsed.entries]


def article_of(entry: Entry, page: Page) -> dict[str, Any]:
    """The feed knows the title and the hour best, and the page has the body. Raises FetchError."""
    content_type = Message()
    content_type["Content-Type"] = page.headers.get("Content-Type", "text/html")
    if "html" not in content_type.get_content_subtype():
        raise FetchError("not a web page", lasting=True)
    html = _decoded(page.body, content_type.get_content_charset())
    found = trafilatura.bare_extraction(html, url=page.url, with_metadata=True, include_comments=False)
    found = found if isinstance(found, Document) else Document()
    text = plain_text(found.text or "") or plain_text(entry.text)
    if not has_words(text):
        raise FetchError("no article text on the page or in the feed", lasting=True)
    collected = datetime.now(UTC).isoformat(timespec="seconds")
    return {
        "id": without_tracking(page.url),
        "title": plain_text(entry.title) or plain_text(found.title or ""),
        "text": text,
        "published": entry.published or _iso_date(found.date) or collected,
        "collected": collected,
        "source": urlsplit(page.url).netloc,
        "images": _image_urls(page.url, found.image, *entry.images),
    }


def _entry(item: Any) -> Entry:
    moment = item.get("published_parsed") or dict(item).get("updated_parsed")
    media = [each for each in item.get("media_content", []) if each.get("medium", "image") == "image"]
    enclosed = [each for each in item.get("enclosures", []) if each.get("type", "").startswith("image/")]
    return Entry(
        link=item.get("link", ""),
        guid=item.get("id"),
        title=item.get("title", ""),
        text=item.content[0].value if item.get("content") else item.get("summary", ""),
        published=_iso_date(calendar.timegm(moment)) if moment else None,
        images=tuple(each.get("url", "") for each in (*media, *item.get("media_thumbnail", []), *enclosed)),
    )


def _decoded(body: bytes, charset: str | None) -> str | bytes:
    """Bytes leave the encoding for trafilatura to detect."""
    try:
        return body.decode(charset or "utf-8")
    except (LookupError, UnicodeError):
        return body


def _iso_date(value: object) -> str | None:
    published = parse_published(value)
    return published.isoformat() if published else None


def _image_urls(base: str, *links: str | None) -> list[str]:
    urls = []
    for link in filter(None, links):
        try:
            urls.append(str(web_url(str(httpx.URL(base).join(link)))))
        except (FetchError, httpx.InvalidURL, ValueError):
            continue  # inline data or a malformed link is not an image's address
    return list(dict.fromkeys(urls))
