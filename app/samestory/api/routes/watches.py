"""The routes of watches: saved queries that alert once for each piece of news."""

from typing import Annotated

from fastapi import Query, Request, Response

from samestory.api.routes.collection_parts import (
    READ,
    WRITE,
    FeedCursor,
    Limit,
    Name,
    PageWanted,
    Seconds,
    checked_language,
    collection_router,
    with_body,
    without_body,
)
from samestory.api.schemas.collections import WatchRequest
from samestory.api.schemas.common import documented_body
from samestory.api.transport.exchange import respond_when_ready
from samestory.api.transport.problems import problems
from samestory.api.transport.waiting_room import Wait
from samestory.api.workers.jobs import Backend
from samestory.collection import LATEST, Collection, Page, results

router = collection_router()


@router.put(
    "/{name}/watches/{watch}",
    response_model=results.Watch,
    openapi_extra=documented_body(WatchRequest, required=False),
    **WRITE,
)
async def save_watch(request: Request, name: Name, watch: Name) -> Response:
    """It alerts on what arrives from now on. Sending the same again changes nothing."""

    def work(collection: Collection, body: WatchRequest) -> object:
        body.q, body.source = ((each or "").strip() or None for each in (body.q, body.source))
        body.language = checked_language(body.language)
        return collection.save_watch(watch, body)

    return await with_body(request, name, WatchRequest, work, empty_body=b"{}")


@router.get("/{name}/watches", response_model=Page[results.Watch], **READ)
async def list_watches(request: Request, name: Name, paging: PageWanted) -> Response:
    """In order of creation."""
    return await without_body(request, name, lambda collection: collection.watches(paging))


@router.get("/{name}/watches/{watch}", response_model=results.Watch, **READ)
async def get_watch(request: Request, name: Name, watch: Name) -> Response:
    """Its filter."""
    return await without_body(request, name, lambda collection: collection.watch(watch))


@router.delete("/{name}/watches/{watch}", status_code=204, **READ)
async def delete_watch(request: Request, name: Name, watch: Name) -> Response:
    """Delete it with its alerts."""
    return await without_body(request, name, lambda collection: collection.delete_watch(watch))


@router.get("/{name}/watches/{watch}/alerts", response_model=results.Alerts, responses=problems(404, 410))
async def list_alerts(
    request: Request,
    name: Name,
    watch: Name,
    cursor: FeedCursor = "",
    limit: Limit = 100,
    wait: Seconds = 0,
    last: Annotated[int, Query(ge=0, le=1000, description="Passes over all but the latest so many.")] = 0,
) -> Response:
    """One for each development, oldest first."""

    def work(backend: Backend) -> results.Alerts:
        return Collection(backend.store, name).alerts(watch, cursor, limit, last)

    waiting = Wait(
        (name, "alerts"),
        lambda store: Collection(store, name).last_alerts(),
        0 if cursor == LATEST else wait,
        lambda mark: mark.get(watch),
    )
    return await respond_when_ready(request, work, lambda page: bool(page.items), waiting)
