"""Entries as an Atom feed (RFC 4287)."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape
from typing import Any
from urllib.parse import urlencode

from feedgenerator import Atom1Feed
from feedgenerator.django.utils.encoding import iri_to_uri

from samestory.collection import results

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)


class _Feed(Atom1Feed):  # type: ignore[misc]
    def latest_post_date(self) -> datetime:
        """The library gives an empty feed the present time, so that it would never be unchanged."""
        return max((item["pubdate"] for item in self.items), default=datetime.fromtimestamp(0, UTC))

    def add_item_elements(self, handler: Any, item: dict[str, Any]) -> None:
        super().add_item_elements(handler, item)
        for other in item["others"]:
            handler.addQuickElement("link", "", {"rel": "related", "href": iri_to_uri(other.url)})


def atom(entries: Sequence[results.Entry], title: str, feed_id: str, own_url: str, page_url: str) -> bytes:
    """An entry whose article has no address on the web links to its story on the server's page."""
    feed = _Feed(_legal(title), page_url, None, author_name="samestory", feed_url=own_url, feed_guid=feed_id)
    for entry in entries:
        others = list(filter(_is_on_the_web, entry.others))
        feed.add_item(
            title=_legal(entry.title),
            link=entry.url if _is_on_the_web(entry) else f"{page_url}?{urlencode({'story': entry.story})}",
            description=_legal(_html(entry.text, others)) or None,
            author_name=entry.source and _legal(entry.source),
            # Not the article's date: chat tools pass over an entry that is older than one they have shown.
            pubdate=datetime.fromtimestamp(entry.at, UTC),
            unique_id=entry.id.urn,
            others=others,
        )
    return str(feed.writeString("utf-8")).encode()


def _html(text: str, others: Sequence[results.Link]) -> str:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines() if line)
    links = ((iri_to_uri(each.url), each.source or str(each.url), each.title) for each in others)
    items = "".join('<li><a href="{}">{}</a> {}</li>'.format(*map(escape, link)) for link in links)
    return f"{paragraphs}<p>Also reported by</p><ul>{items}</ul>" if items else paragraphs


def _is_on_the_web(link: results.Link) -> bool:
    return bool(_WEB_ADDRESS.match(link.url or ""))


def _legal(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
