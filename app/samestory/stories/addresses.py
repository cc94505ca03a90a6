"""When one address makes articles one story."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from samestory.boilerplate.outline import Outline
from samestory.boilerplate.templates import disagree, is_named_in
from samestory.records.addresses import is_home_page, slug_of
from samestory.scoring.reading import Reading
from samestory.text.content import Content

# A page is rewritten a few times as its story develops. One with more unrelated headlines lists other things.
_MOST_HEADLINES = 3
_MOST_LIVE_HEADLINES = 2
_LIVE = re.compile(
    r"(?<![a-z])(live(blog|ticker)?|(news)?ticker|blog/?$|latest|en-direct|directo|diretta|ao-vivo)(?![a-z])"
)
_ESCAPE_OR_MONTH = re.compile(r"%..|\b20[0-3]\d(?:/[01]\d)?\b")
_ITEM_ID = re.compile(r"\d|[a-z][A-Z]")  # a number, or a key such as `xKqZb`
_LONGEST_LISTING_NAME = 3  # words
_OPENING_CHARS = 200


def names_one_article(address: str, contents: Iterable[Content]) -> bool:
    """False for a home page, and for a live blog or any other page that many unrelated items share."""
    if is_home_page(address):
        return False
    path = address.partition("/")[2]
    most = _MOST_LIVE_HEADLINES if _LIVE.search(path) else _MOST_HEADLINES
    headings = dict.fromkeys(content.title or content.text[:_OPENING_CHARS] for content in contents)
    slug = slug_of(address)
    is_plain = len(slug) <= _LONGEST_LISTING_NAME and not _ITEM_ID.search(_ESCAPE_OR_MONTH.sub("", path))
    if is_plain and not is_named_in(slug, " ".join(headings)):  # nothing in it stands for one article
        most = 1
    unrelated: list[Outline] = []
    for heading in headings:
        outline = Outline.of(Content(heading, ""))
        if outline.terms and all(disagree(outline, other) for other in unrelated):
            unrelated.append(outline)
            if len(unrelated) > most:
                return False
    return True


def at_one_address(readings: Sequence[Reading]) -> Iterator[list[int]]:
    """The groups of a batch that their address makes one story, whatever their words."""
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, reading in enumerate(readings):
        if reading.address:
            places[reading.address, reading.anchor].append(place)
    for (address, _), group in places.items():
        if len(group) > 1:
            worded = (readings[place].content for place in group if not readings[place].is_bare_link)
            if names_one_article(address, worded):
                yield group
            elif len(links := [place for place in group if readings[place].is_bare_link]) > 1:
                yield links
