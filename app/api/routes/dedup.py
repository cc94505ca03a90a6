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
from app.scoring.analysis import Analysis
from app.stories.batch import group_into_stories
from app.stories.judge import Judge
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
        usable, errors = _analysed(judge, body.articles, settings.max_article_chars)
        ids = list(usable)
        stories = [
            {
                "articles": [ids[article] for article in story.articles],
                "representative": ids[story.representative],
                "copies": [[ids[article] for article in group] for group in story.copies],
            }
            for story in group_into_stories(judge, list(usable.values()), ids)
        ]
        return {
            "stories": stories,
            "errors": errors,
            "warnings": [
                {"id": each, **warning} for each in ids for warning in described(usable[each].warnings)
            ],
            "model": judge.scorer.identity(judge.method),
            "threshold": judge.threshold,
        }

    return await respond_to_body(request, DedupRequest, work, articles=articles, takes_turns=True)


def _analysed(
    judge: Judge, records: Sequence[object], max_chars: int
) -> tuple[dict[str, Analysis], list[dict[str, object]]]:
    ids = list(map(usable_id, records))
    if not any(ids):
        ids = list(map(str, range(len(records))))
    usable: dict[str, Analysis] = {}
    errors = []
    for position, (article_id, record) in enumerate(zip(ids, records, strict=True)):
        checkpoint()
        try:
            analysis = judge.scorer.analyse(Article.from_record(record, max_chars))
            if article_id is None:
                raise InputError("missing_id", "other articles of this batch have ids, so this one needs one")
            if article_id in usable:
                raise InputError("duplicate_id", "an earlier article of this batch has the same id")
            usable[article_id] = analysis
        except InputError as error:
            errors.append(failed_article(article_id, position, error))
    return usable, errors
