"""The routes that list a collection's stories and developments."""

from dataclasses import replace
from typing import Annotated

from fastapi import Depends, Query, Request, Response

from samestory.api.routes.collection_parts import (
    READ,
    Limit,
    MinSize,
    Name,
    Sorted,
    Wanted,
    collection_router,
    without_body,
)
from samestory.collection import Listing, Page, results

router = collection_router()


async def _listing(
    wanted: Wanted,
    sort: Sorted = None,
    min_size: MinSize = 1,
    limit: Limit = 100,
    cursor: str = "",
    ids: Annotated[str, Query(max_length=6000, description="Only these, with commas between them.")] = "",
) -> Listing:
    return Listing(wanted, sort, max(min_size, 1), limit, cursor, ids.split(",") if ids else ())


Listed = Annotated[Listing, Depends(_listing)]


@router.get("/{name}/stories", response_model=Page[results.StoryInRange | results.StoredStory], **READ)
async def list_stories(request: Request, name: Name, listing: Listed) -> Response:
    """The stories that have an article with all that is asked for. Without a `sort`, in order of creation."""
    return await without_body(request, name, lambda collection: collection.stories(listing))


@router.get("/{name}/stories/{story}", response_model=results.StoredStory, **READ)
async def get_story(request: Request, name: Name, story: str) -> Response:
    """The id of a merged story gives the survivor."""
    return await without_body(request, name, lambda collection: collection.story(story))


@router.get("/{name}/developments", response_model=Page[results.Development], **READ)
async def list_developments(
    request: Request, name: Name, listing: Listed, story: str | None = None
) -> Response:
    """Each piece of news once. `since` and `until` select by a development's first article."""
    listing = replace(listing, wanted=replace(listing.wanted, story=story))
    return await without_body(request, name, lambda collection: collection.developments(listing))


@router.get("/{name}/developments/{development}", response_model=results.Development, **READ)
async def get_development(request: Request, name: Name, development: str) -> Response:
    """One card."""
    return await without_body(request, name, lambda collection: collection.development(development))
