"""The route that groups one batch of articles into stories."""

from collections.abc import Callable, Sequence
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from samestory.api.schemas.common import documented_body
from samestory.api.schemas.dedup import DedupReply, DedupRequest, described, failed_article, usable_id
from samestory.api.transport.exchange import BODY_STATUSES, check_count, respond_to_body
from samestory.api.transport.problems import problems
from samestory.api.transport.service import require_key, service_of
from samestory.api.workers.jobs import Backend
from samestory.errors import InputError
from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.stories.batch.grouping import GroupedArticle, GroupedStory, group_articles
from samestory.stories.summary import title_among
from samestory.text.content import content_of

router = APIRouter(
    tags=["de-duplication"], dependencies=[Depends(require_key)], responses=problems(*BODY_STATUSES, 404)
)


@router.post("/dedup", response_model=DedupReply, openapi_extra=documented_body(DedupRequest))
async def dedup(request: Request) -> Response:
    """Group the articles into stories. Nothing is stored, and a faulty article fails alone."""
    settings = service_of(request).settings

    def articles(body: DedupRequest) -> int:
        return check_count(len(body.articles), settings.max_articles, "articles")

    def work(backend: Backend, body: DedupRequest) -> dict[str, Any]:
        judge = Judge.of(
            backend.engine.scorer(body.model), body.method, body.threshold, body.development_threshold
        )
        usable, errors = _read(body.articles, settings.max_article_chars)
        ids = list(usable)
        grouping = group_articles(judge, list(usable.values()), ids)

        def title_of(places: Sequence[int]) -> str:
            members = [grouping.members[place] for place in places]
            contents = [x.content for x in members if x.copy_of is None] or [x.content for x in members]
            return title_among(contents, backend.engine.lexicon(body.model, contents))

        return {
            "stories": [_described(story, grouping.members, ids, title_of) for story in grouping.stories],
            "errors": errors,
            "warnings": [
                {"id": each, **warning}
                for each, member in zip(ids, grouping.members, strict=True)
                for warning in described(member.warnings)
            ],
            "model": grouping.scorer.identity(judge.method),
            "threshold": judge.threshold,
            "development_threshold": judge.development_threshold,
        }

    return await respond_to_body(request, DedupRequest, work, articles=articles)


def _described(
    story: GroupedStory,
    members: Sequence[GroupedArticle],
    ids: Sequence[str],
    title_of: Callable[[Sequence[int]], str],
) -> dict[str, object]:
    own = [(ids[article], members[article]) for article in story.articles]
    return {
        "id": story.name,
        "title": title_of([place for each in story.developments for place in each.articles]),
        "articles": [each for each, _ in own],
        "representative": ids[story.representative],
        "copies": [[ids[article] for article in group] for group in story.copies],
        "copy_of": {each: ids[member.copy_of] for each, member in own if member.copy_of is not None},
        "links": {
            each: {"match": ids[member.match], "probability": member.probability}
            for each, member in own
            if member.match is not None
        },
        "developments": [
            {"id": each.name, "title": title_of(each.articles), "articles": [ids[at] for at in each.articles]}
            for each in story.developments
        ],
    }


def _read(records: Sequence[object], max_chars: int) -> tuple[dict[str, Article], list[dict[str, object]]]:
    ids = list(map(usable_id, records))
    if not any(ids):
        ids = list(map(str, range(len(records))))
    usable: dict[str, Article] = {}
    errors = []
    for position, (article_id, record) in enumerate(zip(ids, records, strict=True)):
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
