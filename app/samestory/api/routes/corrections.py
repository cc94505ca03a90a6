"""The routes of editors: moves and merges, undoing them, and the suggested ones."""

from typing import Annotated

from fastapi import Query, Request, Response

from samestory.api.routes.collection_parts import (
    READ,
    WRITE,
    Limit,
    Name,
    collection_router,
    with_body,
    without_body,
)
from samestory.api.schemas import corrections as schemas
from samestory.api.schemas.common import documented_body
from samestory.api.transport.exchange import check_count
from samestory.api.transport.problems import problems
from samestory.api.transport.service import service_of
from samestory.collection import (
    Collection,
    Page,
    results,
)

router = collection_router()


@router.post(
    "/{name}/moves",
    response_model=results.Moved,
    openapi_extra=documented_body(schemas.MoveRequest),
    **WRITE,
)
async def move_article(request: Request, name: Name) -> Response:
    """Put articles in another story or development, or together in a new one. All move, or none."""
    limit = service_of(request).settings.max_articles

    return await with_body(
        request,
        name,
        schemas.MoveRequest,
        lambda collection, body: collection.move(body.ids, body.destination, body.editor),
        articles=lambda body: check_count(len(body.ids), limit, "articles"),
    )


@router.post(
    "/{name}/stories/{story}/merge",
    response_model=results.Merged,
    openapi_extra=documented_body(schemas.MergeRequest),
    **WRITE,
)
async def merge_story(request: Request, name: Name, story: str) -> Response:
    """Two stories are one. The old id goes on resolving to the survivor."""

    return await with_body(
        request,
        name,
        schemas.MergeRequest,
        lambda collection, body: collection.merge(story, body.into, body.editor),
    )


@router.get("/{name}/corrections", response_model=Page[results.Correction], **READ)
async def list_corrections(request: Request, name: Name, limit: Limit = 100, cursor: str = "") -> Response:
    """Newest first, the undone ones too."""

    def work(collection: Collection) -> object:
        page = collection.corrections(limit, cursor)
        items = [
            {"from" if key == "left" else key: x for key, x in vars(each).items()} for each in page.items
        ]
        return Page(items, page.next_cursor)

    return await without_body(request, name, work)


@router.delete("/{name}/corrections/{correction}", status_code=204, responses=problems(404, 409))
async def undo_correction(
    request: Request,
    name: Name,
    correction: str,
    by: Annotated[
        str | None, Query(max_length=200, pattern=schemas.STORABLE, description="Who undid it.")
    ] = None,
) -> Response:
    """Put all its articles back in the stories that they left, under the ids that those had, or none."""
    return await without_body(request, name, lambda collection: collection.undo(correction, by))


@router.get("/{name}/suggestions", response_model=results.Suggestions, responses=problems(404, 409))
async def list_suggestions(request: Request, name: Name, limit: Limit = 100, cursor: str = "") -> Response:
    """Likeliest first. Accept one with a merge or a move."""
    return await without_body(request, name, lambda collection: collection.suggestions(limit, cursor))


@router.delete("/{name}/suggestions/{suggestion}", status_code=204, **READ)
async def dismiss_suggestion(request: Request, name: Name, suggestion: str) -> Response:
    """It is not made again, and `auto_merge` does not apply it."""
    return await without_body(request, name, lambda collection: collection.dismiss(suggestion))
