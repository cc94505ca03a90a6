"""News sitemaps."""

from collections.abc import Iterator
from xml.etree import ElementTree

_PLACES = {
    "url": "{*}loc",
    "title": "{*}news/{*}title",
    "published": "{*}news/{*}publication_date",
    "updated": "{*}lastmod",
    "source": "{*}news/{*}publication/{*}name",
    "language": "{*}news/{*}publication/{*}language",
    "keywords": "{*}news/{*}keywords",
}


def sitemap_entries(xml: str) -> Iterator[dict[str, str]]:
    """Raises ElementTree.ParseError."""
    for entry in ElementTree.fromstring(xml).iterfind("{*}url"):
        yield {name: text.strip() for name, place in _PLACES.items() if (text := entry.findtext(place))}
