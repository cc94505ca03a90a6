"""The items of a downloaded feed, as articles."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

from samestory.errors import InputError
from samestory.files import Row, read_articles
from samestory.files.source import Limits, Source
from samestory.following.addresses import shown, web_url, without_secrets
from samestory.following.cpu_limit import OutOfTime, cpu_limit
from samestory.following.fetching import FetchError, Page
from samestory.records.addresses import host_of, is_url
from samestory.records.article import MAX_ARTICLE_CHARS, MAX_ID_BYTES, Article

_MOST_TAGS = 200_000
_MOST_ITEMS = 10_000
_MOST_CPU_SECONDS = 15
_NAME = "the reply"
_XML = re.compile(r"\s*<[?!a-zA-Z]")
_JSON_FEED = re.compile(r"\s*\{.*jsonfeed\.org", re.DOTALL)
_XML_END = re.compile(r"</([\w-]+:)?(rss|feed|RDF|channel)\s*>", re.IGNORECASE)
_FEED_LINKS = "link[rel=alternate][href]:is([type*=rss], [type*=atom], [type*='feed+json'])"


def rows_of(page: Page, max_chars: int = MAX_ARTICLE_CHARS) -> list[Row]:
    """Raises FetchError for what is no feed, or only the start of one."""
    text, notes = page.text(), list[str]()
    source = Source(_NAME, text.encode(), Limits(values=_MOST_TAGS), notes=notes.append)
    if not (_XML.match(text) or _JSON_FEED.match(text)):
        raise _no_feed(page, text)
    try:
        with (
            cpu_limit(_MOST_CPU_SECONDS),  # some shapes take feedparser hours
            read_articles([source], encoding="utf-8", max_chars=max_chars) as reading,
        ):
            rows = list(islice(reading, _MOST_ITEMS + 1))
    except OutOfTime:
        raise FetchError(f"reading it takes over {_MOST_CPU_SECONDS:g} s") from None
    except InputError as error:
        if error.code == "unknown_format" and error.detail.endswith("RSS or Atom feed"):
            raise _no_feed(page, text) from None
        raise FetchError(error.detail) from None
    if len(rows) > _MOST_ITEMS:
        raise FetchError(f"more than {_MOST_ITEMS:,} items")
    if _XML.match(text) and notes and not _XML_END.search(text):  # half an item would be stored as another
        raise FetchError("the feed is cut short")
    base = str(without_secrets(page.url))
    return [replace(row, article=row.article and _located(row, row.article, base)) for row in rows]


def absolute(base: str, link: str) -> str | None:
    """None unless it leads to the web."""
    with suppress(ValueError):
        whole = urljoin(base, "//" * link.startswith("www.") + link.strip())
        if is_url(whole) and len(whole.encode()) <= MAX_ID_BYTES:
            return link if is_url(link) else whole
    return None


def _located(row: Row, article: Article, base: str) -> Article:
    """Its source is its site, or two feeds of one publisher would count as two sources."""
    link = article.url
    is_guid = link == row.fields.get("id") and "links" not in row.fields  # which feedparser gives as the link
    url = absolute(base, link) if link and (not is_guid or is_url(link) or link.startswith("/")) else None
    credited = row.fields.get("source")  # by an aggregator, whose links are its own
    home_page = credited.get("href") if isinstance(credited, dict) else None
    site = host_of(str(home_page or "")) or host_of(url or "")
    return replace(
        article,
        id=url if url and article.id == link else article.id,
        url=url,
        source=site or article.source or host_of(base),
        source_is_host=site is not None,
        earlier=None,
    )


def _no_feed(page: Page, text: str) -> FetchError:
    link = LexborHTMLParser(text[:100_000]).css_first(_FEED_LINKS)
    href = link.attributes["href"] if link else None
    named = web_url(absolute(str(page.url), href) or "") if href else None
    advice = f"; the page names its feed as {shown(named)}" if named else ""
    return FetchError(f"not an RSS or Atom feed{advice}", lasting=True)
