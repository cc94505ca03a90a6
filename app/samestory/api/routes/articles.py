"""The routes that add, find and delete a collection's articles."""

from dataclasses import replace
from typing import Annotated

from fastapi import Path, Query, Request, Response
from starlette.convertors import PathConvertor, register_url_convertor

from samestory.api.routes.collection_parts import (
    READ,
    WRITE,
    Limit,
    Name,
    PageWanted,
    Wanted,
    collection_router,
    with_body,
    without_body,
)
from samestory.api.schemas import articles as schemas
from samestory.api.schemas.common import documented_body
from samestory.api.schemas.dedup import described, failed_article, usable_id
from samestory.api.transport.exchange import check_count
from samestory.api.transport.service import service_of
from samestory.collection import Collection, Page, results
from samestory.errors import InputError
from samestory.scoring.judge import Relation


class _AnyText(PathConvertor):
    regex = "(?s:.+)"  # Starlette's `path` drops a final line break, which would name another article


register_url_convertor("any_text", _AnyText())
_ARTICLE_PATH = "/{name}/articles/{article:any_text}"
ArticleId = Annotated[str, Path(description="Percent-encoded; it may be a URL.", examples=["n1"])]
_UNPLACED = dict.fromkeys(schemas.Refusal.model_fields)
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

    def work(collection: Collection, body: schemas.AddRequest) -> object:
        added = collection.add(body.articles, **body.model_dump(exclude={"articles"}))
        answers = [
            failed_article(usable_id(body.articles[position]), position, outcome)
            if isinstance(outcome, InputError)
            else _UNPLACED | vars(outcome) | {"warnings": described(outcome.warnings)}
            for position, outcome in enumerate(added.outcomes)
        ]
        return {"results": answers, "model": added.model}

    return await with_body(
        request,
        name,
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

    def work(collection: Collection, body: schemas.SearchRequest) -> object:
        window = body.model_dump(include={"window_hours"}, exclude_unset=True)
        found = collection.search(body.article, body.limit, **window)
        return {"matches": found.matches, "warnings": described(found.warnings), "model": found.model}

    return await with_body(request, name, schemas.SearchRequest, work, articles=lambda body: body.limit)


@router.get("/{name}/articles", response_model=Page[results.StoredArticle], **READ)
async def list_articles(
    request: Request,
    name: Name,
    paging: PageWanted,
    wanted: Wanted,
    story: str | None = None,
    development: str | None = None,
    repeats: Annotated[bool | None, Query(description="false gives only the news.")] = None,
    url: Annotated[str, Query(description="In any spelling.")] = "",
    relation: Relation | None = None,
) -> Response:
    """In order of arrival."""
    wanted = replace(
        wanted, story=story, development=development, repeats=repeats, url=url, relation=relation
    )
    return await without_body(request, name, lambda collection: collection.articles(wanted, paging))


@router.get(_ARTICLE_PATH, response_model=results.StoredArticle, **READ)
async def get_article(request: Request, name: Name, article: ArticleId) -> Response:
    """With its title and text as cleaned."""
    return await without_body(request, name, lambda collection: collection.article(article))


@router.delete(_ARTICLE_PATH, status_code=204, **READ)
async def delete_article(
    request: Request,
    name: Name,
    article: ArticleId,
    suppress: Annotated[bool, Query(description="Refuse its id, address and text from now on.")] = False,
) -> Response:
    """A story goes with its last article. The header `Samestory-Deleted` is 0 if the id was not stored."""

    def work(collection: Collection) -> Response:
        was_stored = collection.delete_article(article, suppress)
        return Response(status_code=204, headers={"Samestory-Deleted": str(int(was_stored))})

    return await without_body(request, name, work)


@router.get("/{name}/suppressions", response_model=Page[results.Suppression], **READ)
async def list_suppressions(request: Request, name: Name, limit: Limit = 100, cursor: str = "") -> Response:
    """The takedowns, by id. Nothing of their texts is kept."""
    return await without_body(request, name, lambda collection: collection.suppressions(limit, cursor))


@router.delete("/{name}/suppressions/{article:any_text}", status_code=204, **READ)
async def lift_suppression(request: Request, name: Name, article: ArticleId) -> Response:
    """Its id, address and text can be stored again."""
    return await without_body(request, name, lambda collection: collection.lift_suppression(article))
