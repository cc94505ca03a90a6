"""The routes that list a collection's stories."""

from typing import Annotated

from fastapi import Query, Request, Response

from app.api.routes import stories_schemas as schemas
from app.api.routes.collection_parts import (
    READ,
    Limit,
    Name,
    Wanted,
    collection_router,
    without_body,
)
from app.api.routes.collections_schemas import Page
from app.store.queries import Queries
from app.store.ranking import Sort, StoryListing

router = collection_router()


@router.get("/{name}/stories", response_model=Page[schemas.ListedStory], **READ)
async def list_stories(
    request: Request,
    name: Name,
    wanted: Wanted,
    sort: Annotated[
        Sort | None, Query(description="Highest first; without it, in order of creation.")
    ] = None,
    min_size: Annotated[int, Query(ge=0, le=2**31 - 1)] = 1,
    limit: Limit = 100,
    cursor: str = "",
) -> Response:
    """The stories that have an article with all that is asked for."""
    listing = StoryListing(wanted, sort, max(min_size, 1), limit, cursor)
    return await without_body(request, lambda store: vars(Queries(store).stories(name, listing)))


@router.get("/{name}/stories/{story}", response_model=schemas.StoredStory, **READ)
async def get_story(request: Request, name: Name, story: str) -> Response:
    """The id of a merged story gives the survivor."""
    return await without_body(request, lambda store: Queries(store).story(name, story))
