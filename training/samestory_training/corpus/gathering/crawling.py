"""What a crawler owes a site beyond what a feed reader does: robots.txt, and a pause between requests."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from protego import Protego
from yarl import URL

from samestory.following.addresses import web_url
from samestory.following.fetching import AGENT, FetchError, Limits, Page, PrivateAddressError, fetch

_LONGEST_CRAWL_DELAY = 60.0


@dataclass
class _Site:
    turn: threading.Lock = field(default_factory=threading.Lock)
    reading_robots: threading.Lock = field(default_factory=threading.Lock)
    robots: Protego | FetchError | None = None
    last_request: float = -float("inf")


class Crawler:
    """Serves one poll, from any number of threads. Each download has its own loop, so it may block."""

    def __init__(self, limits: Limits, delay: float) -> None:
        """`delay` is the seconds between two requests to one site."""
        self._limits, self._delay = limits, delay
        self._sites: dict[URL, _Site] = {}

    def feed(self, address: str, validators: Mapping[str, str]) -> Page:
        """Raises FetchError."""
        url = _checked(address)
        return asyncio.run(fetch(url, url, validators, self._limits, self._allowed_turn))

    def link(self, address: str, feed: Page) -> Page:
        """Raises FetchError."""
        return asyncio.run(fetch(_checked(address), feed.home, {}, self._limits, self._allowed_turn))

    @asynccontextmanager
    async def _allowed_turn(self, url: URL, home: URL | None) -> AsyncIterator[None]:
        if not (await self._robots(url, home)).can_fetch(str(url), AGENT):
            raise FetchError("forbidden by robots.txt", lasting=True)
        async with self._turn(url, home):
            yield

    @asynccontextmanager
    async def _turn(self, url: URL, _: URL | None) -> AsyncIterator[None]:
        site = self._sites.setdefault(url.origin(), _Site())
        asked = site.robots.crawl_delay(AGENT) if isinstance(site.robots, Protego) else None
        delay = max(self._delay, min(asked or 0, _LONGEST_CRAWL_DELAY))
        with site.turn:
            time.sleep(max(0.0, site.last_request + delay - time.monotonic()))
            try:
                yield
            finally:
                site.last_request = time.monotonic()

    async def _robots(self, url: URL, home: URL | None) -> Protego:
        """RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        site = self._sites.setdefault(url.origin(), _Site())
        with site.reading_robots:
            if site.robots is None:
                try:
                    page = await fetch(url.with_path("/robots.txt"), home, {}, self._limits, self._turn)
                    site.robots = Protego.parse(page.text())
                except PrivateAddressError:  # which holds for this link, and not for the site
                    raise
                except FetchError as error:
                    site.robots = Protego.parse("") if error.lasting else FetchError(f"robots.txt: {error}")
        if isinstance(site.robots, FetchError):
            raise site.robots
        return site.robots


def _checked(address: str) -> URL:
    if url := web_url(address):
        return url
    raise FetchError("not an http or https address", lasting=True)
