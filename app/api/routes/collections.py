"""The routes of collections, which remember articles so that a feed can be checked as it arrives."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from starlette.convertors import PathConvertor, register_url_convertor

from app.api.routes import collections_schemas as schemas
from app.api.routes.dedup_schemas import described, failed_article, usable_id
from app.api.routes.schemas import documented_body
from app.api.transport.exchange import BODY_STATUSES, Body, check_count, respond, respond_to_body
from app.api.transport.problems import problems
from app.api.transport.service import require_key, service_of
from app.errors import InputError
from app.store.collection import NAME_PATTERN
from app.store.store import Store
from app.store.views import CURSOR_PATTERN, Paging


class _AnyText(PathConvertor):
    regex = "(?s:.+)"  # Starlette's `path` drops a final line break, which would name another article


register_url_convertor("any_text", _AnyText())
router = APIRouter(
    prefix="/collections",
    tags=["collections"],
    dependencies=[Depends(require_key)],
    responses=problems(401, 413, 422, 429, 503),
)
_READ: dict[str, Any] = {"responses": problems(404)}
_WRITE: dict[str, Any] = {"responses": problems(*BODY_STATUSES, 404, 409)}
_ARTICLE_PATH = "/{name}/articles/{article:any_text}"


async def _paging(
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    cursor: Annotated[str, Query(json_schema_extra={"pattern": CURSOR_PATTERN})] = "",
) -> Paging:
    return Paging.from_cursor(limit, cursor)


Name = Annotated[str, Path(json_schema_extra={"pattern": NAME_PATTERN}, examples=["wire"])]
ArticleId = Annotated[str, Path(description="Percent-encoded; it may be a URL.", examples=["n1"])]
PageWanted = Annotated[Paging, Depends(_paging)]


@router.get("", response_model=schemas.Page[schemas.Collection])
async def list_collections(request: Request, paging: PageWanted) -> Response:
    """In order of creation."""
    return await _without_body(request, lambda store: vars(store.collections(paging)))


@router.put(
    "/{name}",
    response_model=schemas.Collection,
    openapi_extra=documented_body(schemas.CollectionSettings, required=False),
    **_WRITE,
)
async def configure_collection(request: Request, name: Name) -> Response:
    """Create the collection, or change the settings that are given."""

    def work(store: Store, body: schemas.CollectionSettings) -> object:
        return store.configure(name, body.model_dump(exclude_unset=True))

    return await _with_body(request, schemas.CollectionSettings, work, empty_body=b"{}")


@router.get("/{name}", response_model=schemas.Collection, **_READ)
async def get_collection(request: Request, name: Name) -> Response:
    """Its settings and counts."""
    return await _without_body(request, lambda store: store.collection(name))


@router.delete("/{name}", status_code=204, **_READ)
async def delete_collection(request: Request, name: Name) -> Response:
    """Delete it with all its articles and stories."""
    return await _without_body(request, lambda store: store.delete(name))


@router.post(
    "/{name}/articles",
    response_model=schemas.AddReply,
    openapi_extra=documented_body(schemas.AddRequest),
    **_WRITE,
)
async def add_articles(request: Request, name: Name) -> Response:
    """Each article, in order, joins a story or starts one. Sending the same again is always safe."""
    limit = service_of(request).settings.max_articles

    def work(store: Store, body: schemas.AddRequest) -> object:
        outcomes, judge = store.add(name, body.articles)
        results = [
            failed_article(usable_id(body.articles[position]), position, outcome)
            if isinstance(outcome, InputError)
            else vars(outcome) | {"warnings": described(outcome.warnings)}
            for position, outcome in enumerate(outcomes)
        ]
        return {"results": results, "model": judge.scorer.identity(judge.method)}

    return await _with_body(
        request,
        schemas.AddRequest,
        work,
        articles=lambda body: check_count(len(body.articles), limit, "articles"),
    )


@router.post(
    "/{name}/search",
    response_model=schemas.SearchReply,
    openapi_extra=documented_body(schemas.SearchRequest),
    **_WRITE,
)
async def search(request: Request, name: Name) -> Response:
    """The stored articles that report the same event, closest first. Nothing is stored."""

    def work(store: Store, body: schemas.SearchRequest) -> object:
        matches, arrival, judge = store.search(name, body.article, body.limit)
        return {
            "matches": [
                {
                    "id": each.id,
                    "story": each.story_id,
                    "relation": each.relation,
                    "probability": each.probability,
                }
                for each in matches
            ],
            "warnings": described(arrival.warnings),
            "model": judge.scorer.identity(judge.method),
        }

    return await _with_body(request, schemas.SearchRequest, work, articles=lambda body: body.limit)


@router.get("/{name}/articles", response_model=schemas.Page[schemas.StoredArticle], **_READ)
async def list_articles(
    request: Request, name: Name, paging: PageWanted, story: str | None = None
) -> Response:
    """In order of arrival. The items are an export that `samestory train` accepts."""
    return await _without_body(request, lambda store: vars(store.articles(name, paging, story)))


@router.get(_ARTICLE_PATH, response_model=schemas.StoredArticle, **_READ)
async def get_article(request: Request, name: Name, article: ArticleId) -> Response:
    """With its title and text as cleaned."""
    return await _without_body(request, lambda store: store.article(name, article))


@router.delete(_ARTICLE_PATH, status_code=204, **_READ)
async def delete_article(request: Request, name: Name, article: ArticleId) -> Response:
    """A story goes with its last article."""
    return await _without_body(request, lambda store: store.delete_article(name, article))


@router.get("/{name}/stories", response_model=schemas.Page[schemas.StoredStory], **_READ)
async def list_stories(request: Request, name: Name, paging: PageWanted) -> Response:
    """In order of creation."""
    return await _without_body(request, lambda store: vars(store.stories(name, paging)))


@router.get("/{name}/stories/{story}", response_model=schemas.StoredStory, **_READ)
async def get_story(request: Request, name: Name, story: str) -> Response:
    """The id of a merged story gives the survivor."""
    return await _without_body(request, lambda store: store.story(name, story))


@router.post(
    "/{name}/moves",
    response_model=schemas.StoredArticle,
    openapi_extra=documented_body(schemas.MoveRequest),
    **_WRITE,
)
async def move_article(request: Request, name: Name) -> Response:
    """An editor's correction: put an article in another story, or in a new one."""
    return await _with_body(
        request, schemas.MoveRequest, lambda store, body: store.move(name, str(body.article), body.story)
    )


@router.post(
    "/{name}/stories/{story}/merge",
    response_model=schemas.StoredStory,
    openapi_extra=documented_body(schemas.MergeRequest),
    **_WRITE,
)
async def merge_story(request: Request, name: Name, story: str) -> Response:
    """An editor's correction: two stories are one. The old id goes on resolving to the survivor."""
    return await _with_body(
        request, schemas.MergeRequest, lambda store, body: store.merge(name, story, body.into)
    )


def _without_body(request: Request, work: Callable[[Store], object]) -> Awaitable[Response]:
    return respond(request, lambda: service_of(request).collections.run(work))


def _with_body(
    request: Request, schema: type[Body], work: Callable[[Store, Body], object], **options: Any
) -> Awaitable[Response]:
    collections = service_of(request).collections
    return respond_to_body(
        request, schema, lambda body: collections.run(lambda store: work(store, body)), **options
    )
