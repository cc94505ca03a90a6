"""Requests with their retries, and listings page by page."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Mapping
from typing import Any, TypeVar

import httpx

from samestory_client._encoding import json_bytes, query
from samestory_client._errors import NotFoundError, SamestoryError, UnavailableError, error_of
from samestory_client.replies import Reply

R = TypeVar("R", bound=Reply)
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 8
_LONGEST_RETRY_AFTER_SECONDS = 300
_WAIT_SECONDS = 25  # under the 30 after which many proxies cut a quiet connection
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)
_NO_EFFECT = ("connection_failed", "overloaded", "not_ready", "database_busy")


class Session:
    def __init__(self, http: httpx.Client | httpx.AsyncClient, retries: int) -> None:
        self._http = http
        self._retries = retries

    async def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        repeatable: bool = True,
        endless: bool = False,
        **parameters: Any,
    ) -> Any:
        """One that is not `repeatable` is retried only when it certainly had no effect."""
        content = body if body is None or isinstance(body, bytes) else json_bytes(body)
        request = self._http.build_request(method, path, content=content, params=query(parameters))
        attempt, may_have_worked = 0, False
        while True:
            try:
                return await self._send(request)
            except NotFoundError:
                if method == "DELETE" and may_have_worked:
                    return None
                raise
            except UnavailableError as error:
                may_have_worked |= error.code not in _NO_EFFECT
                pause = error.retry_after
                if pause is None:
                    pause = min(_FIRST_PAUSE_SECONDS * 2 ** min(attempt, 10), _LONGEST_PAUSE_SECONDS)
                is_unsafe = may_have_worked and not repeatable
                is_hopeless = attempt >= self._retries or pause > _LONGEST_RETRY_AFTER_SECONDS
                if is_unsafe or (is_hopeless and not endless):
                    raise
            await self._sleep(pause * random.uniform(1, 1.25))  # so that many clients do not return at once
            attempt += 1

    async def pages(self, kind: type[R], path: str, parameters: Mapping[str, Any]) -> AsyncIterator[R]:
        parameters = dict(parameters)
        if "limit" in parameters:  # it would look like a cap on the items, and be none
            raise TypeError("a listing has no limit; take its first items with itertools.islice")
        cursor, limit = None, parameters.pop("page_size", None)
        while True:
            page = await self.request("GET", path, cursor=cursor, limit=limit, **parameters)
            for item in page["items"]:
                yield kind(item)
            if (cursor := page["next_cursor"]) is None:
                return

    async def feed(
        self, kind: type[R], path: str, cursor: str | None, follow: bool, **parameters: Any
    ) -> AsyncIterator[R]:
        """Once the server has answered, a follower waits for it however long it is away."""
        wait = None
        while True:
            page = await self.request("GET", path, endless=bool(wait), cursor=cursor, wait=wait, **parameters)
            for number, item in enumerate(page["items"], 1):
                is_last = number == len(page["items"])
                yield kind({"cursor": page["next_cursor"] if is_last else cursor, **item})
            cursor, wait = page["next_cursor"], _WAIT_SECONDS if follow else None
            if not (follow or page["more"]):
                return

    async def _send(self, request: httpx.Request) -> Any:
        try:
            sent = self._http.send(request)
            response = sent if isinstance(sent, httpx.Response) else await sent
        except (httpx.UnsupportedProtocol, httpx.LocalProtocolError) as error:
            # Not its message, which can quote the key.
            raise SamestoryError("bad_setting", f"check the URL and key ({type(error).__name__})") from None
        except httpx.RequestError as error:
            code = "connection_failed" if isinstance(error, _NEVER_SENT) else "connection_lost"
            cause = str(error) or type(error).__name__
            raise UnavailableError(code, f"no reply from {request.url.netloc.decode()}: {cause}") from error
        if response.status_code == httpx.codes.NO_CONTENT:
            return None
        if not response.is_success or "json" not in response.headers.get("Content-Type", ""):
            raise error_of(response)
        return response.json()

    async def _sleep(self, seconds: float) -> None:
        if isinstance(self._http, httpx.Client):
            time.sleep(seconds)
        else:
            await asyncio.sleep(seconds)
