"""The route that groups one batch of articles into stories."""

from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from app.api.routes.dedup_schemas import DedupReply, DedupRequest, described, failed_article, usable_id
from app.api.routes.schemas import documented_body
from app.api.transport.exchange import BODY_STATUSES, check_count, respond_to_body
from app.api.transport.problems import problems
from app.api.transport.service import require_key, service_of
from app.errors import InputError
from app.records.article import Article
from app.stories.grouping import Member, Story, group_articles
from app.stories.judge import Judge
from app.text.content import content_of
from app.work import checkpoint

router = APIRouter(
    tags=["de-duplication"], dependencies=[Depends(require_key)], responses=problems(*BODY_STATUSES, 404)
)


@router.post("/dedup", response_model=DedupReply, openapi_extra=documented_body(DedupRequest))
async def dedup(request: Request) -> Response:
    """Group the articles into stories. Nothing is stored, and a faulty article fails alone."""
    service = service_of(request)
    settings = service.settings

    def articles(body: DedupRequest) -> int:
        return check_count(len(body.articles), settings.max_articles, "articles")

    def work(body: DedupRequest) -> dict[str, Any]:
        judge = Judge.of(service.engine.scorer(body.model), body.method, body.threshold)
        usable, errors = _read(body.articles, settings.max_article_chars)
        ids = list(usable)
        grouping = group_articles(judge, list(usable.values()), ids)
        return {
            "stories": [_described(story, grouping.members, ids) for story in grouping.stories],
            "errors": errors,
            "warnings": [
                {"id": each, **warning}
                for each, member in zip(ids, grouping.members, strict=True)
                for warning in described(member.warnings)
            ],
            "model": judge.scorer.identity(judge.method),
            "threshold": judge.threshold,
        }

    return await respond_to_body(request, DedupRequest, work, articles=articles, takes_turns=True)


def _described(story: Story, members: Sequence[Member], ids: Sequence[str]) -> dict[str, object]:
    own = [(ids[article], members[article]) for article in story.articles]
    return {
        "id": story.name,
        "articles": [each for each, _ in own],
        "representative": ids[story.representative],
        "copies": [[ids[article] for article in group] for group in story.copies],
        "copy_of": {each: ids[member.copy_of] for each, member in own if member.copy_of is not None},
        "links": {
            each: {"match": ids[member.match], "probability": member.probability}
            for each, member in own
            if member.match is not None
        },
    }


def _read(records: Sequence[object], max_chars: int) -> tuple[dict[str, Article], list[dict[str, object]]]:
    ids = list(map(usable_id, records))
    if not any(ids):
        ids = list(map(str, range(len(records))))
    usable: dict[str, Article] = {}
    errors = []
    for position, (article_id, record) in enumerate(zip(ids, records, strict=True)):
        checkpoint()
        try:
            article = Article.from_record(record, max_chars)
            content_of(article)
            if article_id is None:
                raise InputError("missing_id", "other articles of this batch have ids, so this one needs one")
            if article_id in usable:
                raise InputError("duplicate_id", "an earlier article of this batch has the same id")
            usable[article_id] = article
        except InputError as error:
            errors.append(failed_article(article_id, position, error))
    return usable, errors
