"""Takes in the rest of a refused request's body at a pace that leaves the event loop free."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PATIENCE_SECONDS = 10
_PAUSE_SECONDS = 0.002  # between two reads, of whichever bodies


class Draining:
    """Most clients send the whole body before they read a reply, so it cannot just be left unread.

    Once a reply is complete, uvicorn reads and discards at full speed, and a few refused uploads of
    32 MiB then crowd out everything else. So the reply is sent whole at once, but completed only later.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._draining = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_unread, is_refusal, is_held = True, False, False

        async def watched_receive() -> Message:
            nonlocal is_unread
            message = await receive()
            is_unread = message.get("more_body", False)
            return message

        async def holding_send(message: Message) -> None:
            nonlocal is_refusal, is_held
            if message["type"] == "http.response.start":
                is_refusal = message["status"] >= 400
            elif is_refusal and is_unread and not message.get("more_body"):
                message, is_held = {**message, "more_body": True}, True
            await send(message)

        await self._app(scope, watched_receive, holding_send)
        if is_held:
            await self._drain(receive)
            await send({"type": "http.response.body", "body": b""})

    async def _drain(self, receive: Receive) -> None:
        self._draining += 1
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while (await receive()).get("more_body"):
                    await asyncio.sleep(_PAUSE_SECONDS * self._draining)
        except TimeoutError:
            pass
        finally:
            self._draining -= 1
