"""The routes that add, find and delete a collection's articles."""

from dataclasses import replace
from typing import Annotated

from fastapi import Path, Query, Request, Response
from starlette.convertors import PathConvertor, register_url_convertor

from app.api.routes import articles_schemas as schemas
from app.api.routes.collection_parts import (
    READ,
    WRITE,
    Name,
    PageWanted,
    Wanted,
    collection_router,
    with_body,
    without_body,
)
from app.api.routes.collections_schemas import Page
from app.api.routes.dedup_schemas import described, failed_article, usable_id
from app.api.routes.schemas import documented_body
from app.api.transport.exchange import check_count
from app.api.transport.service import service_of
from app.errors import InputError
from app.store.queries import Queries
from app.store.store import Store
from app.stories.judge import Relation


class _AnyText(PathConvertor):
    regex = "(?s:.+)"  # Starlette's `path` drops a final line break, which would name another article


register_url_convertor("any_text", _AnyText())
_ARTICLE_PATH = "/{name}/articles/{article:any_text}"
ArticleId = Annotated[str, Path(description="Percent-encoded; it may be a URL.", examples=["n1"])]
router = collection_router()


@router.post(
    "/{name}/articles",
    response_model=schemas.AddReply,
    openapi_extra=documented_body(schemas.AddRequest),
    **WRITE,
)
async def add_articles(request: Request, name: Name) -> Response:
    """Each article, in order, joins a story or starts one. Sending the same again is always safe."""
    limit = service_of(request).settings.max_articles

    def work(store: Store, body: schemas.AddRequest) -> object:
        outcomes, judge = store.add(name, body.articles, body.keep_stories, body.make_ids)
        results = [
            failed_article(usable_id(body.articles[position]), position, outcome)
            if isinstance(outcome, InputError)
            else vars(outcome) | {"warnings": described(outcome.warnings)}
            for position, outcome in enumerate(outcomes)
        ]
        return {"results": results, "model": judge.scorer.identity(judge.method)}

    return await with_body(
        request,
        schemas.AddRequest,
        work,
        articles=lambda body: check_count(len(body.articles), limit, "articles"),
    )


@router.post(
    "/{name}/search",
    response_model=schemas.SearchReply,
    openapi_extra=documented_body(schemas.SearchRequest),
    **WRITE,
)
async def search(request: Request, name: Name) -> Response:
    """The stored articles that report the same event, closest first. Nothing is stored."""

    def work(store: Store, body: schemas.SearchRequest) -> object:
        window = body.model_dump(include={"window_hours"}, exclude_unset=True)
        found = Queries(store).search(name, body.article, body.limit, **window)
        identity = found.judge.scorer.identity(found.judge.method)
        return {"matches": found.matches, "warnings": described(found.warnings), "model": identity}

    return await with_body(request, schemas.SearchRequest, work, articles=lambda body: body.limit)


@router.get("/{name}/articles", response_model=Page[schemas.StoredArticle], **READ)
async def list_articles(
    request: Request,
    name: Name,
    paging: PageWanted,
    wanted: Wanted,
    story: str | None = None,
    url: Annotated[str, Query(description="In any spelling.")] = "",
    relation: Relation | None = None,
) -> Response:
    """In order of arrival."""
    wanted = replace(wanted, story=story, url=url, relation=relation)
    return await without_body(request, lambda store: vars(Queries(store).articles(name, wanted, paging)))


@router.get(_ARTICLE_PATH, response_model=schemas.StoredArticle, **READ)
async def get_article(request: Request, name: Name, article: ArticleId) -> Response:
    """With its title and text as cleaned."""
    return await without_body(request, lambda store: Queries(store).article(name, article))


@router.delete(_ARTICLE_PATH, status_code=204, **READ)
async def delete_article(
    request: Request,
    name: Name,
    article: ArticleId,
    suppress: Annotated[bool, Query(description="Refuse the id when it is sent again.")] = False,
) -> Response:
    """A story goes with its last article."""
    return await without_body(request, lambda store: store.delete_article(name, article, suppress))


@router.delete("/{name}/suppressions/{article:any_text}", status_code=204, **READ)
async def lift_suppression(request: Request, name: Name, article: ArticleId) -> Response:
    """The id can be stored again."""
    return await without_body(request, lambda store: store.lift_suppression(name, article))
