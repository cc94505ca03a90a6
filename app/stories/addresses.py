"""When one address makes articles one story."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from app.records.addresses import is_home_page
from app.scoring.outline import Outline
from app.scoring.reading import Reading
from app.scoring.templates import disagree
from app.text.content import Content

# A page is rewritten a few times as its story develops. One with more unrelated headlines lists other things.
_MOST_HEADLINES = 3
_MOST_LIVE_HEADLINES = 2
_LIVE = re.compile(
    r"(?<![a-z])(live(blog|ticker)?|(news)?ticker|blog/?$|latest|en-direct|directo|diretta|ao-vivo)(?![a-z])"
)
_OPENING_CHARS = 200


def names_one_article(address: str, contents: Iterable[Content]) -> bool:
    """False for a home page, and for a live blog or any other page that many unrelated items share."""
    if is_home_page(address):
        return False
    most = _MOST_LIVE_HEADLINES if _LIVE.search(address.partition("/")[2]) else _MOST_HEADLINES
    unrelated: list[Outline] = []
    for heading in dict.fromkeys(content.title or content.text[:_OPENING_CHARS] for content in contents):
        outline = Outline.of(Content(heading, ""))
        if outline.terms and all(disagree(outline, other) for other in unrelated):
            unrelated.append(outline)
            if len(unrelated) > most:
                return False
    return True


def at_one_address(readings: Sequence[Reading]) -> Iterator[list[int]]:
    """The groups of a batch that their address makes one story, whatever their words."""
    places: dict[str, list[int]] = defaultdict(list)
    for place, reading in enumerate(readings):
        if reading.address:
            places[reading.address].append(place)
    for address, group in places.items():
        if len(group) > 1:
            worded = (readings[place].content for place in group if not readings[place].is_bare_link)
            if names_one_article(address, worded):
                yield group
            elif len(links := [place for place in group if readings[place].is_bare_link]) > 1:
                yield links
