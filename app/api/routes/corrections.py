"""The routes of editors: moves and merges, undoing them, and the suggested ones."""

from fastapi import Request, Response

from app.api.routes import corrections_schemas as schemas
from app.api.routes.collection_parts import (
    READ,
    WRITE,
    Limit,
    Name,
    collection_router,
    with_body,
    without_body,
)
from app.api.routes.collections_schemas import Page
from app.api.routes.schemas import documented_body
from app.api.transport.exchange import check_count
from app.api.transport.problems import problems
from app.api.transport.service import service_of
from app.store import corrections, membership, suggestions, views
from app.store.queries import Queries
from app.store.store import Store

router = collection_router()


@router.post(
    "/{name}/moves",
    response_model=schemas.MoveReply,
    openapi_extra=documented_body(schemas.MoveRequest),
    **WRITE,
)
async def move_article(request: Request, name: Name) -> Response:
    """Put articles in another story, or together in a new one. All move, or none."""
    limit = service_of(request).settings.max_articles

    def work(store: Store, body: schemas.MoveRequest) -> object:
        with store.changing(name) as ledger:
            correction = corrections.move(ledger, body.ids, body.story, body.editor)
            first = membership.require_article(ledger.connection, ledger.collection.key, body.ids[0])
            [article] = views.article_views(ledger.connection, [first.key])
        return article | {"articles": body.ids, "correction": correction}

    return await with_body(
        request,
        schemas.MoveRequest,
        work,
        articles=lambda body: check_count(len(body.ids), limit, "articles"),
    )


@router.post(
    "/{name}/stories/{story}/merge",
    response_model=schemas.MergeReply,
    openapi_extra=documented_body(schemas.MergeRequest),
    **WRITE,
)
async def merge_story(request: Request, name: Name, story: str) -> Response:
    """Two stories are one. The old id goes on resolving to the survivor."""

    def work(store: Store, body: schemas.MergeRequest) -> object:
        with store.changing(name) as ledger:
            correction = corrections.merge(ledger, story, body.into, body.editor)
        return Queries(store).story(name, body.into) | {"correction": correction}

    return await with_body(request, schemas.MergeRequest, work)


@router.get("/{name}/corrections", response_model=Page[schemas.Correction], **READ)
async def list_corrections(request: Request, name: Name, limit: Limit = 100, cursor: str = "") -> Response:
    """Newest first."""

    def work(store: Store) -> object:
        with store.opened(name) as (connection, collection):
            return vars(corrections.correction_page(connection, collection, limit, cursor))

    return await without_body(request, work)


@router.delete("/{name}/corrections/{correction}", status_code=204, responses=problems(404, 409))
async def undo_correction(request: Request, name: Name, correction: str) -> Response:
    """Put its articles back in the stories that they left, under the ids that those had."""

    def work(store: Store) -> None:
        with store.changing(name) as ledger:
            corrections.undo(ledger, correction)

    return await without_body(request, work)


@router.get("/{name}/suggestions", response_model=schemas.Suggestions, responses=problems(404, 409))
async def list_suggestions(request: Request, name: Name, limit: Limit = 100, cursor: str = "") -> Response:
    """Likeliest first. Accept one with a merge or a move."""
    return await without_body(request, lambda store: suggestions.suggestion_page(store, name, limit, cursor))


@router.delete("/{name}/suggestions/{suggestion}", status_code=204, **READ)
async def dismiss_suggestion(request: Request, name: Name, suggestion: str) -> Response:
    """It is not made again, and `auto_merge` does not apply it."""
    return await without_body(request, lambda store: suggestions.dismiss(store, name, suggestion))
