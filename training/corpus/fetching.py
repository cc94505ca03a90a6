"""Polite, bounded downloads."""

import ipaddress
import socket
import threading
import time
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version

import httpx
from protego import Protego

AGENT = "samestory"
_MOST_REDIRECTS = 5
_LONGEST_CRAWL_DELAY = 60.0
_WORTH_RETRYING = (408, 425, 429)

Origin = tuple[str, str, int | None]


class FetchError(Exception):
    """`lasting` says that asking again later would not help."""

    def __init__(self, reason: str, *, lasting: bool) -> None:
        super().__init__(reason)
        self.lasting = lasting


@dataclass(frozen=True)
class Limits:
    timeout: float = 20.0
    most_bytes: int = 5_000_000
    delay: float = 1.0  # between two requests to one site


@dataclass(frozen=True)
class Page:
    url: str  # after redirects
    status: int
    headers: httpx.Headers
    body: bytes


@dataclass
class _Site:
    turn: threading.Lock = field(default_factory=threading.Lock)
    reading_robots: threading.Lock = field(default_factory=threading.Lock)
    robots: Protego | FetchError | None = None
    last_request: float = -float("inf")


def web_url(text: str) -> httpx.URL:
    """Raises FetchError for anything but a well-formed http or https address."""
    try:
        url = httpx.URL(text)
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise FetchError("not an http or https address", lasting=True)


class Fetcher:
    """Serves one poll, from any number of threads; robots.txt is read once a site."""

    def __init__(self, client: httpx.Client, limits: Limits, listed: Collection[str]) -> None:
        self._client = client
        self._limits = limits
        self._listed = {_origin(web_url(url)) for url in listed}
        self._sites: dict[Origin, _Site] = {}
        self._headers = {"User-Agent": f"{AGENT}/{version('samestory')}", "Accept-Encoding": "gzip"}

    def get(self, address: str, headers: Mapping[str, str] | None = None) -> Page:
        """A 2xx or 304 reply. Raises FetchError."""
        return self._follow(address, headers or {}, obey_robots=True)

    def _follow(self, address: str, headers: Mapping[str, str], *, obey_robots: bool) -> Page:
        # Redirects are followed here and not by httpx, so that every hop passes the same checks.
        for _ in range(_MOST_REDIRECTS + 1):
            url = web_url(address)
            if _origin(url) not in self._listed and _is_private(url.host):
                raise FetchError("a private address that is not in the feed list", lasting=True)
            if obey_robots and not self._robots(url).can_fetch(str(url), AGENT):
                raise FetchError("forbidden by robots.txt", lasting=True)
            reply = self._request_in_turn(url, headers)
            if isinstance(reply, Page):
                return reply
            address = reply
        raise FetchError(f"more than {_MOST_REDIRECTS} redirects", lasting=True)

    def _robots(self, url: httpx.URL) -> Protego:
        """RFC 9309: a missing file allows everything, and an unreachable one nothing."""
        site = self._sites.setdefault(_origin(url), _Site())
        with site.reading_robots:
            if site.robots is None:
                try:
                    page = self._follow(str(url.join("/robots.txt")), {}, obey_robots=False)
                    site.robots = Protego.parse(page.body.decode("utf-8-sig", errors="replace"))
                except FetchError as error:
                    unreachable = FetchError(f"robots.txt: {error}", lasting=False)
                    site.robots = Protego.parse("") if error.lasting else unreachable
        if isinstance(site.robots, FetchError):
            raise site.robots
        return site.robots

    def _request_in_turn(self, url: httpx.URL, headers: Mapping[str, str]) -> Page | str:
        site = self._sites.setdefault(_origin(url), _Site())
        asked = site.robots.crawl_delay(AGENT) if isinstance(site.robots, Protego) else None
        delay = max(self._limits.delay, min(asked or 0, _LONGEST_CRAWL_DELAY))
        with site.turn:
            time.sleep(max(0.0, site.last_request + delay - time.monotonic()))
            try:
                return self._request(url, headers)
            except httpx.TimeoutException as error:
                raise FetchError(f"no answer within {self._limits.timeout:g} s", lasting=False) from error
            except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, zlib.error) as error:
                raise FetchError(str(error) or type(error).__name__, lasting=False) from error
            finally:
                site.last_request = time.monotonic()

    def _request(self, url: httpx.URL, headers: Mapping[str, str]) -> Page | str:
        """The page, or the address that it redirects to."""
        deadline = time.monotonic() + self._limits.timeout
        sent = {**self._headers, **headers}
        with self._client.stream("GET", url, headers=sent, timeout=self._limits.timeout) as reply:
            if reply.next_request:
                return str(reply.next_request.url)
            status = reply.status_code
            if not reply.is_success and status != httpx.codes.NOT_MODIFIED:
                raise FetchError(f"HTTP {status}", lasting=status < 500 and status not in _WORTH_RETRYING)
            return Page(str(url), status, reply.headers, self._read(reply, deadline))

    def _read(self, reply: httpx.Response, deadline: float) -> bytes:
        # httpx would inflate a chunk whole, and its time-out starts anew with each byte.
        is_compressed = reply.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate")
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
        most, received, body = self._limits.most_bytes, 0, bytearray()
        for chunk in reply.iter_raw():
            received += len(chunk)
            body += inflater.decompress(chunk, most + 1) if is_compressed else chunk
            if max(received, len(body)) > most:
                raise FetchError(f"larger than {most:,} bytes", lasting=True)
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("past the deadline")
        return bytes(body)


def _origin(url: httpx.URL) -> Origin:
    return url.scheme, url.host, url.port


def _is_private(host: str) -> bool:
    """A stranger's feed must not make the collector read the user's own network."""
    try:
        addresses = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return False  # a proxy may know the name; without one the request fails by itself
    return not all(ipaddress.ip_address(address[4][0]).is_global for address in addresses)
