"""The routes that score pairs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Depends, Request, Response

from app.api.routes import similarity_schemas as schemas
from app.api.routes.gathering import Gatherer
from app.api.routes.schemas import documented_body
from app.api.transport.exchange import BODY_STATUSES, check_count, respond_to_body
from app.api.transport.problems import problems
from app.api.transport.service import require_key, service_of
from app.errors import InputError
from app.records.article import record_id
from app.scoring.reading import ReadingPair
from app.scoring.scorer import Scorer
from app.scoring.verdicts import Question, analyse_pair, analyse_pairs, verdicts
from app.tasks import Task

router = APIRouter(
    prefix="/similarity",
    tags=["similarity"],
    dependencies=[Depends(require_key)],
    responses=problems(*BODY_STATUSES, 404),
)
_PAIRS_AT_ONCE = 128  # bounds the analyses that one request keeps alive
_PAPER_COST = 4  # `paper` has the transformer read several times as much
_MOST_GATHERED_BYTES = 64 * 1024
_Records = tuple[object, object]
_gatherer = Gatherer[_Records, dict[str, Any]]()


@router.post(
    "/granular", response_model=schemas.GranularReply, openapi_extra=documented_body(schemas.GranularRequest)
)
async def same_event(request: Request) -> Response:
    """Do the two articles report the same event?"""
    return await _score_pair(request, "granular", schemas.GranularRequest)


@router.post(
    "/abstract", response_model=schemas.AbstractReply, openapi_extra=documented_body(schemas.AbstractRequest)
)
async def same_topic(request: Request) -> Response:
    """Are the two articles on the same topic?"""
    return await _score_pair(request, "abstract", schemas.AbstractRequest)


@router.post(
    "/granular/batch",
    response_model=schemas.GranularBatchReply,
    openapi_extra=documented_body(schemas.GranularBatchRequest),
)
async def same_event_batch(request: Request) -> Response:
    """Results come in input order, and a faulty pair fails alone."""
    return await _score_batch(request, "granular", schemas.GranularBatchRequest)


@router.post(
    "/abstract/batch",
    response_model=schemas.AbstractBatchReply,
    openapi_extra=documented_body(schemas.AbstractBatchRequest),
)
async def same_topic_batch(request: Request) -> Response:
    """Results come in input order, and a faulty pair fails alone."""
    return await _score_batch(request, "abstract", schemas.AbstractBatchRequest)


async def _score_pair(request: Request, task: Task, schema: type[schemas.GranularRequest]) -> Response:
    max_chars = service_of(request).settings.max_article_chars

    def work(body: schemas.GranularRequest) -> dict[str, Any]:
        scorer, question = _question(request, task, body)

        def answer(pairs: list[_Records]) -> list[dict[str, Any]]:
            return verdicts(scorer, analyse_pairs(scorer, task, pairs, max_chars), question)

        # A long pair would hold up the others, and the topics' last digit depends on a block's size.
        if task == "granular" and 0 < int(request.headers.get("content-length", 0)) <= _MOST_GATHERED_BYTES:
            return _gatherer.answer((scorer, question, max_chars), (body.a, body.b), answer)
        return answer([(body.a, body.b)])[0]

    return await respond_to_body(request, schema, work, articles=lambda body: 2, takes_turns=True)


async def _score_batch(request: Request, task: Task, schema: type[schemas.GranularBatchRequest]) -> Response:
    settings = service_of(request).settings

    def articles(body: schemas.GranularBatchRequest) -> int:
        count = 2 * check_count(len(body.pairs), settings.max_pairs, "pairs")
        return count * _PAPER_COST if body.method == "paper" else count

    def work(body: schemas.GranularBatchRequest) -> dict[str, Any]:
        scorer, question = _question(request, task, body)
        results = []
        for start in range(0, len(body.pairs), _PAIRS_AT_ONCE):
            items = body.pairs[start : start + _PAIRS_AT_ONCE]
            results += _results(scorer, items, question, settings.max_article_chars)
        return {"results": results}

    return await respond_to_body(request, schema, work, articles=articles, takes_turns=True)


def _question(request: Request, task: Task, options: schemas.Options) -> tuple[Scorer, Question]:
    scorer = service_of(request).engine.scorer(options.model)
    scorer.threshold(task, options.method)  # a task that the bundle lacks is the whole request's fault
    return scorer, Question(task, options.method, options.threshold, options.explain)


def _results(
    scorer: Scorer, items: Sequence[Any], question: Question, max_chars: int
) -> list[dict[str, Any]]:
    results: list[dict[str, Any]] = [{"id": None} for _ in items]
    usable: list[dict[str, Any]] = []
    pairs: list[ReadingPair] = []
    analysed: list[ReadingPair] = []
    if all(isinstance(item, dict) for item in items):
        with suppress(InputError):  # reported below, where the faulty pair fails alone
            records = [(item.get("a"), item.get("b")) for item in items]
            analysed = analyse_pairs(scorer, question.task, records, max_chars)
    for place, (item, result) in enumerate(zip(items, results, strict=True)):
        try:
            if not isinstance(item, dict):
                raise InputError("invalid_pair", "a pair must be an object with `a` and `b`")
            if "id" in item and record_id({"id": item["id"]}):
                result["id"] = item["id"]
            sides = item.get("a"), item.get("b")
            pairs.append(
                analysed[place] if analysed else analyse_pair(scorer, question.task, *sides, max_chars)
            )
            usable.append(result)
        except InputError as error:
            result["error"] = {"code": error.code, "detail": error.detail}
    for result, verdict in zip(usable, verdicts(scorer, pairs, question), strict=True):
        result.update(verdict)
    return results
