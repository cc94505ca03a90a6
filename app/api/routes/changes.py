"""The route by which a pipeline follows a collection."""

from typing import Annotated, Any

from fastapi import Query, Request, Response

from app.api.routes import changes_schemas as schemas
from app.api.routes.collection_parts import (
    Limit,
    Name,
    collection_router,
)
from app.api.transport.exchange import respond_when_ready
from app.api.transport.problems import problems
from app.api.transport.service import service_of
from app.api.transport.waiting_room import Watch
from app.store.changes import CHANGE_CURSOR_PATTERN, LATEST
from app.store.queries import Queries

router = collection_router()


@router.get("/{name}/changes", response_model=schemas.Changes, responses=problems(404, 410))
async def list_changes(
    request: Request,
    name: Name,
    cursor: Annotated[str, Query(json_schema_extra={"pattern": CHANGE_CURSOR_PATTERN})] = "",
    limit: Limit = 100,
    wait: Annotated[float, Query(ge=0, le=30, description="Seconds to hold an empty answer.")] = 0,
    full: Annotated[bool, Query(description="Adds each article as it is now.")] = False,
) -> Response:
    """In the order of their commits. Applied from no cursor, they give exactly the collection."""
    access = service_of(request).collections

    def work() -> Any:
        return access.run(lambda store: Queries(store).changes(name, cursor, limit, full))

    watch = Watch(name, lambda: Queries(access.store).last_change(name), 0 if cursor == LATEST else wait)
    return await respond_when_ready(request, work, lambda page: bool(page["items"]), watch)
