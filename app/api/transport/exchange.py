"""The life of a request: admitted, read, parsed, then worked on off the event loop until its deadline."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from contextvars import copy_context
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from app import metrics
from app.api.transport.admission import SMALL_BYTES, Ticket
from app.api.transport.json_codec import decode_json, encode_json
from app.api.transport.problems import invalid_request
from app.api.transport.service import service_of
from app.api.transport.waiting_room import Watch
from app.errors import InputError, UnavailableError
from app.work import Work

Body = TypeVar("Body", bound=BaseModel)
Result = TypeVar("Result")
BODY_STATUSES = (400, 401, 413, 422, 429, 503)
_PARSE_SECONDS = metrics.STAGE_SECONDS.labels("parse")
_QUEUE_SECONDS = metrics.STAGE_SECONDS.labels("queue")


async def respond_to_body(
    request: Request,
    schema: type[Body],
    work: Callable[[Body], object],
    *,
    articles: Callable[[Body], int] = lambda body: 1,
    takes_turns: bool = False,
    empty_body: bytes = b"",
) -> Response:
    """Reply with `work(body)` as JSON. `articles` says how much work a body is, and may refuse it.

    `takes_turns` suits work that only computes. Work that may wait for a lock or a database must not set it.
    """
    with closing(_Exchange(request, takes_turns)) as exchange:
        body = await exchange.parse(await exchange.read() or empty_body, schema)
        exchange.ticket.grow(exchange.ticket.size, articles(body))
        return await exchange.run(lambda: _reply(work(body)))


async def respond_to_bytes(
    request: Request, work: Callable[[bytearray], object], unpacked: Callable[[bytearray], int]
) -> Response:
    """Reply with `work(body)` as JSON. It is bulk work, and takes the room of its `unpacked` size."""
    with closing(_Exchange(request, takes_turns=True)) as exchange:
        exchange.ticket.grow(max(exchange.ticket.size, SMALL_BYTES + 1))
        body = await exchange.read()
        exchange.ticket.grow(max(exchange.ticket.size, await exchange.run(lambda: unpacked(body))))
        return await exchange.run(lambda: _reply(work(body)))


async def respond(request: Request, work: Callable[[], object]) -> Response:
    """Reply with `work()` as JSON, or with 204 for None, on a route that has no body."""
    with closing(_Exchange(request, takes_turns=False)) as exchange:
        return await exchange.run(lambda: _reply(work()))


async def respond_when_ready(
    request: Request, work: Callable[[], Result], is_ready: Callable[[Result], bool], watch: Watch
) -> Response:
    """Reply with `work()` once it `is_ready`, or as it is when the wait is over.

    `work` is tried again whenever the watch's mark changes. In between, the request has no place in a
    lane and no thread.
    """
    service = service_of(request)
    ends = time.monotonic() + min(watch.seconds, service.settings.deadline_seconds)

    def attempt() -> tuple[object, bool, Response]:
        mark = watch.mark() if watch.seconds else None  # first, so that no change falls between the two
        result = work()
        return mark, is_ready(result), _reply(result)

    async def admitted_attempt() -> tuple[object, bool, Response]:
        with closing(_Exchange(request, takes_turns=False)) as exchange:
            return await exchange.run(attempt)

    mark, is_done, reply = await admitted_attempt()
    while not is_done and time.monotonic() < ends:
        changed = asyncio.create_task(service.waiting_room.until_changed(watch, mark))
        if not (await _in_time(changed, request, ends - time.monotonic()) and changed.result()):
            break
        async with service.waiting_room.door:
            mark, is_done, reply = await admitted_attempt()
    return reply


def check_count(count: int, limit: int, things: str) -> int:
    if count > limit:
        raise InputError(f"too_many_{things}", f"the request has {count:,} {things}; the limit is {limit:,}")
    return count


def _reply(result: object) -> Response:
    if result is None:
        return Response(status_code=204)
    return Response(encode_json(result), media_type="application/json")


async def _in_time(awaited: asyncio.Future[Any], request: Request, seconds: float) -> bool:
    """Whether it finished in time; it is cancelled if not. Raises if the client left first."""
    gone = asyncio.create_task(_until_disconnected(request))
    try:
        done, _ = await asyncio.wait((awaited, gone), timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        awaited.cancel()
        gone.cancel()
    if done == {gone}:
        raise _client_gone()
    return awaited in done


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


class _Exchange:
    def __init__(self, request: Request, takes_turns: bool) -> None:
        service = service_of(request)
        self._request = request
        self._settings = service.settings
        self._takes_turns = takes_turns
        self._deadline = time.monotonic() + service.settings.deadline_seconds
        self._running: Future[Any] | None = None
        declared = int(request.headers.get("content-length", 0))
        self._check_size(declared)
        self.ticket = Ticket(service.admission, declared)

    async def read(self) -> bytearray:
        body = bytearray()
        patience = min(self._settings.body_timeout_seconds, self._settings.deadline_seconds)
        try:
            async with asyncio.timeout(patience):
                async for chunk in self._request.stream():
                    body += chunk
                    if len(body) > self.ticket.size:  # sent in chunks, with no declared length
                        self._check_size(len(body))
                        self.ticket.grow(len(body))
        except TimeoutError:
            raise UnavailableError(
                "deadline_exceeded", f"the body did not arrive within {patience:g} seconds"
            ) from None
        except ClientDisconnect:
            raise _client_gone() from None
        return body

    async def parse(self, body: bytes | bytearray, schema: type[Body]) -> Body:
        def parse() -> Body:
            with _PARSE_SECONDS.time():
                try:
                    return schema.model_validate(decode_json(body, self._settings.max_json_values))
                except ValidationError as error:
                    raise invalid_request(error.errors(include_input=False, include_url=False)) from None

        return parse() if self.ticket.is_small else await self.run(parse)

    async def run(self, step: Callable[[], Result]) -> Result:
        work = Work(self.ticket.lane.turn if self._takes_turns else ())
        queued = time.monotonic()

        def run() -> Result:
            with work.running():
                _QUEUE_SECONDS.observe(time.monotonic() - queued)
                return step()

        self._running = self.ticket.lane.threads.submit(copy_context().run, run)
        finished: asyncio.Future[Result] = asyncio.wrap_future(self._running)
        try:
            if await _in_time(finished, self._request, self._deadline - queued):
                return finished.result()
        finally:
            work.abandoned = True
        raise UnavailableError(
            "deadline_exceeded",
            f"the request was not done within {self._settings.deadline_seconds:g} seconds; send less at once",
        )

    def close(self) -> None:
        """Abandoned work keeps its place until its thread has really stopped."""
        ticket = self.ticket
        if self._running:
            self._running.add_done_callback(lambda _: ticket.release())
        else:
            ticket.release()

    def _check_size(self, size: int) -> None:
        if size > self._settings.max_body_bytes:
            raise InputError(
                "body_too_large", f"the body is over the limit of {self._settings.max_body_bytes:,} bytes"
            )


def _client_gone() -> UnavailableError:
    return UnavailableError("client_gone", "the client closed the connection")
