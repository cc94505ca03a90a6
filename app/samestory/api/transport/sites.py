"""Keeps other sites' pages, which a user's browser runs inside the network, away from the server."""

from fnmatch import fnmatchcase
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from samestory.api.transport.problems import problem
from samestory.settings import Settings

# Public DNS cannot point one of these at this machine.
_PRIVATE_SUFFIXES = (".localhost", ".local", ".internal")
_REMEDY = "set SAMESTORY_API_KEY, or add the name to SAMESTORY_ALLOWED_HOSTS"


class OwnSiteOnly:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._has_key = settings.api_key is not None
        self._allowed = [_host_name(each.strip()) for each in settings.allowed_hosts.split(",")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (cause := self._fault(Request(scope))):
            scope.setdefault("state", {})["error_code"] = "cross_site"
            await problem(403, "cross_site", cause)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _fault(self, request: Request) -> str | None:
        if self._has_key:
            # A browser remembers a Basic password, and adds it to any page's request.
            if not request.headers.get("authorization", "").lower().startswith("basic"):
                return None
        elif not self._is_own(_host_name(request.headers.get("host", ""))):
            return f"the Host header has a public name, and this server has no key; {_REMEDY}"
        return "the request comes from another site's page" if self._is_foreign(request) else None

    def _is_own(self, host: str) -> bool:
        if "." not in host or host.endswith(_PRIVATE_SUFFIXES):
            return True
        try:
            return bool(ip_address(host))
        except ValueError:
            return self._is_allowed(host)

    def _is_allowed(self, host: str) -> bool:
        return any(fnmatchcase(host, pattern) for pattern in self._allowed if pattern)

    def _is_foreign(self, request: Request) -> bool:
        headers = request.headers
        if site := headers.get("sec-fetch-site"):  # which browsers send only over HTTPS and to this machine
            follows_a_link = request.method == "GET" and headers.get("sec-fetch-mode") == "navigate"
            return site not in ("same-origin", "none") and not follows_a_link
        if "origin" not in headers:
            return False
        origin = headers["origin"].partition("://")[2].lower()
        # A proxy may rewrite Host. A pattern does not vouch for a page, or `*` would let every site in.
        is_named = _host_name(origin) in filter(None, self._allowed)
        return origin != headers.get("host", "").lower() and not is_named


def _host_name(authority: str) -> str:
    """Without its port. One that cannot be read stays as it is."""
    try:
        return (urlsplit(f"//{authority.rpartition('://')[2]}").hostname or "").removesuffix(".")
    except ValueError:
        return authority
