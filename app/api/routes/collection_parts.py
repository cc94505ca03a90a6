"""What the routes of collections share: their prefix, their parameters and their way to the store."""

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response

from app.api.transport.exchange import BODY_STATUSES, Body, respond, respond_to_body
from app.api.transport.problems import problems
from app.api.transport.service import require_key, service_of
from app.errors import InputError
from app.records.languages import language_code
from app.store.collection import NAME_PATTERN
from app.store.filters import Clock, Filter
from app.store.paging import CURSOR_PATTERN, Paging
from app.store.store import Store
from app.store.words import MAX_QUERY_CHARS

READ: dict[str, Any] = {"responses": problems(404)}
WRITE: dict[str, Any] = {"responses": problems(*BODY_STATUSES, 404, 409)}
Limit = Annotated[int, Query(ge=1, le=1000)]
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
    source: Annotated[str, Query(description="In any case.")] = "",
    language: Annotated[str, Query(description="ISO 639-1.")] = "",
    q: Annotated[str, Query(max_length=MAX_QUERY_CHARS, description='Words, "a phrase", OR and -word.')] = "",
) -> Filter:
    code = language_code(language) if language else None
    if language and not code:
        raise InputError("invalid_request", "language: must be an ISO 639-1 code, such as `en`")
    start, end = _moment("since", since), _moment("until", until)
    if start is not None and end is not None and start > end:
        raise InputError("invalid_request", "since: is later than `until`")
    return Filter(since=start, until=end, time=time, source=source, language=code, q=q.strip())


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


def without_body(request: Request, work: Callable[[Store], object]) -> Awaitable[Response]:
    return respond(request, lambda: service_of(request).collections.run(work))


def with_body(
    request: Request, schema: type[Body], work: Callable[[Store, Body], object], **options: Any
) -> Awaitable[Response]:
    collections = service_of(request).collections
    return respond_to_body(
        request, schema, lambda body: collections.run(lambda store: work(store, body)), **options
    )
