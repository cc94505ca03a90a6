"""The list of feeds, each with its topic."""

from dataclasses import dataclass
from pathlib import Path

from samestory.errors import InputError
from samestory.following.addresses import web_url
from samestory.following.lists import feeds_in
from samestory.text.cleaning import plain_text


@dataclass(frozen=True)
class Feed:
    url: str
    topic: str | None = None


def read_feeds(path: Path) -> list[Feed]:
    """Each feed once, in the file's order. Raises InputError."""
    feeds: dict[str, tuple[int, Feed]] = {}
    for line, address, topic in feeds_in(path):
        if not web_url(address):
            raise InputError("invalid_feed", f"{path}, line {line}: not an http or https address")
        feed = Feed(address, " ".join(plain_text(topic).lower().split()) or None)
        first_line, first = feeds.setdefault(address, (line, feed))
        if first != feed:
            raise InputError(
                "invalid_feed", f"{path}, line {line}: line {first_line} has the same feed with another topic"
            )
    if not feeds:
        raise InputError("no_feeds", f"{path} lists no feed; write one address a line")
    return [feed for _, feed in feeds.values()]
