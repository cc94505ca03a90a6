"""Downloads that are bounded in time and size, and that a stranger cannot lead into the user's network."""

import asyncio
import os
import socket
import time
import urllib.request
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from importlib.metadata import version
from urllib.parse import unquote_to_bytes

import aiohttp
from w3lib.encoding import html_body_declared_encoding, html_to_unicode
from yarl import URL

from samestory.following.addresses import is_public, web_url

AGENT = "samestory"
_HEADERS = {"User-Agent": f"{AGENT}/{version('samestory')} (feed reader)"}
_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_WORTH_RETRYING = (408, 425, 429)
_LONGEST_HEADER = 65_536  # security policies outgrow aiohttp's 8,190
_LONGEST_VALIDATOR = 1000
_CHUNK_BYTES = 65_536


class FetchError(Exception):
    """`lasting` says that asking again would not help. The reason never quotes an address."""

    def __init__(self, reason: str, *, lasting: bool = False, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.lasting, self.retry_after = lasting, retry_after


class PrivateAddressError(FetchError):
    def __init__(self) -> None:
        super().__init__("it leads to a private address", lasting=True)


@dataclass(frozen=True)
class Limits:
    timeout: float = 30.0  # for one request, from the look-up to the last byte
    most_bytes: int = 10_000_000  # once unpacked


@dataclass(frozen=True)
class Page:
    url: URL  # after redirects
    headers: Mapping[str, str]
    body: bytes | None  # none if it has not been modified
    home: URL | None  # for fetching its links

    @property
    def validators(self) -> dict[str, str]:
        """The headers that make the next request conditional."""
        etag, modified = self.headers.get("ETag", ""), self.headers.get("Last-Modified", "")
        if modified == self.headers.get("Date"):  # it may change again within that second
            modified = ""
        return {
            name: value
            for name, value in (("If-None-Match", etag), ("If-Modified-Since", modified))
            if 0 < len(value) <= _LONGEST_VALIDATOR and value.isascii() and value.isprintable()
        }

    def text(self) -> str:
        """A document knows its encoding better than its server, which often gives all files the same."""
        body = self.body or b""
        header = None if html_body_declared_encoding(body) else self.headers.get("Content-Type")
        return html_to_unicode(header, body)[1]


Turn = Callable[[URL, URL | None], AbstractAsyncContextManager[object]]


async def fetch(url: URL, home: URL | None, headers: Mapping[str, str], limits: Limits, turn: Turn) -> Page:
    """Raises FetchError. Each request is made within `turn(url, home)`.

    `home` is the address that the user named. Only its site may be private, and only until a public one
    has had a say.
    """
    download = _Download(home, {**_HEADERS, **headers}, limits)
    for _ in range(_MOST_REDIRECTS + 1):
        async with turn(url, download.home):
            reply = await download.request(url)
        if isinstance(reply, Page):
            return reply
        url = reply
    raise FetchError(f"more than {_MOST_REDIRECTS} redirects", lasting=True)


@dataclass
class _Download:
    home: URL | None
    headers: Mapping[str, str]
    limits: Limits
    cookies: aiohttp.CookieJar = field(default_factory=aiohttp.CookieJar)  # some sites redirect to set one

    async def request(self, url: URL) -> Page | URL:
        """The page, or the address that it redirects to."""
        may_be_private = self.home is not None and _is_same_site(self.home, url)
        proxy, headers = _proxy_for(url), {**self.headers, **_authorization(url)}

        def admit(address: str) -> None:
            if is_public(address):
                self.home = None
            elif not may_be_private:
                raise PrivateAddressError

        def checked_socket(target: aiohttp.AddrInfoType) -> socket.socket:
            """This is the very address that will be connected to, whatever a name resolved to before."""
            if not proxy:
                admit(target[4][0])
            return socket.socket(*target[:3])

        try:
            async with asyncio.timeout(self.limits.timeout):
                if proxy:  # it makes its own look-up, so ours is all that can be checked
                    addresses = await _addresses_of(url)
                    self.home = self.home if addresses else None
                    for address in addresses:
                        admit(address)
                async with (
                    aiohttp.ClientSession(
                        connector=aiohttp.TCPConnector(socket_factory=checked_socket),
                        cookie_jar=self.cookies,
                        timeout=aiohttp.ClientTimeout(),
                        max_field_size=_LONGEST_HEADER,
                    ) as session,
                    session.get(
                        url.with_user(None), headers=headers, proxy=proxy, allow_redirects=False
                    ) as reply,
                ):
                    return await self._read(url, reply)
        except TimeoutError:
            raise FetchError(f"no answer within {self.limits.timeout:g} s") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise FetchError(_in_our_words(error)) from None

    async def _read(self, url: URL, reply: aiohttp.ClientResponse) -> Page | URL:
        status = reply.status
        if status in _REDIRECTS and "Location" in reply.headers:
            return _redirected(url, reply.headers["Location"])
        if status == HTTPStatus.NOT_MODIFIED:
            return Page(url, reply.headers, None, self.home)
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            lasting = status < HTTPStatus.INTERNAL_SERVER_ERROR and status not in _WORTH_RETRYING
            wait = _seconds_until(reply.headers.get("Retry-After", ""))
            raise FetchError(f"HTTP {status}", lasting=lasting, retry_after=wait)
        body = bytearray()
        async for chunk in reply.content.iter_chunked(_CHUNK_BYTES):  # `iter_any` may unpack all at once
            body += chunk
            if max(len(body), reply.content_length or 0) > self.limits.most_bytes:
                raise FetchError(f"larger than {self.limits.most_bytes:,} bytes", lasting=True)
        return Page(url, reply.headers, bytes(body), self.home)


def _is_same_site(one: URL, other: URL) -> bool:
    """The step from http to https stays within a site."""
    is_upgrade = (one.scheme, one.port, other.scheme, other.port) == ("http", 80, "https", 443)
    return one.host == other.host and (is_upgrade or (one.scheme, one.port) == (other.scheme, other.port))


def _redirected(url: URL, location: str) -> URL:
    """A password goes along only within its site."""
    target = web_url(str(url.with_user(None).join(URL(location, encoded=True))))
    if target is None:
        raise FetchError("it redirects to what is not an http or https address", lasting=True)
    if _is_same_site(url, target) and target.user is None:
        return target.with_user(url.user).with_password(url.password)
    return target


def _authorization(url: URL) -> dict[str, str]:
    """aiohttp's own fails on a password that is not Latin-1."""
    secret = unquote_to_bytes(f"{url.raw_user or ''}:{url.raw_password or ''}")
    return {"Authorization": f"Basic {b64encode(secret).decode()}"} if secret != b":" else {}


def _proxy_for(url: URL) -> str | None:
    """Not aiohttp's `trust_env`, which would also hand the passwords in .netrc to any feed."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.host_port_subcomponent or ""):
        return None
    if "://" in proxy and not web_url(proxy):
        raise FetchError("the proxy in the environment is not an http or https address")
    return proxy if "://" in proxy else f"http://{proxy}"


async def _addresses_of(url: URL) -> list[str]:
    with suppress(socket.gaierror):  # the proxy may know the name
        return [
            str(each[4][0]) for each in await asyncio.get_running_loop().getaddrinfo(url.raw_host, url.port)
        ]
    return []


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        if moment := parsedate_tz(retry_after):
            return max(0, mktime_tz(moment) - time.time())
    return 0


def _in_our_words(error: Exception) -> str:
    """aiohttp's own may quote the address, with its password."""
    match error:
        case aiohttp.ClientProxyConnectionError():
            return "the proxy cannot be reached"
        case aiohttp.ClientHttpProxyError():
            return f"the proxy answers HTTP {error.status}"
        case aiohttp.ClientConnectorDNSError():
            return "its host's name is unknown"
        case aiohttp.ClientConnectorCertificateError():
            return "its certificate is not trusted, is another host's or has expired"
        case aiohttp.ClientSSLError():
            return "no TLS connection could be agreed on"
        case OSError(errno=int(number)):
            return f"the connection failed ({os.strerror(number)})"
        case aiohttp.ServerDisconnectedError():
            return "the server hung up"
        case aiohttp.ClientPayloadError():
            return "the reply is cut short or damaged"
    return f"the request failed ({type(error).__name__})"
