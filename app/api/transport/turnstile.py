"""Lets probes overtake a crowd of requests, which the event loop would otherwise handle in order."""

import asyncio

from starlette.types import ASGIApp, Receive, Scope, Send

from app.api.transport.observing import PROBES

_AT_ONCE = 4


class Turnstile:
    """Only a few requests start in each pass of the loop, so it soon looks at its sockets again."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["path"] not in PROBES:
            await self._places.acquire()
            asyncio.get_running_loop().call_soon(self._places.release)
        await self._app(scope, receive, send)
