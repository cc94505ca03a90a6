"""Which addresses may be asked, and how much of one may be shown."""

import re
from contextlib import suppress
from ipaddress import IPv6Address, IPv6Network, ip_address

from w3lib.url import safe_url_string
from yarl import URL

_NAT64 = IPv6Network("64:ff9b::/96")
_HOST = re.compile(r"[\w.:%-]+")
_WORDS = re.compile(r"([@~]?([A-Z]?[a-z]{1,14}\d{0,2}|[A-Z][a-z]+[A-Z][a-z]+|[A-Z]{1,5}|\d{1,4})([-_.]|$))*")
_LONGEST_WORDS = 32
_SECRET = re.compile(r"(?<![a-z])((api)?key|auth)s?(?![a-z])|token|secret|private|passw", re.IGNORECASE)


def web_url(text: str) -> URL | None:
    """None for anything but a well-formed http or https address."""
    with suppress(ValueError):
        # Quoted only where it must be, since a signed address has to arrive as it was written.
        url = URL(safe_url_string(text.strip()), encoded=True)
        if url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host or "") and url.port:
            return url.with_fragment(None)
    return None


def is_public(host: str) -> bool:
    """Of an IP address. One that stands for an IPv4 address counts as that does."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if address.is_site_local:
            return False
        translated = ip_address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


def without_secrets(url: URL) -> URL:
    """Without its password and query, and cut at the first part of its path that could be a token."""
    kept: list[str] = []
    for part in url.raw_path.split("/"):
        if len(part) > _LONGEST_WORDS or not _WORDS.fullmatch(part) or _SECRET.search(part):
            kept.append("")
            break
        kept.append(part)
    return url.with_user(None).with_path("/".join(kept), encoded=True)


def shown(url: URL) -> str:
    """For a log."""
    safe = without_secrets(url)
    return str(safe) + "..." * (safe.raw_path_qs != url.raw_path_qs)
