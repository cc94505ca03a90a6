"""What the routes of collections share: their prefix, their parameters and their way to the store."""

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from samestory.api.transport.exchange import BODY_STATUSES, Body, respond, respond_to_body
from samestory.api.transport.problems import problems
from samestory.api.transport.service import require_key
from samestory.api.workers.jobs import Backend
from samestory.collection import (
    CHANGE_CURSOR_PATTERN,
    CURSOR_PATTERN,
    MAX_QUERY_CHARS,
    NAME_PATTERN,
    Clock,
    Collection,
    Filter,
    Paging,
    Sort,
)
from samestory.errors import InputError
from samestory.records.languages import language_code

READ: dict[str, Any] = {"responses": problems(404)}
WRITE: dict[str, Any] = {"responses": problems(*BODY_STATUSES, 404, 409)}
Limit = Annotated[int, Query(ge=1, le=1000)]
MinSize = Annotated[int, Query(ge=0, le=2**31 - 1)]
Sorted = Annotated[Sort | None, Query(description="Highest first.")]
FeedCursor = Annotated[str, Query(json_schema_extra={"pattern": CHANGE_CURSOR_PATTERN})]
Seconds = Annotated[float, Query(ge=0, le=30, description="Seconds to hold an empty answer.")]
_UNESCAPED_PLUS = re.compile(r"(?<=\d)(:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)")


def collection_router() -> APIRouter:
    return APIRouter(
        prefix="/collections",
        tags=["collections"],
        dependencies=[Depends(require_key)],
        responses=problems(401, 413, 422, 429, 503),
    )


async def _paging(
    limit: Limit = 100, cursor: Annotated[str, Query(json_schema_extra={"pattern": CURSOR_PATTERN})] = ""
) -> Paging:
    return Paging.from_cursor(limit, cursor)


async def _filter(
    since: Annotated[str, Query(description="ISO 8601; included. No zone means UTC.")] = "",
    until: Annotated[str, Query(description="ISO 8601; not included.")] = "",
    time: Annotated[Clock, Query(description="What `since` and `until` select by.")] = "published",
    source: Annotated[str, Query(description="In any case. `*part*` finds it in any name.")] = "",
    language: Annotated[str, Query(description="ISO 639-1.")] = "",
    q: Annotated[
        str, Query(max_length=MAX_QUERY_CHARS, description='Words, "a phrase", OR, -word and start*.')
    ] = "",
) -> Filter:
    start, end = _moment("since", since), _moment("until", until)
    if start is not None and end is not None and start > end:
        raise InputError("invalid_request", "since: is later than `until`")
    return Filter(
        since=start, until=end, time=time, source=source, language=checked_language(language), q=q.strip()
    )


def checked_language(written: str | None) -> str | None:
    code = language_code(written) if written else None
    if written and not code:
        raise InputError("invalid_request", "language: must be an ISO 639-1 code, such as `en`")
    return code


def _moment(name: str, written: str) -> float | None:
    if not written:
        return None
    try:
        moment = datetime.fromisoformat(_UNESCAPED_PLUS.sub(r"\1+", written.strip().upper()))
    except ValueError:
        raise InputError("invalid_request", f"{name}: must be ISO 8601, such as 2025-03-07T06:00Z") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


Name = Annotated[str, Path(json_schema_extra={"pattern": NAME_PATTERN}, examples=["wire"])]
PageWanted = Annotated[Paging, Depends(_paging)]
Wanted = Annotated[Filter, Depends(_filter)]


def without_body(request: Request, name: str, work: Callable[[Collection], object]) -> Awaitable[Response]:
    return respond(request, lambda backend: work(Collection(backend.store, name)))


def with_body(
    request: Request,
    name: str,
    schema: type[Body],
    work: Callable[[Collection, Body], object],
    **options: Any,
) -> Awaitable[Response]:
    def on_collection(backend: Backend, body: Body) -> object:
        return work(Collection(backend.store, name), body)

    return respond_to_body(request, schema, on_collection, uses_store=True, **options)
