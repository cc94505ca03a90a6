"""The life of a request: admitted and read on the event loop, then given to a worker until its deadline."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import Any, TypeVar

from fastapi import Request, Response
from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect

from samestory import metrics
from samestory.api.transport.admission import SMALL_BYTES, Ticket
from samestory.api.transport.json_codec import decode_json, encode_json
from samestory.api.transport.problems import invalid_request
from samestory.api.transport.service import service_of
from samestory.api.transport.waiting_room import Wait
from samestory.api.workers.jobs import Backend, Job, Kind, Result
from samestory.errors import InputError, UnavailableError
from samestory.work import Work

Body = TypeVar("Body", bound=BaseModel)
BODY_STATUSES = (400, 401, 413, 422, 429, 503)


async def respond_to_body(
    request: Request,
    schema: type[Body],
    work: Callable[[Backend, Body], object],
    *,
    articles: int | Callable[[Body], int] = 1,
    uses_store: bool = False,
    empty_body: bytes = b"",
) -> Response:
    """Reply with what `work` gives, as JSON. `articles` says how much work a body is, and may refuse it."""
    with closing(_Exchange(request)) as exchange:
        body = await exchange.read() or empty_body
        parse = partial(_parse, body, schema, service_of(request).settings.max_json_values)
        if isinstance(articles, int):
            count = articles
        elif exchange.ticket.is_small:
            count = articles(parse())
        else:
            count = await exchange.run(lambda _: articles(parse()))
        exchange.ticket.grow(exchange.ticket.size, count)
        return await exchange.run(partial(_reply_to_body, work, parse), uses_store)


async def respond_to_bytes(
    request: Request, work: Callable[[bytearray], object], unpacked: Callable[[bytearray], int]
) -> Response:
    """Reply with `work(body)` as JSON. It is bulk work, and takes the room of its `unpacked` size."""
    with closing(_Exchange(request)) as exchange:
        exchange.ticket.grow(max(exchange.ticket.size, SMALL_BYTES + 1))
        body = await exchange.read()
        exchange.ticket.grow(max(exchange.ticket.size, await exchange.run(lambda _: unpacked(body))))
        return await exchange.run(lambda _: _reply(work(body)))


async def respond(request: Request, job: Job[object]) -> Response:
    """For a route that uses the store and has no body. None is 204, and a Response goes as it is."""
    with closing(_Exchange(request)) as exchange:
        return await exchange.run(lambda backend: _reply(job(backend)), uses_store=True)


async def respond_when_ready(
    request: Request, job: Job[Result], is_ready: Callable[[Result], bool], wait: Wait
) -> Response:
    """Reply with what `job` gives once that `is_ready`, or as it is when the wait is over.

    It is tried again whenever the wait's mark changes. In between, the request has no place in a lane and
    no worker.
    """
    service = service_of(request)
    ends = time.monotonic() + min(wait.seconds, service.settings.deadline_seconds)

    def attempt(backend: Backend) -> tuple[object, bool, Response]:
        mark = wait.mark(backend.store) if wait.seconds else None  # first, so that no change falls between
        result = job(backend)
        return mark, is_ready(result), _reply(result)

    async def admitted_attempt() -> tuple[object, bool, Response]:
        with closing(_Exchange(request)) as exchange:
            return await exchange.run(attempt, uses_store=True)

    mark, is_done, reply = await admitted_attempt()
    while not is_done and time.monotonic() < ends:
        changed = asyncio.create_task(service.waiting_room.until_changed(wait, mark))
        if not (await _in_time(changed, request, ends - time.monotonic()) and changed.result()):
            break
        async with service.waiting_room.door:
            mark, is_done, reply = await admitted_attempt()
    return reply


def check_count(count: int, limit: int, things: str) -> int:
    if count > limit:
        raise InputError(f"too_many_{things}", f"the request has {count:,} {things}; the limit is {limit:,}")
    return count


def _parse(body: bytes | bytearray, schema: type[Body], max_values: int) -> Body:
    with metrics.timed("parse"):
        try:
            return schema.model_validate(decode_json(body, max_values))
        except ValidationError as error:
            raise invalid_request(error.errors(include_input=False, include_url=False)) from None


def _reply_to_body(
    work: Callable[[Backend, Body], object], parse: Callable[[], Body], backend: Backend
) -> Response:
    return _reply(work(backend, parse()))


def _reply(result: object) -> Response:
    if isinstance(result, Response):
        return result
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
    def __init__(self, request: Request) -> None:
        self._service = service = service_of(request)
        self._request = request
        self._settings = service.settings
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

    async def run(self, job: Job[Result], uses_store: bool = False) -> Result:
        work, collections = Work(), self._service.collections
        if uses_store:
            collections.enter()
        self._running = self._service.workers.submit(self._kind(uses_store), job, work)
        if uses_store:
            self._running.add_done_callback(lambda _: collections.leave())
        finished: asyncio.Future[Result] = asyncio.wrap_future(self._running)
        try:
            if await _in_time(finished, self._request, self._deadline - time.monotonic()):
                return finished.result()
        finally:
            work.abandon()
        raise UnavailableError(
            "deadline_exceeded",
            f"the request was not done within {self._settings.deadline_seconds:g} seconds; send less at once",
        )

    def close(self) -> None:
        """Abandoned work keeps its place until it has really stopped."""
        ticket = self.ticket
        if self._running:
            self._running.add_done_callback(lambda _: ticket.release())
        else:
            ticket.release()

    def _kind(self, uses_store: bool) -> Kind:
        if not uses_store:
            return "pairs" if self.ticket.is_small else "bulk"
        if self._request.method == "GET":
            return "reading"
        return "writing" if self.ticket.is_small else "bulk_writing"

    def _check_size(self, size: int) -> None:
        if size > self._settings.max_body_bytes:
            raise InputError(
                "body_too_large", f"the body is over the limit of {self._settings.max_body_bytes:,} bytes"
            )


def _client_gone() -> UnavailableError:
    return UnavailableError("client_gone", "the client closed the connection")
