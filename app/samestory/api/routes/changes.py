"""The route by which a pipeline follows a collection."""

from typing import Annotated

from fastapi import Query, Request, Response

from samestory.api.routes.collection_parts import (
    FeedCursor,
    Limit,
    Name,
    Seconds,
    collection_router,
)
from samestory.api.schemas import changes as schemas
from samestory.api.transport.exchange import respond_when_ready
from samestory.api.transport.problems import problems
from samestory.api.transport.waiting_room import Wait
from samestory.api.workers.jobs import Backend
from samestory.collection import LATEST, Collection

router = collection_router()


@router.get("/{name}/changes", response_model=schemas.Changes, responses=problems(404, 410))
async def list_changes(
    request: Request,
    name: Name,
    cursor: FeedCursor = "",
    limit: Limit = 100,
    wait: Seconds = 0,
    full: Annotated[bool, Query(description="Adds each article as it is now.")] = False,
) -> Response:
    """In the order of their commits. Applied from no cursor, they give exactly the collection."""

    def work(backend: Backend) -> dict[str, object]:
        page = Collection(backend.store, name).changes(cursor, limit, full)
        items = [
            vars(item) | {"article": page.articles.get(item.id)} if full and item.kind == "article" else item
            for item in page.items
        ]
        return {"items": items, "next_cursor": page.next_cursor, "more": page.more}

    waiting = Wait(name, lambda store: Collection(store, name).last_change(), 0 if cursor == LATEST else wait)
    return await respond_when_ready(request, work, lambda page: bool(page["items"]), waiting)
